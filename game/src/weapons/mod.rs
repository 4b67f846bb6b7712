//! Weapons: a kind in code says what a shot does, and a file gives its numbers.

mod file;
mod fire_error;
mod flight;
mod kind;
mod kinds;
pub(super) mod mistakes;
mod numbers;
mod profile;
mod stats;
mod step;
mod table;
#[cfg(feature = "command")]
mod time_to_kill;
mod trajectory;
mod weapon;

pub use fire_error::FireError;
pub(crate) use flight::{Flight, Hands};
pub use hitreg::evidence::Mark;
pub use kind::WeaponKind;
#[cfg(feature = "command")]
pub(crate) use numbers::SCATTER_DISTANCE;
pub use profile::Profile;
pub use stats::WeaponStats;
pub(crate) use step::{Leg, MAX_STRIKES, Outcome};
pub use step::{Pull, Step, Strike};
pub use table::Weapons;
#[cfg(feature = "command")]
pub(crate) use time_to_kill::Barrage;
pub(crate) use weapon::{FireMode, Weapon};
