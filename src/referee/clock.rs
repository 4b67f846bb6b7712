//! A client's commands against the server's clock: which are early, and how old each is.

use std::collections::VecDeque;

use super::recent;
use super::rulebook::Rulebook;
use crate::limits::MAX_WINDOW_TICKS;
use crate::time::{ServerTime, Tick};

/// Seconds of late commands whose movement may still be run.
const MAX_BACKLOG: f64 = 0.5;
/// The share of real time by which the steady round trip may grow. It falls at once.
const STEADY_GROWTH: f64 = 0.1;
/// Seconds for which a snapshot can still be acknowledged after a newer one was.
const MAX_REORDERING: f64 = 1.0;

/// This clock's times are real seconds: the server's, plus what the server has lost to pauses.
#[derive(Clone, Debug)]
pub(super) struct CommandClock {
    tick_seconds: f64,
    /// The oldest that a command may be. The timeline's window ends at its newest frame, a tick ago.
    max_age: f64,
    lost: f64,
    /// Oldest first.
    sent: VecDeque<Sent>,
    /// The earliest time that the client can have heard of when it made its latest command.
    ///
    /// Each command adds a tick, and an acknowledgement proves that it is at least that snapshot's time. So a late
    /// arrival does not move it, and a client that pauses cannot save the time up.
    heard: f64,
    /// When the latest command was run.
    ran_at: f64,
    lag: Option<Lag>,
    /// As the transport measures it.
    pub(super) ping: Option<f64>,
    shots: Backlog,
    /// The command and the `wait` of the last shot that was admitted.
    last_shot: (u32, f64),
    movement: Backlog,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sent {
    pub(super) tick: Tick,
    pub(super) time: ServerTime,
    real_time: f64,
}

/// The time from sending a snapshot to running the command that acknowledges it.
#[derive(Clone, Copy, Debug)]
struct Lag {
    least: f64,
    latest: f64,
    /// The link's round trip. It follows a change of route, but not a stall.
    steady: f64,
}

/// How old a command was when it was run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Age {
    pub(super) is_in_window: bool,
    /// Whether the command is in the window if the link's steady round trip does not count.
    pub(super) is_timely: bool,
    pub(super) is_too_late_to_move: bool,
}

/// Admits little more than `limit` seconds' worth of anything in one burst.
///
/// Otherwise a client could pose as a distant one, store seconds of commands, and spend them at once.
#[derive(Clone, Debug)]
struct Backlog {
    limit: f64,
    spent_until: f64,
}

impl Backlog {
    /// A burst may be longer by this much, for jitter.
    const SLACK: f64 = 0.1;
    /// What each second costs, so that a full allowance comes back.
    const COST: f64 = 0.95;

    fn new(limit: f64) -> Self {
        Self { limit, spent_until: f64::NEG_INFINITY }
    }

    /// `seconds` are the least that lie between this and the last that was admitted.
    fn admit(&mut self, seconds: f64, now: f64) -> bool {
        let due = self.spent_until + seconds * Self::COST;
        if due <= now {
            self.spent_until = due.max(now - self.limit - Self::SLACK);
        }
        due <= now
    }
}

impl CommandClock {
    pub(super) fn new(rulebook: &Rulebook, now: ServerTime) -> Self {
        let tick_seconds = rulebook.tick_seconds();
        Self {
            tick_seconds,
            max_age: rulebook.window_seconds() + tick_seconds * 1.001,
            lost: 0.0,
            sent: VecDeque::new(),
            heard: now.0,
            ran_at: now.0,
            lag: None,
            ping: None,
            shots: Backlog::new(rulebook.window_seconds()),
            last_shot: (0, 0.0),
            movement: Backlog::new(MAX_BACKLOG),
        }
    }

    pub(super) fn note_sent(&mut self, tick: Tick, time: ServerTime) {
        if self.sent.back().is_some_and(|last| last.tick >= tick) {
            return;
        }
        if self.sent.len() == MAX_WINDOW_TICKS as usize {
            self.sent.pop_front();
        }
        self.sent.push_back(Sent { tick, time, real_time: self.real(time) });
    }

    pub(super) fn note_pause(&mut self, seconds: f64) {
        self.lost += seconds;
    }

    /// `None` if that snapshot was never sent, or is long past.
    pub(super) fn find(&self, tick: Tick) -> Option<Sent> {
        recent::find(&self.sent, tick, |sent| sent.tick).ok().map(|index| self.sent[index])
    }

    /// Whether another command can honestly have arrived by now, give or take a tick and a half.
    pub(super) fn is_due(&self, now: ServerTime) -> bool {
        let ping = self.ping.unwrap_or(0.0);
        let round_trip = self.lag.map_or(ping, |lag| lag.least.min(ping));
        self.heard <= self.real(now) - round_trip + 0.5 * self.tick_seconds
    }

    /// Counts a command, which acknowledges no snapshot later than `newest`.
    pub(super) fn advance(&mut self, newest: Option<Sent>, now: ServerTime) -> Age {
        let now = self.real(now);
        self.heard += self.tick_seconds;
        if let Some(newest) = newest {
            self.acknowledge(newest, now);
        }
        if let Some(lag) = &mut self.lag {
            let growth = (now - self.ran_at).clamp(0.0, self.tick_seconds) * STEADY_GROWTH;
            lag.steady = (lag.steady + growth).min(lag.latest);
        }
        self.ran_at = now;

        let age = now - self.heard;
        let lateness = age - self.steady_lag();
        let is_in_window = age <= self.max_age;
        Age {
            is_in_window,
            is_timely: is_in_window || lateness <= self.shots.limit,
            is_too_late_to_move: lateness > MAX_BACKLOG || !self.movement.admit(self.tick_seconds, now),
        }
    }

    /// Whether the shot of the latest `command` has waited in real time as it has in commands, give or take a window.
    /// `wait` is the most that its weapon can need.
    pub(super) fn admit_shot(&mut self, command: u32, wait: f64) -> bool {
        let (last, last_wait) = self.last_shot;
        let seconds = (f64::from(command.saturating_sub(last)) * self.tick_seconds).min(wait.max(last_wait));
        let is_admitted = self.shots.admit(seconds, self.ran_at);
        if is_admitted {
            self.last_shot = (command, wait);
        }
        is_admitted
    }

    fn acknowledge(&mut self, newest: Sent, now: f64) {
        self.heard = self.heard.max(newest.real_time.min(now));
        let latest = (now - newest.real_time).max(0.0);
        let lag = self.lag.get_or_insert(Lag { least: latest, latest, steady: latest });
        lag.least = lag.least.min(latest);
        lag.latest = latest;
        while self.sent.front().is_some_and(|oldest| oldest.time.0 < newest.time.0 - MAX_REORDERING) {
            self.sent.pop_front();
        }
    }

    fn steady_lag(&self) -> f64 {
        self.lag.map_or(0.0, |lag| lag.steady)
    }

    pub(super) fn round_trip(&self) -> f64 {
        self.ping.unwrap_or(self.steady_lag())
    }

    /// Whether its pings or its acknowledgements, which can wait a tick, show a round trip of over `seconds`.
    pub(super) fn is_slower_than(&self, seconds: f64) -> bool {
        self.ping.unwrap_or(0.0).max(self.steady_lag() - self.tick_seconds) > seconds
    }

    /// When the latest command was made, by the server's clock. That is at most a window ago, or a client that
    /// acknowledges late could go on trading long after its death.
    pub(super) fn made_at(&self) -> ServerTime {
        ServerTime((self.heard + self.round_trip() / 2.0).min(self.ran_at).max(self.ran_at - self.max_age) - self.lost)
    }

    /// Whether a command that was run at `ran_at` has left the window since.
    pub(super) fn has_aged(&self, ran_at: f64, now: ServerTime) -> bool {
        self.real(now) - ran_at > self.max_age
    }

    pub(super) fn real(&self, time: ServerTime) -> f64 {
        time.0 + self.lost
    }
}
