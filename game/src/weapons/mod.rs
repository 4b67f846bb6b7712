//! Weapons as data, and what both ends compute when one fires.

mod armoury;
mod file;
mod strike;
mod table;
mod volley;
mod weapon;

pub(crate) use armoury::Armoury;
pub use armoury::FireError;
pub(crate) use strike::Strike;
pub use table::Weapons;
pub(crate) use volley::Volley;
pub(crate) use weapon::{FireMode, Flown, Kind, Weapon};
