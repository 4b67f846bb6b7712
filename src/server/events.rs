//! What the server end asks of its game, and tells it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use hitreg_net::{Call, DecodeError};
use nalgebra::{Point3, Vector3};

use crate::protocol::{Facing, Modifiers, PlayerId, Reply, Ride, ShotId};
use crate::record::ShotRecord;
use crate::referee::{Foul, Rulebook};
use crate::time::{HitTime, Tick};
use crate::weapons::Strike;

/// What [`ServerEnd::poll`](super::ServerEnd::poll) gives. A tick has its turns and calls, then its hits, then its snapshot.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<Input> {
    /// A player's command is due. Move them by it, and then [`play`](super::ServerEnd::play) it.
    Turn(Turn<Input>),
    /// A player has pulled a trigger, and the referee has passed that. It comes before the hits of its tick.
    #[non_exhaustive]
    Fired {
        /// Who.
        shooter: PlayerId,
        /// The name of the shot in its hits.
        shot: ShotId,
        /// The weapon's name.
        weapon: String,
    },
    /// A shot has hurt or healed someone. It is final, so apply it, and say if they [`die`](super::ServerEnd::die) of it.
    Hit(HitEvent),
    /// The tick is over but for its snapshot. Step your world, and [`send`](super::ServerEnd::send) that.
    Snapshot(SnapshotDue),
    /// Send this to that player's client. It may be lost, repeated or reordered on its way.
    Datagram(PlayerId, Vec<u8>),
    /// A client has made a call of your own [`rpc!`](hitreg_net::rpc), while it drew that. The caller may be dead.
    Call(PlayerId, Call, Sight),
    /// A shot or a score request has had its reply.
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
    /// All that a shot was judged on, if the server [keeps records](crate::referee::Rulebook::keeps_records).
    Recorded(Box<ShotRecord>),
    /// The end has dropped a player, for a reason that is fit for a log. Leave them out of the snapshot from now on.
    Left(PlayerId, &'static str),
    /// A player sent something that could not be read, and it was dropped.
    Malformed(PlayerId, DecodeError),
}

/// One tick of one player's input. Turns come in order, and never faster than the server's clock allows.
#[non_exhaustive]
#[must_use = "play it"]
pub struct Turn<Input> {
    /// Whose turn it is. They may be dead.
    pub player: PlayerId,
    /// What they do. It is the default if the command is late, or if there is none.
    pub input: Input,
    /// What their sights, their own blast or an ability does to that movement. Their client has predicted it.
    pub modifiers: Modifiers,
    /// Where they look, as the wire has it.
    pub facing: Facing,
    /// Where they say that a shot starts, if they pull a trigger. It is checked when you play the turn.
    pub fires_from: Option<Point3<f32>>,
    /// The count of their commands before this one.
    pub command: u32,
    /// What they did, if the command came over half a second later than usual. Do not move them by that, or a client
    /// could save time up for a dash.
    pub late_input: Option<Input>,
    /// The ability of such a command, which its `modifiers` leave out for the same reason.
    pub late_ability: Option<usize>,
    /// Whether it has no command. A player whose commands are a whole window behind has such a turn in each tick, so
    /// that they fall and cannot hang in the air.
    pub is_idle: bool,
    /// The newest snapshot that the command acknowledges.
    pub acknowledged: Option<Tick>,
    pub(super) rulebook: Arc<Rulebook>,
    pub(super) serial: u64,
}

impl<Input> Turn<Input> {
    /// Returns the unit direction in which the player looks.
    pub fn aim(&self) -> Vector3<f32> {
        self.facing.direction(self.rulebook.units())
    }
}

impl<Input: fmt::Debug> fmt::Debug for Turn<Input> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Turn").field("player", &self.player).field("input", &self.input).finish_non_exhaustive()
    }
}

/// A hit on the life that its victim has now, by a shooter who could fire.
#[derive(Debug)]
#[non_exhaustive]
#[doc(alias = "ApplyDamage")]
pub struct HitEvent {
    /// Who fired. The owner of a projectile may have died or left since, or may be the victim of its blast.
    pub shooter: PlayerId,
    /// Who was hit.
    pub victim: PlayerId,
    /// The weapon's name.
    pub weapon: String,
    /// The hitbox's name.
    pub hitbox: String,
    /// Where, in the world that the shooter saw.
    pub location: Point3<f32>,
    /// What the weapon gives for that hitbox and distance. It is negative if it heals.
    pub damage: f32,
    /// Which of the shooter's shots.
    pub shot: ShotId,
    /// All else, such as its push and its team. The push of a player's own blast comes with their next
    /// [turn](Turn::modifiers) instead.
    pub strike: Strike,
    pub(super) serial: u64,
}

/// A tick that waits for its snapshot.
#[derive(Debug)]
#[must_use = "send the snapshot"]
pub struct SnapshotDue {
    pub(super) serial: u64,
}

/// What a player drew, as the referee has checked it. [`ServerEnd::past`](super::ServerEnd::past) opens it.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    /// The moment, or why it was refused.
    pub hit_time: Result<HitTime, Foul>,
    pub(super) ride: Option<Ride>,
}

impl Sight {
    pub(super) const PRESENT: Self = Self { hit_time: Ok(HitTime::Present), ride: None };
}

/// What a server has seen since its counts were [last taken](super::ServerEnd::take_counts).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Trigger pulls, whatever came of them.
    pub shots: u64,
    /// Shots that hit someone.
    pub hits: u64,
    /// Refused shots and calls, by their [code](Foul::code), in a flood too.
    pub refused: BTreeMap<&'static str, u64>,
    /// Ticks that were missed in a pause, and not run.
    pub skipped_ticks: u64,
}
