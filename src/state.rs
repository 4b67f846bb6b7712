//! History for a game's own state.

use std::collections::VecDeque;

use crate::history::FramesUsed;
use crate::time::ServerTime;
use crate::timeline::Timeline;

/// The history of a value of your own, such as a shield or invulnerability. It can be a hecs component.
///
/// Only changes are stored, for as long as the timeline keeps frames. Values are never blended: like a client,
/// it shows what the older snapshot of a view held.
#[derive(Clone, Debug)]
pub struct StateHistory<T> {
    /// Oldest first.
    changes: VecDeque<(ServerTime, T)>,
}

impl<T> Default for StateHistory<T> {
    fn default() -> Self {
        Self { changes: VecDeque::new() }
    }
}

impl<T: PartialEq> StateHistory<T> {
    /// Saves `value` for the tick that `timeline` has just recorded. Before its first tick, this does nothing.
    pub fn record(&mut self, timeline: &Timeline, value: T) {
        let Some(((_, oldest), now)) = timeline.recording.ticks().next().zip(timeline.now()) else { return };
        while self.changes.back().is_some_and(|&(time, _)| time >= now) {
            self.changes.pop_back();
        }
        if self.changes.back().is_none_or(|(_, last)| *last != value) {
            self.changes.push_back((now, value));
        }
        while self.changes.get(1).is_some_and(|&(next, _)| next <= oldest) {
            self.changes.pop_front();
        }
    }

    /// The value as it was seen in the frames of a [`Hit`](crate::Hit) or a [`Sample`](crate::Sample).
    /// `None` if they are older than the first value.
    pub fn seen_in(&self, frames: FramesUsed) -> Option<&T> {
        let later = self.changes.partition_point(|&(time, _)| time <= frames.older);
        Some(&self.changes[later.checked_sub(1)?].1)
    }
}
