//! What the server reports to whoever runs it.

use hitreg::record::ShotRecord;
use hitreg_net::DecodeError;

use crate::protocol::{PlayerId, Reply, ShotId};

/// Something that happened on the server.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A shot or a score request was judged, and any damage applied.
    #[non_exhaustive]
    Judged {
        /// Who fired.
        shooter: PlayerId,
        /// Which of their shots.
        shot: ShotId,
        /// What the shooter is told.
        reply: Reply,
        /// How many seconds before this tick it was judged, unless it was refused before a time was chosen.
        rewound: Option<f64>,
    },
    /// All that a shot was judged on. See [`Server::keep_records`](crate::Server::keep_records).
    Recorded(Box<ShotRecord>),
    /// A character's health ran out.
    #[non_exhaustive]
    Died {
        /// Who died.
        victim: PlayerId,
        /// Whose shot it was.
        killer: PlayerId,
    },
    /// A player's connection closed, or was silent for too long, or they were kicked.
    Left(PlayerId),
    /// A player sent something that could not be read, and it was dropped.
    Malformed(PlayerId, DecodeError),
    /// A player fell out of the level, and has respawned.
    FellOut(PlayerId),
    /// A player was [kicked](crate::Match::kick), or made a call that failed validation. They leave in the next tick.
    #[non_exhaustive]
    Kicked {
        /// Who.
        player: PlayerId,
        /// Why.
        reason: String,
    },
}
