//! The client's tick.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use hitreg::ClientEnd;
use hitreg::client::CommandDue;
use hitreg::protocol::{Command, Facing};
use hitreg_net::{Call, Channel, MAX_DATAGRAMS_READ, Outbox, SendError, Transport};

use super::controls::Controls;
use super::events::ClientEvent;
use super::prediction::Prediction;
use super::replicas::Replicas;
use crate::protocol::{Ending, Move, Movement, PlayerId, ServerStub};
use crate::rules::{Rules, RulesError};
use crate::world::Reference;

/// One player's end of a match. It knows only what the server has sent it.
///
/// Once a tick, call [`receive`](Self::receive), look at what it draws, call [`send`](Self::send) with the
/// player's controls, and then [`poll_event`](Self::poll_event). [`Server`](crate::Server) has an example.
///
/// A client with a screen also calls [`draw_frame`](Self::draw_frame) before it renders each frame, and
/// [`pull_trigger`](Self::pull_trigger) when it has read the input that answers that frame.
pub struct Client {
    pub(super) rules: Arc<Rules>,
    pub(crate) end: ClientEnd<Reference>,
    pub(super) world: Reference,
    /// Dropped when the client ends, which tells the server.
    pub(super) transport: Option<Box<dyn Transport>>,
    ticked_at: Duration,
    due: Option<CommandDue>,
    pub(super) facing: Facing,
    /// The move and the opting out of a frame that has fired, which the next command must keep.
    pub(super) frame_shot: Option<(Move, bool)>,
    /// A jump and an ability that came after a frame's shot had fixed its command's movement.
    has_jump_waiting: bool,
    waiting_ability: Option<String>,
    pub(super) prediction: Prediction,
    pub(super) replicas: Replicas,
    pub(super) events: VecDeque<ClientEvent>,
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Client").field("end", &self.end).field("view", &self.view()).finish_non_exhaustive()
    }
}

impl Client {
    /// A client of the server at the other end of `transport`, which has the same `rules`.
    pub fn new(rules: Rules, transport: impl Transport + 'static) -> Result<Self, RulesError> {
        let rules = Arc::new(rules);
        Ok(Self {
            end: ClientEnd::new(&rules.check()?)?,
            world: rules.world(),
            transport: Some(Box::new(transport)),
            ticked_at: Duration::ZERO,
            due: None,
            facing: Facing::default(),
            frame_shot: None,
            has_jump_waiting: false,
            waiting_ability: None,
            prediction: Prediction::new(&rules),
            replicas: Replicas::default(),
            events: VecDeque::new(),
            rules,
        })
    }

    /// Starts a tick: takes in what has arrived and moves the view on. `now` is any steady clock of yours.
    pub fn receive(&mut self, now: Duration) {
        self.ticked_at = now;
        self.read_transport(now);
        self.events.extend(self.end.newest().and_then(|newest| self.prediction.reconcile(newest)));
        self.end.set_ride(self.prediction.ride());
        self.due = self.end.start_tick(now);
        self.run_events();
    }

    /// Moves what it draws on to a frame that is `since_tick` after the last [`receive`](Self::receive): the others,
    /// doors, projectiles and its own eye. The eye goes the way that `controls` will take it in the next tick.
    ///
    /// It runs ahead of the last tick and stops at the next, so smoothness adds no delay.
    pub fn draw_frame(&mut self, since_tick: Duration, controls: &Controls) {
        let since_tick = since_tick.min(Duration::from_secs_f64(self.rules.tick_seconds()));
        self.read_transport(self.ticked_at + since_tick);
        self.end.frame(self.ticked_at + since_tick);
        self.run_events();
        let step = self.frame_shot.map_or(self.wanted_step(controls), |(step, _)| step);
        self.prediction.look_ahead(step, (since_tick.as_secs_f64() / self.rules.tick_seconds()) as f32);
        self.end.set_ride(self.prediction.ride());
    }

    fn read_transport(&mut self, now: Duration) {
        let Some(transport) = &mut self.transport else { return };
        for datagram in std::iter::from_fn(|| transport.receive()).take(MAX_DATAGRAMS_READ) {
            self.end.receive(&datagram, now);
        }
        if transport.is_closed() {
            self.end.close();
        }
    }

    /// Why it is no longer in the match, if it is not. To rejoin, make a new client.
    pub fn ending(&self) -> Option<Ending> {
        self.end.ending()
    }

    /// Ends a tick: moves, fires, and sends the command and any score requests.
    pub fn send(&mut self, controls: &Controls) {
        let Some(due) = self.due.take() else { return };
        let rules = Arc::clone(&self.rules);
        let (movement, hands) = self.step(due.number, controls, &rules);
        self.end.command(due, &movement, &hands, &self.world).expect("it is due, and names known weapons");
        self.finish_command();
    }

    /// As [`send`](Self::send), but `relay` is handed this tick's command, if there is one, to do with as it likes.
    pub(crate) fn send_through(&mut self, controls: &Controls, relay: impl FnOnce(Option<Command>, ServerStub)) {
        let Some(due) = self.due.take() else { return relay(None, self.end.server()) };
        let rules = Arc::clone(&self.rules);
        let (movement, hands) = self.step(due.number, controls, &rules);
        let relay = |command: Command, server: ServerStub| relay(Some(command), server);
        self.end.relay_command(due, &movement, &hands, &self.world, relay).expect("it is due, and names known weapons");
        self.finish_command();
    }

    pub(super) fn wanted_step(&self, controls: &Controls) -> Move {
        let mut stride = controls.stride();
        stride.jump |= self.has_jump_waiting;
        let ability = controls.ability.as_deref().or(self.waiting_ability.as_deref());
        Move { movement: Movement::Stride(stride), modifiers: self.end.modifiers(ability) }
    }

    /// Predicts the movement of command `number`, and aims from where that ends.
    fn step<'a>(
        &mut self,
        number: u32,
        controls: &'a Controls,
        rules: &'a Rules,
    ) -> (Movement, hitreg::client::Controls<'a>) {
        let frame_shot = self.frame_shot.take();
        let wanted = self.wanted_step(controls);
        let (mut step, opt_out) = frame_shot.unwrap_or((wanted, controls.opt_out));
        let name_of = |step: Move| step.modifiers.ability.map(|ability| rules.abilities[ability].name.as_str());
        self.has_jump_waiting = wanted.movement.stride().jump && !step.movement.stride().jump;
        self.waiting_ability = if name_of(step).is_none() { name_of(wanted).map(str::to_owned) } else { None };
        step.movement = self.prediction.movement(step, number).unwrap_or_default();
        self.prediction.step(step);
        self.end.set_ride(self.prediction.ride());
        if frame_shot.is_none() {
            self.turn(controls.aim);
        }
        (step.movement, hitreg::client::Controls { opt_out, ability: name_of(step), ..self.hands(controls) })
    }

    fn finish_command(&mut self) {
        self.prediction.acknowledge(self.end.newest().map(|newest| newest.tick));
        self.end.set_ride(self.prediction.ride());
        self.run_events();
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.events.pop_front()
    }

    /// Who it is, once the server has said.
    pub fn player(&self) -> Option<PlayerId> {
        self.end.player()
    }

    /// The connection's clock and traffic.
    pub fn connection(&self) -> &Channel {
        self.end.channel()
    }

    /// The server's RPCs, to call by hand. They leave with the next tick.
    pub fn server(&mut self) -> ServerStub<'_> {
        self.end.server()
    }
}

/// Give a client to the stub of an [`rpc!`](hitreg_net::rpc) of your own, and the call goes to the server's
/// [`GameMode::on_call`](crate::GameMode::on_call). A reliable one names the frame that is on the screen.
impl Outbox for Client {
    fn send(&mut self, call: Call) -> Result<(), SendError> {
        self.end.send(call)
    }
}
