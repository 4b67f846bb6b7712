//! The server's tick, and its public face.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use hitreg::Tick;
use hitreg::hecs::Entity;
use hitreg::nalgebra::Point3;
use hitreg::referee::Foul;
use hitreg::unreal::Rotator;
use hitreg_net::{Connection, Link, Transport, VirtualClock};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use tracing::{field, trace_span};

use super::events::ServerEvent;
use super::mode::{GameMode, Notice};
use super::player::Player;
use super::sending;
use super::state::Match;
use super::status::{Status, Timings};
use super::watched::Watched;
use crate::client::Client;
use crate::protocol::{ClientStub, PlayerId, Terms, VERSION};
use crate::rules::{Rules, RulesError};

/// The most missed time whose ticks are still run.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
const MAX_CHARACTERS: usize = 512;

/// The match has as many players and targets as it can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a match holds at most {MAX_CHARACTERS} characters")]
#[non_exhaustive]
pub struct ServerFull;

/// The authoritative server of one match.
///
/// [`accept`](Self::accept) a transport for each client, call [`tick`](Self::tick) whenever your clock passes
/// [`next_tick_at`](Self::next_tick_at), and then [`poll_event`](Self::poll_event). It reads no clock itself. In real
/// time, [`catch_up`](Self::catch_up) does the ticking, and gets over a pause sooner. It derefs to its [`Match`], for
/// all that can be done to the players.
///
/// ```
/// use hitreg_game::hitreg_net::VirtualClock;
/// use hitreg_game::{Client, Controls, Link, Rules, Server};
///
/// let clock = VirtualClock::default();
/// let (client_end, server_end, _) = Link::with_ping_ms(60.0).connect(&clock, 1);
/// let (mut server, mut client) = (Server::new(Rules::default(), 1)?, Client::new(Rules::default(), client_end)?);
/// let player = server.accept(server_end)?;
/// server.teleport(player, [0.0, 0.0, 0.0]);
///
/// let mut controls = Controls::default();
/// controls.walk.x = 1.0;
/// for _ in 0..64 {
///     clock.advance_to(server.next_tick_at()); // In real time, a `Metronome` waits here.
///     server.tick();
///     client.receive(clock.now());
///     client.send(&controls);
/// }
/// assert!(server.position(player).unwrap().x > 300.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    game: Match,
    players: BTreeMap<PlayerId, Player>,
    next_player: u32,
    seeds: Pcg64Mcg,
    terms: Terms,
    stopwatch: Option<fn() -> Instant>,
    tick_times: Timings,
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Server")
            .field("tick", &self.game.tick)
            .field("players", &self.players.keys())
            .finish_non_exhaustive()
    }
}

impl Deref for Server {
    type Target = Match;

    fn deref(&self) -> &Match {
        &self.game
    }
}

impl DerefMut for Server {
    fn deref_mut(&mut self) -> &mut Match {
        &mut self.game
    }
}

impl Server {
    /// A server with no players. `seed` decides the scatter that it issues.
    pub fn new(rules: Rules, seed: u64) -> Result<Self, RulesError> {
        Ok(Self {
            terms: rules.check()?,
            game: Match::new(rules)?,
            players: BTreeMap::new(),
            next_player: 0,
            seeds: Pcg64Mcg::seed_from_u64(seed),
            stopwatch: None,
            tick_times: Timings::default(),
        })
    }

    /// Has `mode` decide the rules from now on. It hears of those who are already in the match as if they had spawned.
    pub fn set_mode(&mut self, mode: impl GameMode) {
        self.game.mode = Some(Box::new(mode));
        self.game.characters().for_each(|player| self.game.notify(Notice::Spawned(player)));
    }

    /// Its mode, if that is a `T`.
    pub fn mode<T: GameMode>(&mut self) -> Option<&mut T> {
        let mode: &mut dyn Any = self.game.mode.as_deref_mut()?;
        mode.downcast_mut()
    }

    /// Spawns a player for the client at the other end of `transport`.
    pub fn accept(&mut self, transport: impl Transport + 'static) -> Result<PlayerId, ServerFull> {
        let ((id, entity), seed) = (self.spawn()?, self.seeds.next_u64());
        let mut player = Player::new(id, entity, Connection::new(transport), &self.game, seed);
        let mut client = ClientStub(&mut player.connection);
        client.version(VERSION).and(client.welcome(id, seed, self.terms)).expect("they are small, and the first");
        tracing::info!(player = id.0, address = player.connection.peer_address().map(field::display), "joined");
        self.players.insert(id, player);
        self.game.notify(Notice::Spawned(id));
        Ok(id)
    }

    /// Spawns the player who hosts a listen server, and returns their client.
    ///
    /// It has no link and no interpolation delay: it draws each tick as soon as that is recorded.
    pub fn host(&mut self) -> Result<(PlayerId, Client), ServerFull> {
        let (client_end, server_end, _) = Link::default().connect(&VirtualClock::default(), 0);
        let id = self.accept(server_end)?;
        self.players.entry(id).and_modify(|player| player.cadence.is_host = true);
        let mut rules = Rules::clone(&self.game.rules);
        (rules.snapshot_rate, rules.interpolation_delay) = (rules.tick_rate, 0.0..=0.0);
        Ok((id, Client::new(rules, client_end).expect("the rules have been checked")))
    }

    /// Spawns a character with no client, which stands wherever [`move_target`](Self::move_target) puts it.
    pub fn add_target(&mut self, feet: impl Into<Point3<f32>>) -> Result<PlayerId, ServerFull> {
        let (id, _) = self.spawn()?;
        self.teleport(id, feet);
        self.game.notify(Notice::Spawned(id));
        Ok(id)
    }

    /// Moves and turns a target for the next tick. Clients blend across the move. Does nothing to a player.
    pub fn move_target(&mut self, target: PlayerId, feet: impl Into<Point3<f32>>, facing: Rotator) {
        if let Some(&entity) = self.game.characters.get(&target).filter(|_| !self.players.contains_key(&target)) {
            self.game.character(entity).glide(feet.into(), facing.into());
        }
    }

    fn spawn(&mut self) -> Result<(PlayerId, Entity), ServerFull> {
        if self.game.characters.len() == MAX_CHARACTERS {
            return Err(ServerFull);
        }
        let id = PlayerId(self.next_player);
        self.next_player = self.next_player.wrapping_add(1);
        Ok((id, self.game.spawn(id)))
    }

    /// When the next tick is due, counted from the first.
    pub fn next_tick_at(&self) -> Duration {
        self.game.rules.clock_at(self.game.tick)
    }

    /// Runs one tick: the calls that have arrived, then recording, then snapshots and replies.
    /// Each part has a `tracing` span at the trace level.
    ///
    /// A loop in real time should call [`catch_up`](Self::catch_up), which also recovers from a pause.
    pub fn tick(&mut self) {
        let started = self.stopwatch.map(|now| now());
        trace_span!("tick").in_scope(|| self.run_tick());
        self.game.status.ticks += 1;
        if let Some((now, started)) = self.stopwatch.zip(started) {
            self.tick_times.add(now().saturating_duration_since(started));
        }
    }

    fn run_tick(&mut self) {
        self.players.values_mut().for_each(|player| player.tick(&mut self.game));
        self.drop_closed();
        self.game.respawn_those_due();
        self.game.ask_mode(|mode, game| mode.on_tick(game));
        let (characters, cover) = self.game.record();
        let _sending = trace_span!("sending").entered();
        sending::send(&mut self.game, self.players.values_mut(), &characters, &cover);
        self.game.tick = Tick(self.game.tick.0 + 1);
    }

    /// Runs every tick that is due by `now`, and returns how many it skipped instead.
    ///
    /// If over a quarter of a second is due, it runs only the last. Nothing moves in the ticks that it skips, but their
    /// numbers are spent, so the match stays on real time and the clients owe nothing for the pause.
    pub fn catch_up(&mut self, now: Duration) -> u32 {
        let missed = now.saturating_sub(self.next_tick_at());
        let ticks = (missed.as_secs_f64() * f64::from(self.game.rules.tick_rate)) as u32;
        let skipped = if missed > MAX_CATCH_UP { ticks } else { 0 };
        if skipped > 0 {
            tracing::warn!("skipped {skipped} ticks: the server was stopped or overloaded for {missed:.2?}");
            self.game.tick = Tick(self.game.tick.0.saturating_add(skipped));
            self.game.status.skipped_ticks += u64::from(skipped);
        }
        while self.next_tick_at() <= now && self.game.tick.0 < u32::MAX {
            self.tick();
        }
        skipped
    }

    pub(crate) fn next_tick(&self) -> Tick {
        self.game.tick
    }

    fn drop_closed(&mut self) {
        let before = self.players.len();
        self.players.retain(|&id, player| {
            let Some(why) = player.why_gone(&self.game) else { return true };
            tracing::info!(
                player = id.0,
                address = player.connection.peer_address().map(field::display),
                "left: {why}"
            );
            player.close_records(&mut self.game);
            self.game.remove(id);
            false
        });
        if self.players.len() < before {
            self.game.stage.retain(|id| self.game.characters.contains_key(&id));
        }
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.game.events.pop_front()
    }

    /// Whether to follow every shot with a [`ServerEvent::Recorded`], misses too. It is off at first, and then
    /// costs nothing.
    ///
    /// A record comes once the shot has ended on both ends. If a hit awaits its claim, it waits for one window.
    pub fn keep_records(&mut self, keeps: bool) {
        self.game.keeps_records = keeps;
    }

    /// Has each record name the ping of a run of the range.
    pub(crate) fn label_records(&mut self, ping_ms: Option<f64>) {
        self.game.test_ping_ms = ping_ms;
    }

    /// Has each tick timed for the [`Status`], by a clock such as `Instant::now`. Otherwise the server reads no clock.
    pub fn time_ticks(&mut self, now: fn() -> Instant) {
        self.stopwatch = Some(now);
    }

    /// Its figures since the last call.
    pub fn take_status(&mut self) -> Status {
        let mut pings = Timings::default();
        let measured = self.players.values().filter_map(|player| player.connection.clock().round_trip_time());
        measured.for_each(|ping| pings.add(ping));
        Status {
            players: self.players.len(),
            tick_ms: std::mem::take(&mut self.tick_times).summary_ms(),
            ping_ms: pings.summary_ms(),
            ..std::mem::take(&mut self.game.status)
        }
    }

    /// The rules of the match.
    pub fn rules(&self) -> &Rules {
        &self.game.rules
    }

    /// Who is connected.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.players.keys().copied()
    }

    /// How often each reason has been given to a player, in a flood too.
    pub fn refusals(&self, player: PlayerId) -> impl Iterator<Item = (Foul, u64)> {
        self.players
            .get(&player)
            .into_iter()
            .flat_map(|player| &player.refusals.counts)
            .map(|(&reason, &count)| (reason, count))
    }

    /// As [`Match::health`].
    pub fn health(&self, player: PlayerId) -> Option<f32> {
        self.game.health(player)
    }

    /// As [`Match::position`].
    pub fn position(&self, player: PlayerId) -> Option<Point3<f32>> {
        self.game.position(player)
    }

    /// How many steps of movement a player's commands have cost, which is most of what a client can cost.
    pub(crate) fn movement_steps(&self, player: PlayerId) -> Option<u64> {
        self.game.read(player, |character| character.motion.steps_run)
    }

    pub(crate) fn commands_run(&self, player: PlayerId) -> Option<u32> {
        self.players.get(&player).map(|player| player.commands_run)
    }

    pub(crate) fn watched(&mut self) -> &mut Watched {
        &mut self.game.watched
    }

    /// As [`Match::teleport`].
    pub fn teleport(&mut self, player: PlayerId, feet: impl Into<Point3<f32>>) {
        self.game.teleport(player, feet);
    }

    /// As [`Match::respawn`].
    pub fn respawn(&mut self, player: PlayerId, feet: impl Into<Point3<f32>>) {
        self.game.respawn(player, feet);
    }
}
