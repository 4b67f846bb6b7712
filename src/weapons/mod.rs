//! Weapons: a kind in code says what a shot does, and a file gives its numbers.
//!
//! `Rulebook::load` reads a weapon file for the two ends, in any unit and up axis. It needs the feature `weapon-file`,
//! as does `Weapons`, the table in which a [`WeaponKind`] of your own is registered. Both ends run the same kinds.

mod damage;
#[cfg(feature = "weapon-file")]
mod file;
mod flight;
mod kind;
#[cfg_attr(not(feature = "weapon-file"), allow(dead_code, reason = "only a file makes blasts, blades and the like"))]
mod kinds;
mod profile;
mod sights;
mod step;
#[cfg(feature = "weapon-file")]
mod table;
mod teams;
mod trajectory;
mod volley;
mod weapon;

pub use damage::Strike;
pub(crate) use flight::{Flight, PlayerKinds};
pub use kind::WeaponKind;
pub(crate) use profile::Issue;
pub use profile::{Authority, Profile};
pub use sights::Sights;
pub(crate) use step::{Leg, Outcome, Owner, Surfaces};
pub use step::{Pull, Step};
#[cfg(feature = "weapon-file")]
pub use table::Weapons;
pub(crate) use teams::Side;
pub use teams::Teammates;
pub use trajectory::Passing;
pub(crate) use volley::Draw;
pub use volley::Volley;
pub use weapon::Weapon;
