//! Counting one client's refusals, and limiting what a flood of them costs.

use std::collections::BTreeMap;

use super::allowance::Allowance;
use crate::referee::Foul;
use crate::time::ServerTime;

/// Refusals that are reported in a burst, which covers the shots of a long stall, and in each second after it.
const BURST: f64 = 512.0;
const A_SECOND: f64 = 16.0;

pub(super) struct Refusals {
    pub(super) counts: BTreeMap<Foul, u64>,
    allowance: Allowance,
}

impl Default for Refusals {
    fn default() -> Self {
        Self { counts: BTreeMap::new(), allowance: Allowance::new(BURST, A_SECOND) }
    }
}

impl Refusals {
    /// Counts a refusal. Returns false in a flood, when it must get no reply or event.
    pub(super) fn note(&mut self, foul: Foul, now: ServerTime) -> bool {
        *self.counts.entry(foul).or_default() += 1;
        self.allowance.take(now.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_counted_in_full_and_reported_for_one_burst_and_then_at_a_steady_rate() {
        let mut refusals = Refusals::default();
        let mut flood = |at| (0..1000).map(|_| u32::from(refusals.note(Foul::Malformed, ServerTime(at)))).sum::<u32>();
        assert_eq!([0.0, 0.0, 2.0, 100.0].map(&mut flood), [512, 0, 32, 512]);
        assert_eq!(refusals.counts[&Foul::Malformed], 4000);
    }
}
