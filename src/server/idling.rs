//! The ticks in which a player has not moved, because no command came or it came too late.

use crate::referee::Rulebook;

/// The ticks that each command makes up for. It is over 1, so that a client which has lost time is soon forgiven.
const CREDIT: f64 = 1.25;

/// A stall holds a player where they are for one window. After that each tick moves them, so that they fall.
#[derive(Default)]
pub(super) struct Idling {
    ticks: f64,
    has_moved: bool,
}

impl Idling {
    pub(super) fn note_movement(&mut self) {
        // The wait for a first command is no stall.
        let has_moved = std::mem::replace(&mut self.has_moved, true);
        self.ticks = if has_moved { (self.ticks - CREDIT).max(-1.0) } else { -1.0 };
    }

    /// Counts a tick whose commands have run, and returns whether the player is due a turn without one.
    pub(super) fn end_tick(&mut self, rulebook: &Rulebook) -> bool {
        let most = rulebook.window_seconds() * rulebook.tick_rate;
        let is_due = self.ticks + 1.0 > most;
        self.ticks = most.min(self.ticks + 1.0);
        is_due
    }
}
