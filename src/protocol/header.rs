//! What comes with each snapshot, for one client alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use super::missile::Missile;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header<Own> {
    pub(crate) commands_run: u32,
    /// The ticks that the client should sit out, because its commands are waiting on the server.
    pub(crate) ahead_by: u16,
    /// A wrapping count. Both ends refill in the command that acknowledges a new one.
    pub(crate) resupplies: u8,
    /// The weapons that the player has, unless the client has acknowledged those. They count from that command too.
    pub(crate) loadout: Option<Vec<u8>>,
    /// Each status that has changed since the newest snapshot that the client has acknowledged. That of a character
    /// who has left is `None`.
    pub(crate) changes: Vec<(PlayerId, Option<Status>)>,
    pub(crate) missiles: Vec<Missile>,
    pub(crate) own: Own,
}

/// What the server's game has declared of a character. Only a change of the wrapping counts matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Status {
    pub(crate) teleports: u8,
    pub(crate) respawns: u8,
    pub(crate) is_dead: bool,
    pub(crate) team: Option<u8>,
}

/// A character who is not listed has the default.
pub(crate) type Statuses = BTreeMap<PlayerId, Status>;
