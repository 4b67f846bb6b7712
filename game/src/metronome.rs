//! Ticking in real time.

use std::time::{Duration, Instant};

use hitreg::Tick;

use crate::rules::Rules;

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// Ticks that were missed for longer than this, as in a suspended process, are not caught up.
const MAX_CATCH_UP: Duration = Duration::from_secs(1);

/// Paces a loop at a match's tick rate, by the wall clock.
#[derive(Debug)]
pub struct Metronome {
    rules: Rules,
    started: Instant,
    skipped: Duration,
    next: Tick,
}

impl Metronome {
    /// Its first tick is due at once.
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
                self.skipped += if late > MAX_CATCH_UP { late } else { Duration::ZERO };
                return due + late;
            }
            std::thread::sleep(due.saturating_sub(self.started.elapsed()).min(POLL_INTERVAL));
        }
    }
}
