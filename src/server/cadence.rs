//! In which ticks a client is sent a snapshot, or any datagram.

use crate::referee::Rulebook;
use crate::time::{Tick, View};

/// The share of the history window beyond which a frozen picture is in danger of leaving it.
const DANGEROUS_AGE: f64 = 0.7;
const DOUBLED_FOR_SECONDS: f64 = 30.0;
/// Seconds for which calls wait for a snapshot to ride with, since a datagram costs more than a turn.
const LONGEST_WAIT: f64 = 0.03;

/// A distant client on a lossy link is sent twice as many. Otherwise a run of lost snapshots could freeze its picture
/// until that has left the history, and its shots would be refused.
#[derive(Default)]
pub(super) struct Cadence {
    /// A host has no link, and is sent every tick.
    pub(super) is_host: bool,
    last_view: Option<View>,
    doubled_until: u32,
}

impl Cadence {
    /// Notes the view of a command that is run in `tick`.
    pub(super) fn note_view(&mut self, rulebook: &Rulebook, tick: Tick, view: Option<View>) {
        let last_view = std::mem::replace(&mut self.last_view, view);
        let (Some(frozen), true) = (view, view == last_view) else { return };
        if rulebook.time_of(tick).0 - rulebook.time_of_view(frozen).0 > DANGEROUS_AGE * rulebook.window_seconds() {
            self.doubled_until = tick.0.saturating_add((DOUBLED_FOR_SECONDS * rulebook.tick_rate) as u32);
        }
    }

    pub(super) fn is_due(&self, rulebook: &Rulebook, tick: Tick) -> bool {
        let period = rulebook.ticks_a_snapshot;
        let phase = tick.0 % period;
        self.is_host || phase == 0 || (phase == period / 2 && tick.0 < self.doubled_until)
    }

    pub(super) fn has_datagram(&self, rulebook: &Rulebook, tick: Tick) -> bool {
        let ticks_a_datagram = (LONGEST_WAIT * rulebook.tick_rate).ceil() as u32;
        self.is_due(rulebook, tick) || (tick.0 % rulebook.ticks_a_snapshot).is_multiple_of(ticks_a_datagram)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snapshots_double_for_half_a_minute_after_an_old_picture_has_frozen() {
        let rulebook = Rulebook { ticks_a_snapshot: 4, ..Rulebook::new(64.0, 0.05..=0.15, []) };
        let sent_in_a_second = |views: [u32; 2], from: u32| {
            let mut cadence = Cadence::default();
            views.into_iter().for_each(|view| cadence.note_view(&rulebook, Tick(64), Some(View::holding(Tick(view)))));
            (from..from + 64).filter(|&tick| cadence.is_due(&rulebook, Tick(tick))).count()
        };
        let old_and_frozen = [40, 40];
        let old = [36, 40];
        let frozen = [44, 44];
        assert_eq!([old_and_frozen, old, frozen].map(|views| sent_in_a_second(views, 64)), [32, 16, 16]);
        assert_eq!(sent_in_a_second(old_and_frozen, 31 * 64), 16);
    }

    #[test]
    fn calls_wait_for_a_snapshot_unless_that_is_far_off() {
        for (rate, ticks_a_snapshot, expected) in [(64, 2, 32), (128, 2, 64), (60, 6, 30), (20, 2, 20)] {
            let rulebook = Rulebook { ticks_a_snapshot, ..Rulebook::new(rate.into(), 0.05..=0.15, []) };
            let datagrams = (0..rate).filter(|&tick| Cadence::default().has_datagram(&rulebook, Tick(tick)));
            assert_eq!(datagrams.count(), expected);
        }
    }
}
