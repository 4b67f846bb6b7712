//! What a simulated link does to datagrams.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::replay::{Replay, RoundTrips};

/// What one direction of a link does to each datagram. The default does nothing. Chances run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The time that it takes.
    pub latency: Duration,
    /// The most that it takes more or less, uniformly. This reorders datagrams that are sent close together.
    pub jitter: Duration,
    /// The chance that it is lost.
    pub loss: f64,
    /// How many are lost in a row, on average. The share that is lost stays `loss`. Up to 1, losses are independent.
    pub burst: f64,
    /// The chance that it arrives twice.
    pub duplication: f64,
    /// The chance that it is held back for up to 50 ms more, so that others overtake it.
    pub reordering: f64,
    pub(super) replay: Option<Replay>,
}

/// A simulated link between a client and a server. The default is perfect and instant.
///
/// ```
/// use std::time::Duration;
/// use hitreg_net::{Link, Transport, VirtualClock};
///
/// let (clock, seed) = (VirtualClock::default(), 1);
/// let (mut client, mut server, _control) = Link::with_ping_ms(100.0).jitter_ms(10.0).connect(&clock, seed);
/// client.send(b"hello");
/// assert_eq!(server.receive(), None);
/// clock.advance_to(Duration::from_millis(60));
/// assert_eq!(server.receive().unwrap(), b"hello");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Link {
    /// From the client to the server.
    pub up: Conditions,
    /// From the server to the client.
    pub down: Conditions,
}

impl Link {
    /// A steady link with a round trip of this many milliseconds.
    pub fn with_ping_ms(ping: f64) -> Self {
        Self::default().each_way(|way| way.latency = millis(ping / 2.0))
    }

    /// A link that replays measured round trips in a loop, starting `offset` into them. Each way takes half.
    pub fn replaying(round_trips: &RoundTrips, offset: Duration) -> Self {
        let [up, down] =
            round_trips.each_way(offset).map(|replay| Conditions { replay: Some(replay), ..Conditions::default() });
        Self { up, down }
    }

    /// Adds up to this many milliseconds, plus or minus, each way.
    pub fn jitter_ms(self, jitter: f64) -> Self {
        self.each_way(|way| way.jitter = millis(jitter))
    }

    /// Loses this many in a hundred datagrams, each way.
    pub fn loss_percent(self, loss: f64) -> Self {
        self.each_way(|way| way.loss = loss / 100.0)
    }

    /// Changes both directions alike.
    pub fn each_way(mut self, change: impl Fn(&mut Conditions)) -> Self {
        change(&mut self.up);
        change(&mut self.down);
        self
    }
}

/// Less than none is none, and more than can be counted is for ever.
fn millis(millis: f64) -> Duration {
    Duration::try_from_secs_f64(millis.max(0.0) / 1000.0).unwrap_or(Duration::MAX)
}

/// Decides the fate of each datagram in one direction.
#[derive(Debug)]
pub(super) struct Dice {
    rng: Pcg64Mcg,
    lost_last: bool,
}

impl Dice {
    const HELD_BACK: Duration = Duration::from_millis(50);

    pub(super) fn new(seed: u64) -> Self {
        Self { rng: Pcg64Mcg::seed_from_u64(seed), lost_last: false }
    }

    /// How long each copy of a datagram takes that is sent `now`.
    pub(super) fn delays(&mut self, conditions: &Conditions, now: Duration) -> [Option<Duration>; 2] {
        let replayed = conditions.replay.as_ref().map_or(Some(Duration::ZERO), |replay| replay.delay_at(now));
        let Some(replayed) = replayed else { return [None, None] };
        if self.loses(conditions) {
            return [None, None];
        }
        let delays =
            [Some(self.delay(conditions)), self.happens(conditions.duplication).then(|| self.delay(conditions))];
        delays.map(|delay| Some(delay?.saturating_add(replayed)))
    }

    /// Bursts follow Gilbert's two-state model.
    fn loses(&mut self, &Conditions { loss, burst, .. }: &Conditions) -> bool {
        self.lost_last = self.happens(match self.lost_last {
            _ if burst * (1.0 - loss) <= 1.0 => loss,
            true => 1.0 - 1.0 / burst,
            false => loss / (burst * (1.0 - loss)),
        });
        self.lost_last
    }

    fn delay(&mut self, conditions: &Conditions) -> Duration {
        let jitter = conditions.jitter.as_secs_f64() * self.rng.random_range(-1.0..=1.0);
        let held = if self.happens(conditions.reordering) {
            Self::HELD_BACK.as_secs_f64() * self.rng.random::<f64>()
        } else {
            0.0
        };
        millis((conditions.latency.as_secs_f64() + jitter + held) * 1000.0)
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.rng.random::<f64>() < chance
    }
}
