//! The rules, in the referee's terms.

use hitreg::referee::{Drawn, Method, Rulebook};

use super::{RewindBy, Rules};
use crate::protocol::ReportedTime;

/// Centimetres by which a point of a score request may be off, since it is rounded to whole ones.
const CLAIM_ROUNDING: f32 = 2.0;

impl Rules {
    pub(crate) fn rulebook(&self) -> Rulebook {
        let weapons = self.weapons.iter().map(|weapon| weapon.for_referee(self.tick_rate, self.snapshot_seconds()));
        // The nearest tick can be half a tick further back than what was drawn.
        let rounded_by = if self.rewind_by == RewindBy::Tick { self.tick_seconds() / 2.0 } else { 0.0 };
        let delay = *self.interpolation_delay.start()..=self.max_delay() + rounded_by;
        let mut rulebook = Rulebook::new(self.tick_rate.into(), delay, weapons);
        rulebook.history = self.history;
        rulebook.rounding = CLAIM_ROUNDING;
        rulebook.method = match self.rewind_by {
            RewindBy::None => Method::Present,
            _ if self.opt_out => Method::OptedOut,
            RewindBy::Snapshots => Method::View,
            RewindBy::Timestamp | RewindBy::Tick | RewindBy::SingleTrip => Method::Time,
            RewindBy::Ping => Method::Ping,
        };
        rulebook.correct_opted_out = self.correct_opted_out;
        rulebook.max_ping = self.max_ping;
        rulebook.checks = self.checks.for_referee();
        rulebook
    }

    /// What a client sent, in the referee's terms.
    pub(crate) fn drawn(&self, reported: ReportedTime) -> Drawn {
        match reported {
            ReportedTime::View(view) => Drawn::View(view),
            ReportedTime::Tick(tick) if self.rewind_by == RewindBy::Tick => Drawn::Time(self.time_of(tick)),
            ReportedTime::Time(time) if self.rewind_by != RewindBy::Tick => Drawn::Time(time),
            ReportedTime::Delay { millis } => Drawn::Delay(f64::from(millis) / 1000.0),
            ReportedTime::OptedOut { millis } => Drawn::OptedOut(f64::from(millis) / 1000.0),
            ReportedTime::None | ReportedTime::Tick(_) | ReportedTime::Time(_) => Drawn::Nothing,
        }
    }
}
