//! What the two ends say to each other. They send all of it themselves, so this module is for reading their replies,
//! and for tests that forge a call.
//!
//! A client sends one numbered command a tick, with its input, view and trigger. Commands and score requests are reliable
//! calls in one order, so a request is always judged after the command that fired its shot. Points on the wire are in
//! centimetres along the world's own axes, whatever its unit.

mod command;
mod difference;
mod header;
mod ids;
mod launch;
mod missile;
mod modifiers;
mod pieces;
mod reply;
mod report;
mod request;
mod terms;

use crate::referee::{Drawn, Foul};
use crate::time::Tick;
use crate::unreal::{NetQuantize, NetQuantize100};

pub use command::{Command, Facing, Picture, Ride, TriggerPull};
pub(crate) use command::{MAX_INPUT_BYTES, Sighting};
pub(crate) use difference::{Baseline, Difference, Drift};
pub(crate) use header::{Header, Status, Statuses};
pub use ids::{PlayerId, ShotId};
pub(crate) use launch::Launch;
pub(crate) use missile::{MAX_MISSILES, Missile};
pub use modifiers::Modifiers;
pub(crate) use pieces::{Assembly, MAX_PAYLOAD_BYTES, Piece};
pub use reply::{BulletHit, Damage, Reply};
pub use report::Sighted;
pub(crate) use report::{MAX_REPORTED_MARKS, Report};
pub use request::FiredShot;
pub(crate) use request::{Request, ShortRequest};
pub use terms::{Ending, VERSION};
pub(crate) use terms::{Mismatch, Offer};

hitreg_net::rpc! {
    /// A client's calls on the server.
    pub struct ServerStub = "";
    /// What the server does with them.
    pub(crate) trait ServerHandler {
        /// One tick of a client. Its number is the count of commands before it.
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
        /// [`Event::Landed`](crate::client::Event::Landed) gives both.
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
        /// Tells the server why the client leaves without playing.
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
        /// The hitboxes that the next score request names.
        #[doc(hidden)]
        Reliable fn hitboxes(hits: Vec<BulletHit>);
        /// A piece of whom an engine drew for a shot, and how. In place of a tick it has the shot's number.
        #[doc(hidden)]
        Unreliable fn drawing(piece: Piece);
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
        Reliable fn welcome(player: PlayerId, scatter_seed: u64, offer: Offer);
        /// A piece of one tick's snapshot, which is the same for every client.
        Unreliable fn snapshot(piece: Piece);
        /// A piece of that snapshot's header, which is for this client alone.
        Unreliable fn header(piece: Piece);
        /// The reply to a score request, or the result of a shot that the server traced itself.
        Reliable fn shot_judged(shot: ShotId, reply: Reply);
        /// What a shot would have hit, had it been claimed.
        Reliable fn shot_audited(shot: ShotId, hits: Vec<BulletHit>);
        /// Another player has fired a projectile, or it has left the path that was told.
        Reliable fn projectile_launched(launch: Launch);
        /// That projectile has landed.
        Reliable fn projectile_ended(owner: PlayerId, shot: ShotId);
        /// What was fired in a tick, and what that met. It may come twice, under one number.
        Unreliable fn shots(number: u32, tick: Tick, reports: Vec<Report>);
        /// What exploded in a tick.
        Reliable fn blasts(tick: Tick, reports: Vec<Report>);
        /// The server is about to drop this client.
        Reliable fn kicked();
        /// What a shot's reply, which follows, cannot say of a refusal.
        Reliable fn hits_refused(shot: ShotId, reason: Foul, overruled: Vec<BulletHit>);
    }
}
