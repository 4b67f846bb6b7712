//! What this game says beyond [`hitreg::protocol`]: its input, its snapshots and its properties.

mod columns;
mod movement;
mod property;
mod snapshot;

pub use hitreg::protocol::{BulletHit, Damage, Ending, PlayerId, Reply, ServerStub, ShotId};
pub use hitreg::referee::Foul as Reason;
pub(crate) use movement::{Move, Movement, Stop, Stride};
pub(crate) use property::{Change, MAX_PROPERTY_BYTES, TEAM};
pub use property::{PlayerState, Property};
pub use snapshot::CoverId;
pub(crate) use snapshot::{Body, CharacterState, CoverState, Gait, MAX_CHARACTERS, OwnState, Playing, Snapshot, Tilt};

hitreg_net::rpc! {
    /// The game's own calls on a client.
    pub(crate) struct NewsStub = "hitreg-game";
    /// What a client does with them.
    pub(crate) trait NewsHandler {
        /// What one player's hits did to this one in one tick.
        Reliable fn hurt(by: PlayerId, amount: f32, health: f32);
        /// A property has changed.
        Reliable fn replicate(change: Change);
    }
}
