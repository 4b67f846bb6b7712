//! What the server keeps for one connection.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use hitreg::hecs::Entity;
use hitreg::unreal::NetQuantize;
use hitreg::{ProjectilePath, ServerTime, View};
use hitreg_net::{Call, Connection};

use super::case::Case;
use super::conduct::Conduct;
use super::game::Game;
use super::pacing::CommandClock;
use super::reported_times::ReportedTimes;
use crate::protocol::{Command, PlayerId, Reason, ShotId, WeaponId};
use crate::weapons::{Armoury, Volley};

pub(super) struct Player {
    pub(super) id: PlayerId,
    pub(super) entity: Entity,
    pub(super) connection: Connection,
    /// A host has no link, and is sent every tick.
    pub(super) is_host: bool,
    pub(super) commands_run: u32,
    pub(super) clock: CommandClock,
    /// A command that has arrived before its time, and for how many ticks in a row there has been one.
    pub(super) waiting: Option<Command>,
    pub(super) ticks_waiting: u32,
    pub(super) reported_times: ReportedTimes,
    pub(super) conduct: Conduct,
    joined_at: Duration,
    pub(super) armoury: Armoury,
    pub(super) scatter_seed: u64,
    /// Oldest first.
    pub(super) open_shots: VecDeque<OpenShot>,
    pub(super) flights: Vec<Flight>,
    /// The view of its latest command, if it has said.
    pub(super) drawn: Option<View>,
    /// Shots whose records are not finished.
    pub(super) cases: BTreeMap<ShotId, Case>,
}

/// A trigger pull for which a score request may still come.
#[derive(Clone)]
pub(super) struct OpenShot {
    pub(super) id: ShotId,
    /// The last command after which it may come.
    pub(super) expires: u32,
    pub(super) awaits: Awaits,
}

/// What becomes of a score request for a shot.
#[derive(Clone)]
pub(super) enum Awaits {
    Claim(Fired, Volley),
    /// The shot was refused or traced by the server, which an honest client cannot foresee.
    Nothing,
    Refusal(Reason),
}

/// A shot that passed its checks.
#[derive(Clone, Copy)]
pub(super) struct Fired {
    pub(super) shot: ShotId,
    pub(super) weapon: WeaponId,
    pub(super) muzzle: NetQuantize,
    /// Its shooter had died by the time that it arrived.
    pub(super) trade: bool,
}

/// A projectile that the server flies.
pub(super) struct Flight {
    pub(super) fired: Fired,
    pub(super) path: ProjectilePath,
    pub(super) next_step: u32,
    pub(super) pace: Pace,
    pub(super) purpose: Purpose,
    /// So that an owner who stops sending commands cannot leave it hanging.
    pub(super) expires: ServerTime,
}

/// When a flight takes a step, and in which moment.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// With each of its owner's commands, in that command's view.
    Command,
    /// With each tick, this many seconds behind it.
    Tick(f64),
}

/// Why the server traces a shot itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Damage,
    Audit,
}

impl Player {
    pub(super) fn new(id: PlayerId, entity: Entity, connection: Connection, game: &Game, scatter_seed: u64) -> Self {
        let rules = &game.rules;
        Self {
            id,
            entity,
            connection,
            is_host: false,
            commands_run: 0,
            clock: CommandClock::new(game.now(), rules.tick_seconds()),
            waiting: None,
            ticks_waiting: 0,
            reported_times: ReportedTimes::new(rules),
            conduct: Conduct::default(),
            joined_at: rules.clock_at(game.tick),
            armoury: Armoury::new(&rules.weapons, rules.tick_rate),
            scatter_seed,
            open_shots: VecDeque::new(),
            flights: Vec::new(),
            drawn: None,
            cases: BTreeMap::new(),
        }
    }

    /// The round trip in seconds, as the server measures it.
    pub(super) fn ping(&self) -> f64 {
        self.connection.clock().round_trip_time().map_or(0.0, |ping| ping.as_secs_f64())
    }

    pub(super) fn has_left(&self, game: &Game) -> bool {
        let silence = game.rules.clock_at(game.tick) - self.connection.last_heard().unwrap_or(self.joined_at);
        self.connection.is_closed() || silence.as_secs_f64() > game.rules.timeout
    }

    /// The next call, unless it must wait behind a command.
    pub(super) fn poll_call(&mut self) -> Option<Call> {
        self.waiting.is_none().then(|| self.connection.poll_call())?
    }
}
