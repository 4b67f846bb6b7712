//! Measured round trips, played back as the delays of a link.

use std::sync::Arc;
use std::time::Duration;

/// When a datagram is sent, and how long it takes unless it is lost. In order of time.
type Schedule = Arc<[(Duration, Option<Duration>)]>;

/// Round trips measured on a real link, for [`Link::replaying`](crate::Link::replaying).
///
/// Each holds until the next, so a lost ping is an outage for as long as the interval between pings.
#[derive(Clone, Debug, PartialEq)]
pub struct RoundTrips {
    up: Schedule,
    down: Schedule,
    period: Duration,
}

/// One direction of a link that replays.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Replay {
    schedule: Schedule,
    period: Duration,
    offset: Duration,
}

impl RoundTrips {
    /// Takes the time at which each ping was sent, and its round trip unless it was lost.
    /// `None` if no ping was answered.
    pub fn new(pings: impl IntoIterator<Item = (Duration, Option<Duration>)>) -> Option<Self> {
        let mut up: Vec<_> = pings.into_iter().map(|(sent, trip)| (sent, trip.map(|trip| trip / 2))).collect();
        up.sort();
        up.iter().find_map(|&(_, trip)| trip)?;
        let first = up[0].0;
        let span = up[up.len() - 1].0 - up[0].0;
        let period = span.saturating_add(span.div_f64((up.len() - 1).max(1) as f64)).max(Duration::from_millis(1));
        up.iter_mut().for_each(|(sent, _)| *sent -= first);
        // The reply leaves when the ping arrives, so that the two halves add up to what was measured.
        let turned =
            |&(sent, trip): &(Duration, Option<Duration>)| (sent.saturating_add(trip.unwrap_or_default()), trip);
        let mut down: Vec<_> = up.iter().map(turned).collect();
        down.sort();
        Some(Self { up: up.into(), down: down.into(), period })
    }

    /// The time after which they repeat.
    pub fn period(&self) -> Duration {
        self.period
    }

    /// The round trip of a ping that is sent `time` into them, unless it is lost.
    pub fn at(&self, time: Duration) -> Option<Duration> {
        self.each_way(Duration::ZERO)[0].delay_at(time).map(|half| half * 2)
    }

    pub(super) fn each_way(&self, offset: Duration) -> [Replay; 2] {
        [&self.up, &self.down].map(|schedule| Replay { schedule: Arc::clone(schedule), period: self.period, offset })
    }
}

impl Replay {
    pub(super) fn delay_at(&self, now: Duration) -> Option<Duration> {
        let nanos = now.saturating_add(self.offset).as_nanos() % self.period.as_nanos();
        let later = self.schedule.partition_point(|(sent, _)| sent.as_nanos() <= nanos);
        self.schedule[later.saturating_sub(1)].1
    }
}
