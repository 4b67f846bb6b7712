//! When a simulated screen draws.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The frame rates that can be simulated.
pub(crate) const FRAME_RATES: std::ops::RangeInclusive<f64> = 1.0..=1000.0;

/// Frames at a mean rate, each up to 20% longer or shorter at random.
pub(crate) struct FrameTimes {
    seconds: f64,
    dice: Pcg64Mcg,
    next_at: Duration,
}

impl FrameTimes {
    pub(crate) fn new(fps: f64, seed: u64, now: Duration) -> Self {
        Self { seconds: 1.0 / fps, dice: Pcg64Mcg::seed_from_u64(seed), next_at: now }
    }

    /// The time of the next frame, if that is before `now`.
    pub(crate) fn poll(&mut self, now: Duration) -> Option<Duration> {
        let at = Some(self.next_at).filter(|&at| at < now)?;
        self.next_at += Duration::from_secs_f64(self.seconds * self.dice.random_range(0.8..1.2));
        Some(at)
    }
}
