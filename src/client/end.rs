//! The client end, and the pace of its ticks.

mod commands;
mod queries;
mod receiving;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use hitreg_net::{Call, Channel};

use super::events::{CommandDue, Event};
use super::gun::Gun;
use super::projectiles::OthersProjectiles;
use super::screen::{Frame, Screen};
use super::sightings::Sightings;
use crate::end_error::{EndError, RulebookError};
use crate::game::Game;
use crate::protocol::{Assembly, Baseline, Ending, Facing, Offer, Picture, PlayerId, Ride, TriggerPull};
use crate::referee::{Drawn, Rulebook};
use crate::time::ServerTime;

/// The most missed time whose ticks are still run. More would only queue on the server, and make every later shot late.
const MAX_CATCH_UP: Duration = Duration::from_millis(100);
/// The ticks by which a loop that has ticks of its own may be ahead of its clock.
const MAX_EARLY_TICKS: f64 = 1.5;

/// One player's end of a match. Datagrams and time go in, and datagrams and events come out. It does no I/O.
///
/// In each frame, pass on what you [`receive`](Self::receive), and [`poll`](Self::poll) until that gives nothing. Then
/// draw the [`frame`](Self::frame), and [`fire`](Self::fire) at it. `docs/integrating.md` has a whole client.
///
/// `now` is always the real time, on any steady clock of yours.
pub struct ClientEnd<G: Game> {
    rulebook: Arc<Rulebook>,
    offer: Offer,
    channel: Channel,
    player: Option<PlayerId>,
    ending: Option<Ending>,
    events: VecDeque<Event>,
    snapshots: Assembly,
    headers: Assembly,
    screen: Screen<G>,
    gun: Gun,
    projectiles: OthersProjectiles,
    sightings: Sightings,
    pace: Pace,
    draft: Draft,
    sent: Sent,
}

/// When the client ticks, by its own clock.
#[derive(Default)]
struct Pace {
    now: Duration,
    started_at: Option<Duration>,
    ticked_at: Duration,
    /// When [`ClientEnd::poll`] starts the next tick.
    due_at: Option<Duration>,
    /// The seconds up to which its ticks have counted.
    counted_to: f64,
    /// Whether the latest tick had no command, and how many more will have none.
    sits_out: bool,
    ticks_to_sit_out: u16,
    /// The count of commands when the server last had it sit out.
    sat_out_at: u32,
    /// Counts the ticks that have a command, and says whether the latest is still waiting for that.
    serial: u64,
    is_asking: bool,
}

/// What the next command will carry.
#[derive(Default)]
struct Draft {
    facing: Facing,
    ride: Option<Ride>,
    opts_out: bool,
    /// A shot that was fired at a frame, which fixes the two fields above it.
    trigger: Option<TriggerPull>,
    /// The user's reliable calls, which wait since the server checks a frame against the commands around it.
    own_calls: Vec<Call>,
    /// The frame that the latest of those was made in.
    own_picture: Option<Picture>,
}

/// What the commands so far have said.
#[derive(Default)]
struct Sent {
    commands: u32,
    baseline: Baseline,
    drawn: Drawn,
    facing: Facing,
    /// The wrapping counts of the newest snapshot that they have acknowledged.
    respawns: Option<u8>,
    resupplies: u8,
}

impl<G: Game> fmt::Debug for ClientEnd<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("ClientEnd")
            .field("player", &self.player)
            .field("ending", &self.ending)
            .finish_non_exhaustive()
    }
}

impl<G: Game> ClientEnd<G> {
    /// A client of a server that has the same `rulebook`. If that has another, the client [ends](Self::ending).
    pub fn new(rulebook: &Rulebook) -> Result<Self, RulebookError> {
        let mut rulebook = rulebook.for_end()?;
        // Whatever the server checks, a client does not see itself.
        Arc::make_mut(&mut rulebook).checks.self_hit = true;
        Ok(Self {
            offer: Offer::of(&rulebook),
            channel: Channel::default(),
            player: None,
            ending: None,
            events: VecDeque::new(),
            snapshots: Assembly::default(),
            headers: Assembly::default(),
            screen: Screen::new(&rulebook)?,
            gun: Gun::new(&rulebook, 0),
            projectiles: OthersProjectiles::default(),
            sightings: Sightings::default(),
            pace: Pace::default(),
            draft: Draft::default(),
            sent: Sent::default(),
            rulebook,
        })
    }

    /// Gives the next event, and starts the ticks that are due by `now`. Call it in every frame, until it gives `None`.
    pub fn poll(&mut self, now: Duration) -> Result<Option<Event>, EndError> {
        if std::mem::take(&mut self.pace.is_asking) {
            return Err(EndError::Unanswered("command"));
        }
        self.pass_time(now);
        loop {
            if let Some(event) = self.poll_event() {
                return Ok(Some(event));
            }
            let due_at = self.pace.due_at.filter(|&due_at| now.saturating_sub(due_at) <= MAX_CATCH_UP).unwrap_or(now);
            if now < due_at {
                return Ok(None);
            }
            self.pace.due_at = Some(due_at + Duration::from_secs_f64(self.rulebook.tick_seconds()));
            if let Some(due) = self.start_tick(due_at) {
                return Ok(Some(Event::Command(due)));
            }
        }
    }

    /// Gives the next event, and starts no tick. It is for a loop that [starts its own](Self::start_tick).
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Starts a tick, for a loop that has fixed ticks of its own at the rulebook's rate. Returns `None` if this tick has
    /// no command, as when the client is ahead of the server. Predict no movement in such a tick.
    pub fn start_tick(&mut self, now: Duration) -> Option<CommandDue> {
        self.pass_time(now);
        self.pace.ticked_at = now;
        self.pace.sits_out = self.must_sit_out(now);
        if let (false, Some(_), Some(arriving)) = (self.pace.sits_out, self.player, self.one_trip_before(now)) {
            self.screen.playback.advance(self.rulebook.tick_seconds(), arriving);
        }
        self.show_sightings();
        self.pace.is_asking = !self.pace.sits_out && self.ending.is_none() && self.screen.playback.view().is_some();
        if !self.pace.is_asking {
            self.flush();
            return None;
        }
        self.pace.serial += 1;
        Some(CommandDue { number: self.sent.commands, serial: self.pace.serial })
    }

    /// Moves the view on to a frame that is drawn `now`, and returns what to draw. There is nothing until enough
    /// snapshots have come. A frame runs ahead of the last tick and stops at the next, so smoothness adds no delay.
    pub fn frame(&mut self, now: Duration) -> Option<Frame<'_, G>> {
        self.pass_time(now);
        // The command that is due names its own tick's view, which the next command must be a whole tick beyond.
        if !self.pace.is_asking {
            self.screen.playback.frame(now.saturating_sub(self.pace.ticked_at).as_secs_f64());
        }
        self.show_sightings();
        self.screen.frame()
    }

    fn show_sightings(&mut self) {
        let Some(view) = self.screen.playback.view() else { return };
        self.events
            .extend(self.sightings.take_due(&self.rulebook, self.rulebook.time_of_view(view)).map(Event::Sighted));
    }

    fn must_sit_out(&mut self, now: Duration) -> bool {
        let pace = &mut self.pace;
        let tick = self.rulebook.tick_seconds();
        if now.as_secs_f64() < pace.counted_to - MAX_EARLY_TICKS * tick {
            return true;
        }
        pace.counted_to = pace.counted_to.max(now.as_secs_f64()) + tick;
        // Until the server has run a later command, it cannot have noticed the last ticks that were sat out.
        if let Some(newest) = self.screen.playback.newest()
            && newest.ahead_by > 0
            && newest.commands_run > pace.sat_out_at
        {
            pace.ticks_to_sit_out = newest.ahead_by;
            pace.sat_out_at = self.sent.commands;
        }
        let sits_out = pace.ticks_to_sit_out > 0;
        pace.ticks_to_sit_out = pace.ticks_to_sit_out.saturating_sub(1);
        sits_out
    }

    fn pass_time(&mut self, now: Duration) {
        self.pace.now = self.pace.now.max(now);
        let heard_at = self.channel.last_heard().unwrap_or(*self.pace.started_at.get_or_insert(now));
        if self.channel.has_overflowed() {
            self.end(Ending::Closed);
        } else if now.saturating_sub(heard_at).as_secs_f64() > self.rulebook.timeout {
            self.end(Ending::TimedOut);
        }
    }

    /// The server's time of a snapshot that would arrive at `now`.
    fn one_trip_before(&self, now: Duration) -> Option<ServerTime> {
        let clock = self.channel.clock();
        Some(ServerTime(clock.peer_time(now)? - clock.single_trip_time()?.as_secs_f64()))
    }

    fn flush(&mut self) {
        if self.ending.is_none() {
            self.channel.flush(self.pace.now, |datagram| self.events.push_back(Event::Datagram(datagram.to_vec())));
        }
    }

    fn end(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
    }
}
