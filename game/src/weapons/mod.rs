//! Weapons as data, and what both ends compute when one fires.

mod armoury;
mod file;
mod table;
mod volley;
mod weapon;

pub(crate) use armoury::Armoury;
pub use armoury::FireError;
pub use table::Weapons;
pub(crate) use volley::Volley;
pub(crate) use weapon::Kind;
pub use weapon::Weapon;
