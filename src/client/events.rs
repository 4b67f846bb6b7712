//! What the client end asks of its game, and tells it.

use hitreg_net::{Call, DecodeError};

use crate::protocol::{BulletHit, FiredShot, Reply, ShotId, Sighted};
use crate::referee::{Drawn, Foul};

/// What [`ClientEnd::poll`](super::ClientEnd::poll) gives.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A tick is due. Predict one step of the player's input, and then send the [`command`](super::ClientEnd::command).
    Command(CommandDue),
    /// Send this to the server. It may be lost, repeated or reordered on its way.
    Datagram(Vec<u8>),
    /// The player has fired.
    Fired(FiredShot),
    /// These bullets of a shot hit on the screen. A rocket's direct hit is among them, and its splash is not.
    Seen(ShotId, Vec<BulletHit>),
    /// One of the player's projectiles met something on the screen. The fields are what a claim of that hit needs.
    #[non_exhaustive]
    Landed {
        /// The shot that launched it.
        shot: ShotId,
        /// The step of the flight that ended it, counted from 0.
        last_step: u32,
        /// The moment that the client was drawing in that step.
        hit_time: Drawn,
    },
    /// Another player has fired, or their shot has met something. It comes when the picture reaches that moment.
    /// Blasts always arrive, and a tracer can be lost.
    Sighted(Sighted),
    /// The server has judged a shot.
    Judged(ShotId, Reply),
    /// Bullets that were [`Seen`](Self::Seen) to hit did not count, so take their hit markers back. The pellets that
    /// follow a killing one are not among them.
    #[non_exhaustive]
    Denied {
        /// The shot that they are of.
        shot: ShotId,
        /// Which of them.
        hits: Vec<BulletHit>,
        /// What the server said of the shot.
        reply: Reply,
    },
    /// The game's rules refused hits of a shot, or the server refused the rest of one that had done damage. Its
    /// [`Judged`](Self::Judged) follows.
    #[non_exhaustive]
    HitsRefused {
        /// The shot that they are of.
        shot: ShotId,
        /// Why.
        reason: Foul,
        /// The hits that the server found, and that the game's rules or its cover limit did not let count.
        overruled: Vec<BulletHit>,
    },
    /// The server says what a shot would have hit, in an [audit](crate::referee::Rulebook::audit_shots).
    Audited(ShotId, Vec<BulletHit>),
    /// The server has made a call of your own. Pass it to your handler's `dispatch`.
    Call(Call),
    /// The server sent something that could not be read, and it was dropped.
    Malformed(DecodeError),
}

/// A tick that waits for its command.
#[derive(Debug)]
#[non_exhaustive]
#[must_use = "send the command"]
pub struct CommandDue {
    /// The count of commands before it. A snapshot says how many of them the [server has run](super::Received::commands_run).
    pub number: u32,
    pub(super) serial: u64,
}
