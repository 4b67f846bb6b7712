//! Which datagrams are sent, and which are dropped rather than queued.

use std::time::{Duration, Instant};

/// About twice what snapshots of 256 players take.
const MAX_BYTES_A_SECOND: f64 = 384.0 * 1024.0;
/// How much of that rate may be spent at once.
const BURST: Duration = Duration::from_millis(125);
/// A link on which nothing is acknowledged for this long is taken to be down.
const DOWN_AFTER: Duration = Duration::from_secs(1);
/// Between datagrams on a link that is down. The first that gets through is acknowledged, and ends that.
const PROBE_INTERVAL: Duration = Duration::from_millis(50);

/// Allows a fixed rate whatever the loss, and only a trickle while nothing at all gets through.
pub(super) struct Throttle {
    /// When all that has been sent would have left, at the greatest rate.
    busy_until: Instant,
    last_sent: Instant,
    acknowledgements: u64,
    /// When the first datagram since the last acknowledgement was sent.
    unanswered_since: Option<Instant>,
}

impl Throttle {
    pub(super) fn new(now: Instant) -> Self {
        Self { busy_until: now, last_sent: now, acknowledgements: 0, unanswered_since: None }
    }

    /// Whether to send a datagram of `bytes`. `acknowledgements` counts those that the peer has ever sent.
    pub(super) fn admit(&mut self, bytes: usize, acknowledgements: u64, now: Instant) -> bool {
        if acknowledgements != self.acknowledgements {
            self.acknowledgements = acknowledgements;
            self.unanswered_since = None;
        }
        let is_down = now > *self.unanswered_since.get_or_insert(now) + DOWN_AFTER;
        if self.busy_until > now + BURST || (is_down && now < self.last_sent + PROBE_INTERVAL) {
            return false;
        }
        self.busy_until = self.busy_until.max(now) + Duration::from_secs_f64(bytes as f64 / MAX_BYTES_A_SECOND);
        self.last_sent = now;
        true
    }
}
