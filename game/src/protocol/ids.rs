//! Names for players, shots, cover and weapons.

use serde::{Deserialize, Serialize};

/// A player and their character. A server never gives one out twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

/// One trigger pull, named by the number of the command that carried it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ShotId(pub u32);

/// A piece of cover that the server has [spawned](crate::Match::spawn_cover).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CoverId(pub(crate) u32);

/// A position in the weapon table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WeaponId(pub(crate) u8);

impl WeaponId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}
