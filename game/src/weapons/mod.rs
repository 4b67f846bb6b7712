//! Weapons as data, and what both ends compute when one fires.

mod armoury;
mod file;
mod stats;
mod strike;
mod table;
mod volley;
mod weapon;

pub(crate) use armoury::Armoury;
pub use armoury::FireError;
pub use stats::WeaponStats;
pub(crate) use strike::Strike;
pub use table::Weapons;
#[cfg(feature = "command")]
pub(crate) use volley::SCATTER_DISTANCE;
pub(crate) use volley::Volley;
pub(crate) use weapon::{FireMode, Flown, Kind, Weapon};
