//! Ticking in real time.

use std::time::{Duration, Instant};

use hitreg::Tick;

use crate::rules::Rules;

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// The most missed time that is ever caught up, however long the match's timeout.
const MAX_CATCH_UP: f64 = 60.0;

/// Paces a loop at a match's tick rate, by the wall clock.
///
/// After a pause it does not wait until the missed ticks have been run, so that a server's clock stays on real time.
/// A pause that outlasts [`Rules::timeout`] has ended the match for its clients, and is not caught up.
#[derive(Debug)]
pub struct Metronome {
    rules: Rules,
    started: Instant,
    skipped: Duration,
    next: Tick,
}

impl Metronome {
    /// The first tick is due at once.
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), started: Instant::now(), skipped: Duration::ZERO, next: Tick(0) }
    }

    /// Sleeps until the next tick is due, and returns the time since it was made. It calls `poll` first, last, and
    /// every 2 ms between, to keep sockets moving.
    pub fn wait(&mut self, mut poll: impl FnMut(Instant)) -> Duration {
        let due = self.rules.clock_at(self.next) + self.skipped;
        self.next = Tick(self.next.0.saturating_add(1));
        loop {
            let now = Instant::now();
            poll(now);
            if let Some(late) = (now - self.started).checked_sub(due) {
                if late.as_secs_f64() > self.rules.timeout.min(MAX_CATCH_UP) {
                    self.skipped += late;
                }
                return due + late;
            }
            std::thread::sleep(due.saturating_sub(self.started.elapsed()).min(POLL_INTERVAL));
        }
    }
}
