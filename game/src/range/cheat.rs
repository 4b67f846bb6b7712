//! The ways in which one client of the range can cheat.

use serde::Serialize;

/// A way to cheat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Cheat {
    /// Run a fast clock, and claim to have stopped further on
    SpeedHack,
}

/// What came of a [`Cheat`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheatScore {
    /// Forged shots, or for a speed hack, ticks with a forged command.
    pub attempts: u64,
    /// Forged shots that did damage, or for a speed hack, slacks gained beyond the first.
    pub succeeded: u64,
    /// The most that a speed hack got ahead of an honest runner.
    pub gained_cm: f32,
}
