//! History for a game's own state.

use std::collections::VecDeque;

use crate::history::FramesUsed;
use crate::time::ServerTime;
use crate::timeline::Timeline;

/// The history of a value of your own, such as a shield or invulnerability. It can be a hecs component.
///
/// Only changes are stored, for as long as the timeline keeps frames. Values are never blended: like a client,
/// it shows what the older snapshot of a view held.
///
/// ```
/// # use hitreg::{hecs::World, LagCompensation, Layout, Level, ServerTime, StateHistory, Tick, Timeline};
/// # let (mut world, mut timeline) = (World::new(), Timeline::default());
/// # let target = world.spawn((LagCompensation::new(&Layout::new([])?),));
/// # world.get::<&mut LagCompensation>(target)?.place([0.0; 3])?;
/// let mut is_shielded = StateHistory::default();
/// for tick in 0..10 {
///     timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
///     is_shielded.record(&timeline, tick >= 5);
/// }
///
/// let seen = timeline.past(Tick(3), Level::EMPTY)?.sample(target).unwrap().frames();
/// assert_eq!(is_shielded.seen_in(seen), Some(&false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
