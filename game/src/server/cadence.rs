//! In which ticks a client is sent a snapshot.

use hitreg::{Tick, View};

use crate::rules::Rules;

/// The share of the history window beyond which a frozen picture is in danger of leaving it.
const DANGEROUS_AGE: f64 = 0.7;
const DOUBLED_FOR_SECONDS: u32 = 30;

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
    pub(super) fn note_view(&mut self, rules: &Rules, tick: Tick, view: Option<View>) {
        let last_view = std::mem::replace(&mut self.last_view, view);
        let Some(frozen) = view.filter(|_| view == last_view) else { return };
        if rules.time_of(tick).0 - rules.time_of_view(frozen).0 > DANGEROUS_AGE * rules.window_seconds() {
            self.doubled_until = tick.0.saturating_add(DOUBLED_FOR_SECONDS * rules.tick_rate);
        }
    }

    pub(super) fn is_due(&self, rules: &Rules, tick: Tick) -> bool {
        let period = rules.tick_rate / rules.snapshot_rate;
        let phase = tick.0 % period;
        self.is_host || phase == 0 || (phase == period / 2 && tick.0 < self.doubled_until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snapshots_double_for_half_a_minute_after_an_old_picture_has_frozen() {
        let rules = Rules { snapshot_rate: 16, ..Rules::default() };
        let sent_in_a_second = |views: [u32; 2], from: u32| {
            let mut cadence = Cadence::default();
            views.into_iter().for_each(|view| cadence.note_view(&rules, Tick(64), Some(View::holding(Tick(view)))));
            (from..from + 64).filter(|&tick| cadence.is_due(&rules, Tick(tick))).count()
        };
        let old_and_frozen = [40, 40];
        let old = [36, 40];
        let frozen = [44, 44];
        assert_eq!([old_and_frozen, old, frozen].map(|views| sent_in_a_second(views, 64)), [32, 16, 16]);
        assert_eq!(sent_in_a_second(old_and_frozen, 31 * 64), 16);
    }
}
