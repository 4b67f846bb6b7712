//! What client and server say to each other.
//!
//! A client sends one numbered command a tick, with its input, view and trigger. Commands and score requests are reliable calls in one
//! order, so a request is always judged after the command that fired its shot.

mod columns;
mod command;
mod difference;
mod ids;
mod property;
mod reply;
mod request;
mod snapshot;
mod terms;

pub(crate) use command::{Command, Facing, Movement, Picture, Ride, Sighting, Stop, Stride, Trigger};
pub(crate) use difference::{Baseline, Difference, Drift};
use hitreg::Tick;
pub use hitreg::referee::Foul as Reason;
use hitreg::referee::{Drawn, Foul};
use hitreg::unreal::{NetQuantize, NetQuantize100};
pub(crate) use ids::WeaponId;
pub use ids::{CoverId, PlayerId, ShotId};
pub(crate) use property::{Change, MAX_PROPERTY_BYTES, TEAM};
pub use property::{PlayerState, Property};
pub use reply::{BulletHit, Damage, Reply};
pub(crate) use request::{Claimed, Request, ShortRequest};
pub(crate) use snapshot::{Body, CharacterState, CoverState, Gait, Launch, OwnState, Playing, Snapshot, SnapshotPart};
pub use terms::{Ending, VERSION};
pub(crate) use terms::{Mismatch, Terms, digest};

hitreg_net::rpc! {
    /// A client's calls on the server.
    pub struct ServerStub = "";
    /// What the server does with them.
    pub(crate) trait ServerHandler {
        /// One tick of a client. Its number is the count of commands before it.
        #[doc(hidden)]
        Reliable fn command(command: Command);
        /// Claims a hitscan hit.
        #[doc(alias = "ServerScoreRequest")]
        Reliable fn score_request(
            shot: ShotId,
            hit_character: PlayerId,
            trace_start: NetQuantize,
            hit_location: NetQuantize,
            hit_time: Drawn,
        );
        /// Claims that a projectile hit in step `last_step` of its flight, which was flown at `hit_time`.
        /// [`ClientEvent::Landed`](crate::ClientEvent::Landed) gives both.
        #[doc(alias = "ProjectileServerScoreRequest")]
        Reliable fn projectile_score_request(
            shot: ShotId,
            hit_character: PlayerId,
            trace_start: NetQuantize,
            initial_velocity: NetQuantize100,
            last_step: u32,
            hit_time: Drawn,
        );
        /// Claims a shotgun's hits, with a location for every pellet.
        #[doc(alias = "ShotgunServerScoreRequest")]
        Reliable fn shotgun_score_request(
            shot: ShotId,
            hit_characters: Vec<PlayerId>,
            trace_start: NetQuantize,
            hit_locations: Vec<NetQuantize>,
            hit_time: Drawn,
        );
        /// Tells the server's log why the client leaves without playing.
        #[doc(hidden)]
        Unreliable fn goodbye(mismatch: Mismatch);
        /// What was on the screen when the user's own calls that follow were made.
        #[doc(hidden)]
        Reliable fn frame(picture: Picture);
        /// A command that follows from the one before.
        #[doc(hidden)]
        Reliable fn usual_command(drift: Drift);
        /// One that differs from that in one way.
        #[doc(hidden)]
        Reliable fn nearly_usual_command(drift: Drift, difference: Difference);
        /// One that differs in several.
        #[doc(hidden)]
        Reliable fn changed_command(drift: Drift, differences: Vec<Difference>);
        /// A score request for the latest shot of those three.
        #[doc(hidden)]
        Reliable fn short_score_request(request: ShortRequest);
    }
}

hitreg_net::rpc! {
    /// The server's calls on a client.
    pub(crate) struct ClientStub = "";
    /// What a client does with them.
    pub(crate) trait ClientHandler {
        /// The first call, in every version.
        Reliable fn version(version: u32);
        /// Who the client is, the seed of its scatter, and what it must agree on.
        Reliable fn welcome(player: PlayerId, scatter_seed: u64, terms: Terms);
        /// A part of one tick's snapshot.
        Unreliable fn snapshot(part: SnapshotPart);
        /// The part of it that is for this client alone.
        Unreliable fn own_state(tick: Tick, own: OwnState);
        /// The reply to a score request, or the result of a shot that the server traced itself.
        Reliable fn shot_judged(shot: ShotId, reply: Reply);
        /// What a shot would have hit, had it been claimed. See `Rules::audit_shots`.
        Reliable fn shot_audited(shot: ShotId, hits: Vec<BulletHit>);
        /// Another player has fired a projectile that the server flies.
        Reliable fn projectile_launched(launch: Launch);
        /// That projectile has landed.
        Reliable fn projectile_ended(owner: PlayerId, shot: ShotId);
        /// What one player's hits did to this one in one tick.
        Reliable fn hurt(by: PlayerId, amount: f32, health: f32);
        /// A property has changed.
        Reliable fn replicate(change: Change);
        /// The server is about to drop this client.
        Reliable fn kicked();
        /// What a shot's reply, which follows, cannot say of a refusal.
        Reliable fn hits_refused(shot: ShotId, reason: Foul, overruled: Vec<BulletHit>);
    }
}
