//! The server's tick, and its public face.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use hitreg::EndError;
use hitreg::referee::Foul;
use hitreg_net::{Link, Transport, VirtualClock, host_of};
use tracing::{field, trace_span};

use super::events::ServerEvent;
use super::peer::Peer;
use super::state::{GameMode, Match, Notice};
use super::status::{Status, Timings};
use super::targets::ServerFull;
use crate::client::Client;
use crate::protocol::PlayerId;
use crate::rules::{Rules, RulesError};

const LATE: Duration = Duration::from_millis(2);

/// The authoritative server of one match.
///
/// [`accept`](Self::accept) a transport for each client, [`catch_up`](Self::catch_up) with your clock, and then
/// [`poll_event`](Self::poll_event). It reads no clock itself. It derefs to its [`Match`], for all that can be done to
/// the players.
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
///     server.catch_up(clock.now());
///     client.receive(clock.now());
///     client.send(&controls);
/// }
/// assert!(server.position(player).unwrap().x > 300.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    game: Match,
    ticks_run: u64,
    late_ticks: u64,
    stopwatch: Option<fn() -> Instant>,
    tick_times: Timings,
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Server")
            .field("tick", &self.end.tick())
            .field("players", &self.peers.keys())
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
            game: Match::new(rules, seed)?,
            ticks_run: 0,
            late_ticks: 0,
            stopwatch: None,
            tick_times: Timings::default(),
        })
    }

    /// Has `mode` decide the rules from now on. It hears of those who are already in the match as if they had spawned.
    pub fn set_mode(&mut self, mode: impl GameMode) {
        self.game.mode = Some(Box::new(mode));
        self.game.characters().for_each(|player| self.game.notify(Notice::Spawned(player)));
    }

    /// The server's mode, if that is a `T`.
    pub fn mode<T: GameMode>(&mut self) -> Option<&mut T> {
        let mode: &mut dyn Any = self.game.mode.as_deref_mut()?;
        mode.downcast_mut()
    }

    /// Spawns a player for the client at the other end of `transport`.
    pub fn accept(&mut self, transport: impl Transport + 'static) -> Result<PlayerId, ServerFull> {
        let id = self.spawn()?;
        self.end.join(id).expect("no id is given out twice");
        tracing::info!(player = id.0, address = transport.peer_address().map(field::display), "joined");
        let is_banned = transport.peer_address().is_some_and(|address| self.banned.contains(&host_of(address.ip())));
        let peer = Peer::new(transport, self.next_tick_at(), is_banned);
        self.peers.insert(id, peer);
        if is_banned {
            self.kick(id, "its address is banned");
        } else {
            self.game.notify(Notice::Spawned(id));
        }
        Ok(id)
    }

    /// Spawns the player who hosts a listen server, and returns their client.
    ///
    /// It has no link and no interpolation delay: it draws each tick as soon as that is recorded.
    pub fn host(&mut self) -> Result<(PlayerId, Client), ServerFull> {
        let (client_end, server_end, _) = Link::default().connect(&VirtualClock::default(), 0);
        let id = self.accept(server_end)?;
        self.end.send_every_tick(id).expect("they have just joined");
        let mut rules = self.game.rules.clone();
        (rules.snapshot_rate, rules.interpolation_delay) = (rules.tick_rate, 0.0..=0.0);
        Ok((id, Client::new(rules, client_end).expect("the rules have been checked")))
    }

    /// When the next tick is due, counted from the first.
    pub fn next_tick_at(&self) -> Duration {
        self.end.next_tick_at()
    }

    /// Runs every tick that is due by `now`, and returns how many it skipped instead. Each part of a tick has a
    /// `tracing` span at the trace level.
    ///
    /// If over a quarter of a second is due, it runs only the last. Nothing moves in the ticks that it skips, but their
    /// numbers are spent, so the match stays on real time and the clients owe nothing for the pause. There is no way to
    /// tick without saying what the time is:
    ///
    /// ```compile_fail,E0599
    /// fn dropping_time(server: &mut hitreg_game::Server) {
    ///     server.tick();
    /// }
    /// ```
    pub fn catch_up(&mut self, now: Duration) -> u32 {
        let missed = now.saturating_sub(self.next_tick_at());
        let mut first = self.end.tick().0;
        while self.next_tick_at() <= now {
            if let Err(error) = self.run_timed_tick(now) {
                tracing::error!("the tick failed: {error}");
                break;
            }
            first += 1;
        }
        let skipped = self.end.tick().0 - first;
        if skipped > 0 {
            tracing::warn!("skipped {skipped} ticks: the server was stopped or overloaded for {missed:.2?}");
        }
        skipped
    }

    fn run_timed_tick(&mut self, now: Duration) -> Result<(), EndError> {
        self.late_ticks += u64::from(!self.peers.is_empty() && now > self.next_tick_at() + LATE);
        let started = self.stopwatch.map(|read| read());
        trace_span!("tick").in_scope(|| self.game.run_tick(now))?;
        self.ticks_run += 1;
        if let Some((read, started)) = self.stopwatch.zip(started) {
            self.tick_times.add(read().saturating_duration_since(started));
        }
        Ok(())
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
        self.end.keep_records(keeps);
    }

    /// Has each tick timed for the [`Status`], by a clock such as `Instant::now`. Otherwise the server reads no clock.
    pub fn time_ticks(&mut self, now: fn() -> Instant) {
        self.stopwatch = Some(now);
    }

    /// The server's figures since the last call.
    pub fn take_status(&mut self) -> Status {
        let mut pings = Timings::default();
        let measured = self.players().filter_map(|id| self.end.channel(id)?.clock().round_trip_time());
        measured.for_each(|ping| pings.add(ping));
        let counts = self.end.take_counts();
        Status {
            players: self.peers.len(),
            ticks: std::mem::take(&mut self.ticks_run),
            late_ticks: std::mem::take(&mut self.late_ticks),
            skipped_ticks: counts.skipped_ticks,
            tick_ms: std::mem::take(&mut self.tick_times).summary_ms(),
            ping_ms: pings.summary_ms(),
            shots: counts.shots,
            hits: counts.hits,
            refused: counts.refused,
        }
    }

    /// Who is connected.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.peers.keys().copied()
    }

    /// How often each reason has been given to a player, in a flood too.
    pub fn refusals(&self, player: PlayerId) -> impl Iterator<Item = (Foul, u64)> {
        self.end.refusals(player)
    }

    /// How many steps of movement a player's commands have cost, which is most of what a client can cost.
    pub(crate) fn movement_steps(&self, player: PlayerId) -> Option<u64> {
        self.game.read(player, |character| character.motion.steps_run)
    }

    pub(crate) fn commands_run(&self, player: PlayerId) -> Option<u32> {
        self.game.read(player, |character| character.motion.commands_run)
    }
}
