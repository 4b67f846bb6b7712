//! Choosing the moment in which a player's shots are judged, and telling when they were fired.

use std::time::Duration;

use hitreg::{HitTime, ServerTime, Tick};

use super::caller::Caller;
use crate::protocol::{Reason, Sight};
use crate::rules::{RewindBy, Rules};

/// The earliest server time that a client can have heard of when it made its latest command.
///
/// It follows from acknowledgements and the count of commands, so a late arrival does not move it.
#[derive(Default)]
pub(super) struct CommandClock(ServerTime);

impl CommandClock {
    /// Slow enough that acknowledgements keep setting it, even for a client whose clock runs fast.
    const RATE: f64 = 0.99;

    pub(super) fn advance(&mut self, rules: &Rules, acknowledged: Option<Tick>, now: ServerTime) {
        let heard = acknowledged.map_or(0.0, |tick| rules.time_of(tick).0);
        self.0 = ServerTime((self.0.0 + rules.tick_seconds() * Self::RATE).max(heard).min(now.0));
    }
}

impl Caller<'_> {
    /// The moment in which the server's method judges what this player does.
    pub(super) fn hit_time(&self, sight: Sight) -> Result<HitTime, Reason> {
        let rules = &self.game.rules;
        let delay = |millis: u16| (f64::from(millis) / 1000.0).min(rules.interpolation_delay);
        match (rules.rewind_by, sight) {
            _ if !self.is_rewound() => Ok(HitTime::Present),
            (_, Sight::OptedOut { millis }) if rules.correct_opted_out => Ok(self.game.ago(delay(millis))),
            (_, Sight::OptedOut { .. }) => Ok(HitTime::Present),
            _ if rules.opt_out => Err(Reason::WrongTime),
            (RewindBy::Snapshots, Sight::View(view)) => Ok(view.into()),
            (RewindBy::Timestamp | RewindBy::SingleTrip, Sight::Time(time)) => Ok(time.into()),
            (RewindBy::Tick, Sight::Tick(tick)) => Ok(tick.into()),
            (RewindBy::Ping, Sight::Delay { millis }) => Ok(self.game.ago(self.ping() + delay(millis))),
            _ => Err(Reason::WrongTime),
        }
    }

    /// False if nothing at all is corrected for this player.
    pub(super) fn is_rewound(&self) -> bool {
        let rules = &self.game.rules;
        rules.rewind_by != RewindBy::None && rules.max_ping.is_none_or(|max_ping| self.ping() <= max_ping)
    }

    /// When the command that is being run was made.
    pub(super) fn commanded_at(&self) -> ServerTime {
        ServerTime((self.player.clock.0.0 + self.ping() / 2.0).min(self.game.now().0))
    }

    fn ping(&self) -> f64 {
        self.player.connection.clock().round_trip_time().as_ref().map_or(0.0, Duration::as_secs_f64)
    }
}
