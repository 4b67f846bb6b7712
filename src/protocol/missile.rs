//! A projectile that can be shot, as each snapshot's header has it.

use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use crate::unreal::NetQuantize10;

/// The most that can be shot at once. Any more fly on, out of reach.
pub(crate) const MAX_MISSILES: usize = 128;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Missile {
    /// The character that it is posed as.
    pub(crate) id: PlayerId,
    /// Their shots and their team's pass through it.
    pub(crate) owner: PlayerId,
    pub(crate) team: Option<u8>,
    pub(crate) weapon: u8,
    /// Whether its owner's client flies it too.
    pub(crate) is_predicted: bool,
    pub(crate) location: NetQuantize10,
}
