//! What the two ends say to each other. They send all of it themselves, so this module is for reading their replies,
//! and for tests that forge a call.
//!
//! Points on the wire are in centimetres along the world's own axes, whatever its unit.
//!
//! # The rules
//!
//! 1. A client sends one numbered command in each tick. Commands and claims are reliable calls in one order, so a claim
//!    is always judged after the command that fired its shot.
//! 2. Every datagram repeats the reliable calls that are not yet acknowledged. Retransmitting on a timeout would take
//!    over a round trip, and could push a lost shot out of the window.
//! 3. Ammunition and the rate of fire are counted in commands, never by arrival time, since honest commands arrive in
//!    bunches after a loss.
//! 4. A client draws and acknowledges a snapshot only when it has all of it. It drops a snapshot that is older than the
//!    one that it is blending towards, so the two snapshots of a view are always neighbours among those that it
//!    acknowledged. If they are over 125 ms apart, it holds the older one.
//! 5. A shot starts at the muzzle that the client reports. That must be near the server's, with no wall between. Until
//!    the client acknowledges a correction such as a teleport, and for one window at most, the server also accepts the
//!    position that it would have predicted.
//! 6. A projectile flies one step for each command, and that step meets characters and doors in that command's view.
//!    The referee follows the flight as the commands come, since a flight can outlast the window. A claim names the
//!    last step and its view.
//! 7. A shot carries the view, aim and muzzle of the frame that was on the screen. That view must lie between the views
//!    of the previous command and its own. So the server never has to believe a client's frame time, and smooth drawing
//!    adds no delay.
//! 8. A shot's age is counted from its command's place in the stream. A shot that is older than the window is refused,
//!    however its hit time is chosen. If it is judged in the present, the link's steady round trip is left out of its
//!    age, so that a distant player can still play.
//! 9. A client is not blamed for time that the server loses. After a pause of over 0.25 s, the server end skips the
//!    numbers of the missed ticks, so that the match stays on real time.
//! 10. The work that one client can cause in a tick is bounded, whatever it sends or withholds.
//! 11. If lost snapshots freeze a client's picture until its age is over 70% of the window, the client is sent twice as
//!     many snapshots for 30 s. Otherwise a longer run of losses would push its picture out of the history.
//! 12. A tick's hits take effect in the order in which they were fired, and not in the order of the players. So without
//!     trades the earlier shot wins, whoever joined first.
//! 13. A respawn, a refill or a loadout takes effect in the command that acknowledges it, so that both ends count
//!     ammunition alike.
//! 14. A blast strikes its owner through a twin of the shot, which steps with each command as the client's does. The
//!     shot itself may be flown by the server's ticks, which no client can predict.
//! 15. The server's calls wait up to 30 ms for a snapshot to ride with, since a datagram costs more than a turn.
//! 16. Others' shots are sent unreliably with two snapshots, or with one if a tick has over four, since a late tracer
//!     is of no use. Blasts are reliable.
//!
//! # On the wire
//!
//! The server's first call gives the version of the calls. A command rides in every datagram until it is acknowledged,
//! so it is sent as its difference from what the command before predicts. A steady one takes four bytes. A score
//! request for the latest shot leaves out what that shot's command has said. A snapshot is cut into pieces that each
//! fit a call, and comes with a header for each client. That has the count of its commands that were run, and the
//! deaths, respawns and teleports that it has not acknowledged. In our game, a snapshot is a table with a column for
//! each number of a character. A column is sent as its least value, and then each cell in as few bits as the column's
//! range needs. None of this loses precision, and each snapshot can be read alone.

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
