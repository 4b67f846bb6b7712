//! What a client reports to whoever runs it.

use hitreg::protocol::{FiredShot, Sighted};
use hitreg::referee::{Drawn, Foul};
use hitreg_net::{Call, DecodeError};

use crate::protocol::{BulletHit, PlayerId, PlayerState, Reply, ShotId};

/// Something that happened on a client.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The client fired.
    Fired(FiredShot),
    /// Another player has fired, or their shot has met something. It comes when the picture reaches that moment.
    Sighted(Sighted),
    /// These bullets of a shot hit on its screen.
    Seen(ShotId, Vec<BulletHit>),
    /// One of its projectiles met something on its screen. The fields are what a claim of that hit needs.
    #[non_exhaustive]
    Landed {
        /// The shot that launched it.
        shot: ShotId,
        /// The step of the flight that ended it, counted from 0.
        last_step: u32,
        /// The moment that the client was drawing in that step.
        hit_time: Drawn,
    },
    /// The server judged a shot.
    Judged(ShotId, Reply),
    /// The server says what a shot would have hit. See [`Rules::audit_shots`](crate::Rules::audit_shots).
    Audited(ShotId, Vec<BulletHit>),
    /// The client's prediction was wrong, other than by a teleport.
    #[non_exhaustive]
    Corrected {
        /// By how many centimetres.
        distance: f32,
        /// Whether the error was beyond the [slack](crate::Rules::slack), so the player jumped there instead of being eased.
        snapped: bool,
        /// Whether a push or a death explains it, which no client can predict.
        is_jolt: bool,
    },
    /// The server sent something that could not be read, and it was dropped.
    Malformed(DecodeError),
    /// Bullets that it had [`Seen`](Self::Seen) hit did not count, so take their hit markers back.
    #[non_exhaustive]
    Denied {
        /// The shot that they are of.
        shot: ShotId,
        /// Which of them.
        hits: Vec<BulletHit>,
        /// What the server said of the shot.
        reply: Reply,
    },
    /// The player was hit. One player's hits in one tick come as one event.
    #[non_exhaustive]
    #[doc(alias = "OnTakeAnyDamage")]
    Hurt {
        /// Who did it.
        by: PlayerId,
        /// The health that it cost, which the [game's rules](crate::GameMode::on_hit) may have made 0.
        amount: f32,
        /// The health that was left. At 0 it has died.
        health: f32,
    },
    /// A player's team or [property](crate::protocol::Property) has changed in [`Client::state`](crate::Client::state).
    #[non_exhaustive]
    #[doc(alias = "OnRep", alias = "ReplicatedUsing")]
    Replicated {
        /// Whose.
        player: PlayerId,
        /// The property's name.
        property: String,
        /// What they had until now.
        before: PlayerState,
    },
    /// The server has made a call of your own. Pass it to your handler's `dispatch`.
    Call(Call),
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
}
