//! A server's log on standard error, which neither a flood nor a reader that has stalled can turn against the match.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use hitreg::server::Allowance;
use tracing::callsite::Identifier;
use tracing::{Event, Level, Subscriber};
use tracing_appender::non_blocking::WorkerGuard;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

const COUNT_LEFT_OUT_EVERY: Duration = Duration::from_secs(5);

/// Lines are written by another thread. Dropping it waits up to a second for that.
pub(super) struct Log {
    left_out: Arc<AtomicU64>,
    counted_at: Duration,
    _writer: WorkerGuard,
}

/// Each kind of line has an allowance of its own, so that a flood of one hides no other.
struct RateLimit {
    started: Instant,
    allowances: Mutex<HashMap<Identifier, Allowance>>,
    left_out: Arc<AtomicU64>,
}

impl Log {
    pub(super) fn start() -> Self {
        let (writer, guard) = tracing_appender::non_blocking(std::io::stderr());
        let left_out = Arc::default();
        let limit =
            RateLimit { started: Instant::now(), allowances: Mutex::default(), left_out: Arc::clone(&left_out) };
        tracing_subscriber::fmt().with_writer(writer).with_target(false).finish().with(limit).init();
        Self { left_out, counted_at: Duration::ZERO, _writer: guard }
    }

    /// Now and then, says how many lines were left out.
    pub(super) fn tick(&mut self, now: Duration) {
        if now >= self.counted_at + COUNT_LEFT_OUT_EVERY {
            self.counted_at = now;
            self.count_left_out();
        }
    }

    fn count_left_out(&self) {
        let lines = self.left_out.swap(0, Ordering::Relaxed);
        if lines > 0 {
            tracing::warn!("{lines} lines like those above came too fast, and were left out");
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.count_left_out();
    }
}

impl<S: Subscriber> Layer<S> for RateLimit {
    fn event_enabled(&self, event: &Event, _: Context<S>) -> bool {
        // A full server may join or leave at once. Of warnings, a few tell the story.
        let (burst, a_second) = if *event.metadata().level() == Level::INFO { (256.0, 10.0) } else { (16.0, 1.0) };
        let mut allowances = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        let allowance = allowances.entry(event.metadata().callsite()).or_insert(Allowance::new(burst, a_second));
        let is_allowed = allowance.take(self.started.elapsed().as_secs_f64());
        self.left_out.fetch_add(u64::from(!is_allowed), Ordering::Relaxed);
        is_allowed
    }
}
