//! The times of Godot's frames and physics ticks.

use std::time::{Duration, Instant};

/// Godot runs its ticks in bunches at the start of a frame. This gives each the time at which it was due.
pub(crate) struct Clock {
    started: Instant,
    tick: Duration,
    ticked_at: Duration,
    drawn_at: Duration,
}

impl Clock {
    pub(crate) fn new(tick_rate: f64) -> Self {
        let tick = Duration::from_secs_f64(1.0 / tick_rate);
        Self { started: Instant::now(), tick, ticked_at: Duration::ZERO, drawn_at: Duration::ZERO }
    }

    pub(crate) fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn next_tick(&mut self) -> Duration {
        // Godot runs a tick up to half a tick late, to even out its frames.
        let earliest = self.drawn_at.saturating_sub(self.tick / 2);
        self.ticked_at = (self.ticked_at + self.tick).clamp(earliest, self.now());
        self.ticked_at
    }

    pub(crate) fn next_frame(&mut self) -> Duration {
        self.drawn_at = self.now();
        self.drawn_at
    }

    pub(crate) fn tick(&self) -> Duration {
        self.tick
    }
}
