//! The client's tick.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use hitreg::nalgebra::Point3;
use hitreg::unreal::Rotator;
use hitreg::{ServerTime, Tick, View};
use hitreg_net::{Connection, DecodeError, SendError, Transport};

use super::assembly::Assembly;
use super::controls::{Aim, Controls};
use super::events::{ClientEvent, Shot};
use super::gun::{Gun, Surroundings};
use super::prediction::Prediction;
use super::screen::Screen;
use super::sky::Sky;
use crate::protocol::{
    ClientHandler, Command, Ending, Facing, Movement, PlayerId, ReportedTime, ServerStub, ShotId, Stride, Terms,
    Trigger, WeaponId,
};
use crate::rules::{RewindBy, Rules, RulesError};
use crate::weapons::FireError;
use crate::world::muzzle_of;

/// Events that are kept for a caller who does not poll. Older ones make way.
const MAX_EVENTS: usize = 16_384;

/// One player's end of a match. It knows only what the server has sent it.
///
/// Once a tick, call [`receive`](Self::receive), look at what it draws, call [`send`](Self::send) with the
/// player's controls, and then [`poll_event`](Self::poll_event). [`Server`](crate::Server) has an example.
pub struct Client {
    pub(super) rules: Arc<Rules>,
    pub(super) terms: Terms,
    pub(super) connection: Connection,
    pub(super) now: Duration,
    started_at: Option<Duration>,
    ending: Option<Ending>,
    facing: Facing,
    pub(super) player: Option<PlayerId>,
    pub(crate) commands_sent: u32,
    /// This tick sends no command.
    pub(crate) sits_out: bool,
    /// The count of commands when it last sat a tick out.
    sat_out_at: u32,
    /// Seconds on its own clock.
    next_tick_at: f64,
    pub(super) to_acknowledge: VecDeque<Tick>,
    pub(super) assembly: Assembly,
    pub(super) screen: Screen,
    pub(crate) prediction: Prediction,
    pub(super) gun: Gun,
    pub(super) sky: Sky,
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
            started_at: None,
            ending: None,
            facing: Facing::default(),
            player: None,
            commands_sent: 0,
            sits_out: false,
            sat_out_at: 0,
            next_tick_at: 0.0,
            to_acknowledge: VecDeque::new(),
            assembly: Assembly::default(),
            screen: Screen::new(&rules)?,
            prediction: Prediction::new(&rules),
            gun: Gun::new(&rules),
            sky: Sky::default(),
            events: VecDeque::new(),
            rules,
        })
    }

    /// Starts a tick: takes in what has arrived and moves the view on. `now` is any steady clock of yours.
    pub fn receive(&mut self, now: Duration) {
        self.now = now;
        let mut errors = self.connection.receive(now);
        while let Some(call) = self.connection.poll_call().filter(|_| self.ending.is_none()) {
            errors.extend(self.dispatch(&call).err());
        }
        self.check_connection(&errors);
        self.events.extend(errors.into_iter().map(ClientEvent::Malformed));
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        // Ticks that catch up after a hitch would only queue on the server, and make every later shot late.
        let (seconds, tick) = (now.as_secs_f64(), self.rules.tick_seconds());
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
        if !self.sits_out
            && let Some(command) = self.compose(controls)
        {
            // An overflow closes the connection, which `connection` then shows.
            self.issue(&command, controls.claim_by_hand).ok();
        }
        self.connection.flush(self.now);
    }

    pub(crate) fn compose(&mut self, controls: &Controls) -> Option<Command> {
        let stride = Stride::new(controls.walk, controls.jump, controls.crouch);
        let movement = self.view().and_then(|_| self.prediction.movement(stride, self.commands_sent))?;
        self.compose_with(movement, controls)
    }

    pub(crate) fn compose_with(&mut self, movement: Movement, controls: &Controls) -> Option<Command> {
        let reported = self.reported(self.view()?, controls.opt_out)?;
        let id_of = |name: &Option<String>| self.rules.weapons.id_of(name.as_ref()?);
        let (held, reload) = (id_of(&controls.trigger), id_of(&controls.reload));
        let weapon = self.gun.wants(held).filter(|&weapon| self.check_ready(weapon).is_ok());
        let drawn = self.view().filter(|_| self.rules.audit_shots && !matches!(reported, ReportedTime::View(_)));
        let muzzle = muzzle_of(&self.prediction.step(movement)?).into();
        let trigger = weapon.map(|weapon| Trigger { weapon, muzzle });
        self.facing = self.rotator(controls.aim, muzzle.point()).map_or(self.facing, Facing::from);
        Some(Command {
            movement,
            facing: self.facing,
            reported,
            trigger,
            reload,
            drawn,
            acknowledged: self.to_acknowledge.drain(..).collect(),
        })
    }

    fn rotator(&mut self, aim: Aim, muzzle: Point3<f32>) -> Option<Rotator> {
        let point = match aim {
            Aim::Along(rotator) => return Some(rotator),
            Aim::At(point) => point,
            Aim::AtHitbox(player, index) => {
                let layout = self.rules.rig.layout().clone();
                self.drawn_hitbox(player, layout.hitboxes().get(index)?.name())?.location
            }
        };
        Some(Rotator::facing(point - muzzle))
    }

    pub(crate) fn issue(&mut self, command: &Command, claim_by_hand: bool) -> Result<Option<Shot>, SendError> {
        let (shot, server) = (ShotId(self.commands_sent), ServerStub(&mut self.connection));
        self.commands_sent = self.commands_sent.saturating_add(1);
        let mut around = Surroundings { screen: &mut self.screen, server, events: &mut self.events };
        around.server.command(command.clone())?;
        let fired = command.trigger.map(|trigger| self.gun.fire(shot, trigger, command, claim_by_hand, &mut around));
        if let Some(weapon) = command.reload {
            self.gun.armoury.reload(weapon, shot.0);
        }
        self.gun.fly(command.reported, &mut around)?;
        Ok(fired.transpose()?.flatten())
    }

    fn reported(&self, view: View, opt_out: bool) -> Option<ReportedTime> {
        let (drawn, millis) = (self.rules.time_of_view(view), (self.interpolation_delay() * 1000.0).round() as u16);
        Some(match self.rules.rewind_by {
            RewindBy::None => ReportedTime::None,
            _ if opt_out || self.rules.opt_out => ReportedTime::OptedOut { millis },
            RewindBy::Snapshots => ReportedTime::View(view),
            RewindBy::Timestamp => ReportedTime::Time(drawn),
            RewindBy::Tick => ReportedTime::Tick(Tick((drawn.0 * f64::from(self.rules.tick_rate)).round() as u32)),
            RewindBy::Ping => ReportedTime::Delay { millis },
            RewindBy::SingleTrip => ReportedTime::Time(self.one_trip_ago()?),
        })
    }

    fn one_trip_ago(&self) -> Option<ServerTime> {
        let clock = self.connection.clock();
        Some(ServerTime(clock.peer_time(self.now)? - clock.single_trip_time()?.as_secs_f64()))
    }

    fn check_ready(&self, weapon: WeaponId) -> Result<(), FireError> {
        if self.view().is_none() || self.ending.is_some() || self.prediction.body().is_none_or(|body| body.dead) {
            return Err(FireError::NotInPlay);
        }
        if self.sits_out {
            return Err(FireError::TooSoon);
        }
        self.gun.armoury.check(weapon, self.commands_sent)
    }

    /// Whether holding the trigger of the weapon called `name` would fire in the next [`send`](Self::send).
    pub fn can_fire(&self, name: &str) -> Result<(), FireError> {
        let weapon = self.rules.weapons.id_of(name).ok_or_else(|| FireError::UnknownWeapon(name.to_owned()))?;
        self.check_ready(weapon)?;
        if self.gun.awaits_release(weapon) { Err(FireError::TooSoon) } else { Ok(()) }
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
