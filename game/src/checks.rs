//! Switches for the server's checks.

/// Which of the server's checks are on. Turn one off only to see what it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// Commands, stops and distance are budgeted against the server's clock.
    pub speed: bool,
}

impl Default for Checks {
    fn default() -> Self {
        Self { speed: true }
    }
}
