//! An estimate of the peer's clock that a late packet cannot skew.

use std::collections::VecDeque;
use std::time::Duration;

/// At ten samples a second, the estimate follows a change of route in about a second.
const SAMPLES: usize = 21;
/// Longer round trips count as equal when they are sorted.
const LONGEST: Duration = Duration::from_secs(1 << 24);

/// An estimate of the peer's clock and of the round trip, from the last 21 exchanges.
///
/// The round trip is their median. The clock comes from their faster half, since a slow exchange
/// was probably slow in one direction only.
///
/// Each [`Connection`](crate::Connection) keeps one. With messages of your own, start from the default and add samples.
#[derive(Clone, Debug, Default)]
pub struct ClockSync {
    samples: VecDeque<Sample>,
    estimate: Option<Sample>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    round_trip: Duration,
    /// With the time that the peer says it held the ping.
    elapsed: Duration,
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
        }
        self.samples.push_back(Sample { round_trip, elapsed, offset });

        let count = self.samples.len();
        let middle = (count - 1) / 2;
        // Each key ends in its sample's index, so that the older of two equal ones comes first.
        let halved = |time: fn(&Sample) -> Duration| {
            let mut keys = [0; SAMPLES];
            for (index, (key, sample)) in keys.iter_mut().zip(&self.samples).enumerate() {
                *key = (time(sample).min(LONGEST).as_nanos() as u64) << u8::BITS | index as u64;
            }
            keys[..count].select_nth_unstable(middle);
            keys.map(|key| usize::from(key as u8))
        };
        let elapsed = self.samples[halved(|sample| sample.elapsed)[middle]].elapsed;
        let by_round_trip = halved(|sample| sample.round_trip);
        let round_trip = self.samples[by_round_trip[middle]].round_trip;
        let mut offsets = by_round_trip.map(|index| self.samples[index].offset);
        let offset = *offsets[..=middle].select_nth_unstable_by(middle / 2, f64::total_cmp).1;
        self.estimate = Some(Sample { round_trip, elapsed, offset });
    }

    /// Seconds on the peer's clock when ours reads `now`. On a client, this is the server's time.
    #[doc(alias = "GetServerTime")]
    pub fn peer_time(&self, now: Duration) -> Option<f64> {
        self.estimate.map(|estimate| now.as_secs_f64() + estimate.offset)
    }

    /// The ping, less the time for which the peer says that it held each one.
    pub fn round_trip_time(&self) -> Option<Duration> {
        self.estimate.map(|estimate| estimate.round_trip)
    }

    /// The ping by our own clock alone. A server should use this, since a client can lie about how long it held one.
    pub fn full_round_trip_time(&self) -> Option<Duration> {
        self.estimate.map(|estimate| estimate.elapsed)
    }

    /// Half the ping.
    #[doc(alias = "SingleTripTime")]
    pub fn single_trip_time(&self) -> Option<Duration> {
        self.round_trip_time().map(|round_trip| round_trip / 2)
    }
}
