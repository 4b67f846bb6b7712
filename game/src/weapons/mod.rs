//! Weapons as data, and what both ends compute when one hits.

mod file;
mod fire_error;
mod numbers;
mod stats;
mod strike;
mod table;
mod weapon;

pub use fire_error::FireError;
#[cfg(feature = "command")]
pub(crate) use numbers::SCATTER_DISTANCE;
pub use stats::WeaponStats;
pub(crate) use strike::Strike;
pub use table::Weapons;
pub(crate) use weapon::{FireMode, Kind, Weapon};
