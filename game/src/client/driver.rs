//! The client's tick.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use hitreg::referee::{Drawn, RewindBy};
use hitreg::{ServerTime, Tick};
use hitreg_net::{Connection, DecodeError, Outbox, Transport};

use super::assembly::Assembly;
use super::controls::Controls;
use super::events::ClientEvent;
use super::firing::FrameShot;
use super::gun::Gun;
use super::own_calls::OwnCalls;
use super::prediction::Prediction;
use super::projectiles::OthersProjectiles;
use super::replicas::Replicas;
use super::screen::Screen;
use crate::protocol::{
    Baseline, ClientHandler, ClientStub, Command, Ending, Facing, Mismatch, Picture, PlayerId, ServerStub, Terms,
};
use crate::rules::{Rules, RulesError};

/// Events that are kept for a caller who does not poll. Older ones make way.
const MAX_EVENTS: usize = 16_384;

/// One player's end of a match. It knows only what the server has sent it.
///
/// Once a tick, call [`receive`](Self::receive), look at what it draws, call [`send`](Self::send) with the
/// player's controls, and then [`poll_event`](Self::poll_event). [`Server`](crate::Server) has an example.
///
/// A client with a screen also calls [`draw_frame`](Self::draw_frame) before it renders each frame, and
/// [`pull_trigger`](Self::pull_trigger) when it has read the input that answers that frame.
pub struct Client {
    pub(super) rules: Arc<Rules>,
    pub(super) terms: Terms,
    pub(super) connection: Connection,
    pub(super) now: Duration,
    ticked_at: Duration,
    started_at: Option<Duration>,
    ending: Option<Ending>,
    pub(super) facing: Facing,
    pub(super) frame_shot: Option<FrameShot>,
    /// A jump that came after a frame's shot had fixed its command's movement.
    has_jump_waiting: bool,
    pub(super) player: Option<PlayerId>,
    pub(super) commands_sent: u32,
    baseline: Baseline,
    /// This tick sends no command.
    pub(super) sits_out: bool,
    /// The count of commands when it last sat a tick out.
    sat_out_at: u32,
    /// Seconds on its own clock.
    next_tick_at: f64,
    pub(super) to_acknowledge: VecDeque<Tick>,
    pub(super) assembly: Assembly,
    pub(super) screen: Screen,
    pub(super) prediction: Prediction,
    pub(super) gun: Gun,
    pub(super) projectiles: OthersProjectiles,
    pub(super) replicas: Replicas,
    pub(super) own_calls: OwnCalls,
    /// In its latest command.
    pub(super) opts_out: bool,
    pub(super) events: VecDeque<ClientEvent>,
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Client")
            .field("player", &self.player)
            .field("view", &self.view())
            .field("ending", &self.ending)
            .finish_non_exhaustive()
    }
}

impl Client {
    /// A client of the server at the other end of `transport`, which has the same `rules`.
    pub fn new(rules: Rules, transport: impl Transport + 'static) -> Result<Self, RulesError> {
        let rules = Arc::new(rules);
        Ok(Self {
            terms: rules.check()?,
            connection: Connection::new(transport),
            now: Duration::ZERO,
            ticked_at: Duration::ZERO,
            started_at: None,
            ending: None,
            facing: Facing::default(),
            frame_shot: None,
            has_jump_waiting: false,
            player: None,
            commands_sent: 0,
            baseline: Baseline::default(),
            sits_out: false,
            sat_out_at: 0,
            next_tick_at: 0.0,
            to_acknowledge: VecDeque::new(),
            assembly: Assembly::default(),
            screen: Screen::new(&rules)?,
            prediction: Prediction::new(&rules),
            gun: Gun::new(&rules, 0),
            projectiles: OthersProjectiles::default(),
            replicas: Replicas::default(),
            own_calls: OwnCalls::default(),
            opts_out: false,
            events: VecDeque::new(),
            rules,
        })
    }

    /// Starts a tick: takes in what has arrived and moves the view on. `now` is any steady clock of yours.
    pub fn receive(&mut self, now: Duration) {
        self.ticked_at = now;
        self.run_calls(now);
        // Ticks that catch up after a hitch would only queue on the server, and make every later shot late.
        let seconds = now.as_secs_f64();
        let tick = self.rules.tick_seconds();
        self.sits_out = seconds < self.next_tick_at - 1.5 * tick;
        if !self.sits_out {
            self.next_tick_at = self.next_tick_at.max(seconds) + tick;
        }
        if let Some(own) = self.screen.playback.newest().map(|newest| newest.own) {
            self.events.extend(self.prediction.reconcile(&own));
            // Our clock runs fast. Give the server a tick, and wait to hear whether that was enough.
            if own.is_ahead && own.commands_run > self.sat_out_at {
                (self.sits_out, self.sat_out_at) = (true, self.commands_sent);
            }
        }
        if let Some(arriving) = self.one_trip_ago().filter(|_| self.player.is_some() && !self.sits_out) {
            self.screen.playback.advance(tick, arriving);
        }
        self.show_changes();
    }

    /// Moves what it draws on to a frame that is `since_tick` after the last [`receive`](Self::receive): the others,
    /// doors, projectiles and its own eye. The eye goes the way that `controls` will take it in the next tick.
    ///
    /// It runs ahead of the last tick and stops at the next, so smoothness adds no delay.
    pub fn draw_frame(&mut self, since_tick: Duration, controls: &Controls) {
        let seconds = since_tick.as_secs_f64().min(self.rules.tick_seconds());
        self.run_calls(self.ticked_at + Duration::from_secs_f64(seconds));
        self.screen.playback.frame(seconds);
        self.show_changes();
        let stride = self.frame_shot.map_or(controls.stride(), |shot| shot.stride);
        self.prediction.look_ahead(stride, (seconds / self.rules.tick_seconds()) as f32);
    }

    fn run_calls(&mut self, now: Duration) {
        self.now = now;
        let mut errors = self.connection.receive(now);
        while let Some(call) = self.connection.poll_call().filter(|_| self.ending.is_none()) {
            if call.is_for::<ClientStub>() {
                errors.extend(self.dispatch(&call).err());
            } else {
                self.events.push_back(ClientEvent::Call(call));
            }
        }
        self.check_connection(&errors);
        self.events.extend(errors.into_iter().map(ClientEvent::Malformed));
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
    }

    fn check_connection(&mut self, errors: &[DecodeError]) {
        let heard = self.connection.last_heard().unwrap_or(*self.started_at.get_or_insert(self.now));
        if let (None, Some(&DecodeError::Version(version))) = (self.player, errors.first()) {
            self.end(Ending::WrongVersion(version.into()));
        } else if self.connection.is_closed() {
            self.end(Ending::Closed);
        } else if self.now.saturating_sub(heard).as_secs_f64() > self.rules.timeout {
            self.end(Ending::TimedOut);
        }
    }

    /// Leaves a match that it cannot play in, and tells the server why.
    pub(super) fn decline(&mut self, mismatch: Mismatch) {
        self.server().goodbye(mismatch).expect("it is small and unreliable");
        self.connection.flush(self.now);
        self.end(mismatch.for_client());
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
        self.connection.close();
    }

    /// Why it is no longer in the match, if it is not. To rejoin, make a new client.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Ends a tick: moves, fires, and sends the command and any score requests.
    pub fn send(&mut self, controls: &Controls) {
        let number = self.commands_sent;
        let command = self.compose(controls);
        if let Some(command) = &command {
            let (drift, differences) = self.baseline.describe(number, command);
            let mut server = ServerStub(&mut self.connection);
            // An overflow closes the connection, which `connection` then shows.
            let sent = match &differences[..] {
                [] => server.usual_command(drift),
                [only] => server.nearly_usual_command(drift, only.clone()),
                _ => server.changed_command(drift, differences),
            };
            sent.ok();
        }
        self.finish_sending(command.is_some());
    }

    /// As [`send`](Self::send), but `relay` is handed this tick's command, if there is one, to do with as it likes.
    pub(crate) fn send_through(&mut self, controls: &Controls, relay: impl FnOnce(Option<Command>, ServerStub)) {
        let command = self.compose(controls);
        let has_command = command.is_some();
        relay(command, ServerStub(&mut self.connection));
        self.finish_sending(has_command);
    }

    fn finish_sending(&mut self, has_command: bool) {
        if has_command {
            let mut server = ServerStub(&mut self.connection);
            for request in self.gun.claims.drain(..) {
                match request.shortened(self.baseline.last_shot) {
                    Some(short) => server.short_score_request(short).ok(),
                    None => request.send(&mut server).ok(),
                };
            }
            for call in self.own_calls.take() {
                self.connection.send(call).ok();
            }
        }
        self.connection.flush(self.now);
    }

    fn compose(&mut self, controls: &Controls) -> Option<Command> {
        if self.sits_out {
            return None;
        }
        let number = self.commands_sent;
        let frame_shot = self.frame_shot;
        self.opts_out = frame_shot.map_or(controls.opt_out, |shot| shot.opt_out);
        let mut picture = self.picture(self.opts_out)?;
        let mut wanted = controls.stride();
        wanted.jump |= self.has_jump_waiting;
        let stride = frame_shot.map_or(wanted, |shot| shot.stride);
        self.has_jump_waiting = wanted.jump && !stride.jump;
        let movement = self.prediction.movement(stride, number)?;
        self.prediction.step(movement);
        picture.ride = self.prediction.ride();

        let trigger = match self.frame_shot.take() {
            Some(shot) => Some(shot.trigger),
            None => self.fire_at_tick(picture, controls),
        };
        let reload = self.weapon_id(controls.reload.as_deref());
        let held = self.weapon_id(controls.trigger.as_deref()).filter(|&weapon| self.gun.charges(weapon));
        let muzzle = self.gun.carry(|| self.prediction.muzzle(self.facing).map(Into::into));
        self.gun.fly(picture, &mut self.screen, &mut self.events);
        self.commands_sent = number.saturating_add(1);
        let acknowledged: Vec<Tick> = self.to_acknowledge.drain(..).collect();
        self.prediction.acknowledge(acknowledged.last().copied());
        let facing = self.facing;
        let sightings = self.gun.take_sightings();
        let command = Command { movement, facing, picture, trigger, held, reload, muzzle, acknowledged, sightings };
        self.gun.end_command(number, &command, self.newest_snapshot().map_or(0, |newest| newest.own.resupplies));
        Some(command)
    }

    /// What it says of the view that it is drawing.
    pub(super) fn picture(&self, opt_out: bool) -> Option<Picture> {
        let view = self.view()?;
        let ride = self.prediction.ride();
        let drawn = self.rules.time_of_view(view);
        let delay = (self.interpolation_delay() * 1000.0).round() / 1000.0;
        let reported = match self.rules.rewind_by {
            RewindBy::None => Drawn::Nothing,
            _ if opt_out || self.rules.opt_out => Drawn::OptedOut(delay),
            RewindBy::Snapshots => return Some(Picture { reported: Drawn::View(view), audited: None, ride }),
            RewindBy::Timestamp | RewindBy::Tick => Drawn::Time(drawn),
            RewindBy::Ping => Drawn::Delay(delay),
            _ => Drawn::Time(self.one_trip_ago()?),
        };
        Some(Picture { reported, audited: self.rules.audit_shots.then_some(view), ride })
    }

    fn one_trip_ago(&self) -> Option<ServerTime> {
        let clock = self.connection.clock();
        Some(ServerTime(clock.peer_time(self.now)? - clock.single_trip_time()?.as_secs_f64()))
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.events.pop_front()
    }

    /// Who it is, once the server has said.
    pub fn player(&self) -> Option<PlayerId> {
        self.player
    }

    /// The connection, with its clock and traffic.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The server's RPCs, to call by hand. They leave with the next [`send`](Self::send).
    pub fn server(&mut self) -> ServerStub<'_> {
        ServerStub(&mut self.connection)
    }
}
