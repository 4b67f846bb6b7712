//! What an operator sees of a server.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

/// A server's figures since they were [last taken](crate::Server::take_status). It displays as one line.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// How many are connected now.
    pub players: usize,
    /// Ticks that were run.
    pub ticks: u64,
    /// Ticks that were [skipped](crate::Server::catch_up).
    pub skipped_ticks: u64,
    /// Ticks that began over 2 ms after they were due, while anyone was connected.
    pub late_ticks: u64,
    /// How long those that were run took, if they are [timed](crate::Server::time_ticks).
    pub tick_ms: Option<Timing>,
    /// The players' round trips now, if any has been measured.
    pub ping_ms: Option<Timing>,
    /// Trigger pulls, whatever came of them.
    pub shots: u64,
    /// Shots that hit someone.
    pub hits: u64,
    /// Refused shots and calls, by their [reason's code](hitreg::referee::Foul::code).
    pub refused: BTreeMap<&'static str, u64>,
}

/// The middle, the mean and the greatest of some measurements.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// For an even count, the greater of the two in the middle.
    pub median: f64,
    /// The mean.
    pub mean: f64,
    /// The greatest.
    pub worst: f64,
}

/// How often each whole number of microseconds was measured. So it stays small if nobody ever takes the status.
#[derive(Default)]
pub(super) struct Timings(BTreeMap<u64, u64>);

impl Timings {
    pub(super) fn add(&mut self, duration: Duration) {
        *self.0.entry(duration.as_micros() as u64).or_default() += 1;
    }

    pub(super) fn summary_ms(&self) -> Option<Timing> {
        let count = self.0.values().sum::<u64>();
        let half = count / 2;
        let mut counted = 0;
        let (&median, _) = self.0.iter().find(|&(_, count)| {
            counted += count;
            counted > half
        })?;
        let (&worst, _) = self.0.last_key_value()?;
        let mean = self.0.iter().map(|(micros, times)| micros * times).sum::<u64>() / count;
        Some(Timing { median: median as f64 / 1000.0, mean: mean as f64 / 1000.0, worst: worst as f64 / 1000.0 })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} players; {} ticks", self.players, self.ticks)?;
        if let Some(Timing { median, worst, .. }) = self.tick_ms {
            write!(formatter, " of {median:.2} ms, worst {worst:.2}")?;
        }
        if self.late_ticks > 0 {
            write!(formatter, ", {} late", self.late_ticks)?;
        }
        if self.skipped_ticks > 0 {
            write!(formatter, ", and {} skipped", self.skipped_ticks)?;
        }
        if let Some(Timing { median, worst, .. }) = self.ping_ms {
            write!(formatter, "; ping {median:.0} ms, worst {worst:.0}")?;
        }
        write!(formatter, "; {} shots, {} hits", self.shots, self.hits)?;
        self.refused.iter().try_for_each(|(reason, count)| write!(formatter, ", {count} refused as {reason}"))
    }
}
