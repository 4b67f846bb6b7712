//! An estimate of the peer's clock that a late packet cannot skew.

use std::collections::VecDeque;
use std::sync::OnceLock;
use std::time::Duration;

/// At ten samples a second, the estimate follows a change of route in about a second.
const SAMPLES: usize = 21;

/// An estimate of the peer's clock and of the round trip, from the last 21 exchanges.
///
/// The round trip is their median. The clock comes from their faster half, since a slow exchange
/// was probably slow in one direction only.
///
/// Each [`Connection`](crate::Connection) keeps one. With messages of your own, start from the default and add samples.
#[derive(Clone, Debug, Default)]
pub struct ClockSync {
    /// Oldest first.
    samples: VecDeque<Sample>,
    /// The round trip of each sample, with the time that the peer says it held the ping.
    full_round_trips: VecDeque<Duration>,
    full_round_trip: Option<Duration>,
    /// The estimate is worked out when it is asked for, which a server seldom does.
    estimate: OnceLock<Option<Sample>>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    round_trip: Duration,
    /// The peer's clock minus ours, in seconds.
    offset: f64,
}

impl ClockSync {
    /// Adds an exchange that we `sent` and `received` by our clock. The peer had it from `peer_received`,
    /// by its clock, for as long as `held`.
    pub fn add_sample(&mut self, sent: Duration, peer_received: Duration, held: Duration, received: Duration) {
        let elapsed = received.saturating_sub(sent);
        let round_trip = elapsed.saturating_sub(held);
        let offset = peer_received.as_secs_f64() - sent.as_secs_f64() - round_trip.as_secs_f64() / 2.0;
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
            self.full_round_trips.pop_front();
        }
        self.samples.push_back(Sample { round_trip, offset });
        self.full_round_trips.push_back(elapsed);
        self.estimate.take();

        let mut nanos: Vec<u64> =
            self.full_round_trips.iter().map(|time| u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)).collect();
        let middle = (nanos.len() - 1) / 2;
        self.full_round_trip = Some(Duration::from_nanos(*nanos.select_nth_unstable(middle).1));
    }

    fn estimate(&self) -> Option<Sample> {
        *self.estimate.get_or_init(|| {
            let mut sorted: Vec<Sample> = self.samples.iter().copied().collect();
            let middle = sorted.len().checked_sub(1)? / 2;
            sorted.sort_by_key(|sample| sample.round_trip);
            let round_trip = sorted[middle].round_trip;
            sorted[..=middle].sort_by(|a, b| a.offset.total_cmp(&b.offset));
            Some(Sample { round_trip, offset: sorted[middle / 2].offset })
        })
    }

    /// Seconds on the peer's clock when ours reads `now`. On a client, this is the server's time.
    #[doc(alias = "GetServerTime")]
    pub fn peer_time(&self, now: Duration) -> Option<f64> {
        self.estimate().map(|estimate| now.as_secs_f64() + estimate.offset)
    }

    /// The ping, less the time for which the peer says that it held each one.
    pub fn round_trip_time(&self) -> Option<Duration> {
        self.estimate().map(|estimate| estimate.round_trip)
    }

    /// The ping by our own clock alone. A server should use this, since a client can lie about how long it held one.
    pub fn full_round_trip_time(&self) -> Option<Duration> {
        self.full_round_trip
    }

    /// Half the ping.
    #[doc(alias = "SingleTripTime")]
    pub fn single_trip_time(&self) -> Option<Duration> {
        self.round_trip_time().map(|round_trip| round_trip / 2)
    }
}
