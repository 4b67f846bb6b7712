//! A player's commands against the server's clock.

use hitreg::ServerTime;

/// Seconds of late movement that are still run. Older movement is dropped.
const MAX_BACKLOG: f64 = 0.5;

/// The earliest server time that a client can have heard of when it made its latest command.
///
/// Each command adds a tick, and an acknowledgement proves that it is at least that snapshot's time. So a late
/// arrival does not move it, and a client that pauses cannot save the time up for a dash or a burst of fire.
pub(super) struct CommandClock {
    tick_seconds: f64,
    heard: f64,
    /// The least by which `heard` has been seen to trail the server: the link's best round trip.
    least_lag: f64,
}

impl CommandClock {
    pub(super) fn new(now: ServerTime, tick_seconds: f64) -> Self {
        Self { tick_seconds, heard: now.0, least_lag: f64::INFINITY }
    }

    /// Counts a command. `acknowledged` is the time of the newest snapshot that it acknowledges.
    pub(super) fn advance(&mut self, acknowledged: Option<ServerTime>, now: ServerTime) {
        self.heard += self.tick_seconds;
        if let Some(acknowledged) = acknowledged {
            self.heard = self.heard.max(acknowledged.0.min(now.0));
            self.least_lag = self.least_lag.min((now.0 - acknowledged.0).max(0.0));
        }
    }

    /// Whether another command can honestly have arrived by now, give or take a tick and a half.
    pub(super) fn has_time(&self, now: ServerTime, ping: f64) -> bool {
        self.heard <= now.0 - self.least_lag.min(ping) + 0.5 * self.tick_seconds
    }

    /// Whether the latest command is too late for its movement to be run.
    pub(super) fn is_stale(&self, now: ServerTime, ping: f64) -> bool {
        // The ping allows for a link that has become slower, but the client can inflate it.
        now.0 - self.heard > ping.clamp(self.least_lag, self.least_lag + MAX_BACKLOG) + MAX_BACKLOG
    }

    /// When the latest command was made.
    pub(super) fn made_at(&self, now: ServerTime, ping: f64) -> ServerTime {
        ServerTime((self.heard + ping / 2.0).min(now.0))
    }
}
