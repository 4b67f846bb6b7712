//! Refills of a player's ammunition, which both ends must apply after the same command.

use std::collections::VecDeque;

use hitreg::Tick;

/// More than a client that is still connected can be behind by. Fewer than the count wraps at.
const MAX_PENDING: usize = 255;

#[derive(Default)]
pub(super) struct Supplies {
    pub(super) count: u8,
    /// The ticks from which snapshots tell of those that the client has not acknowledged.
    pending: VecDeque<Tick>,
}

impl Supplies {
    pub(super) fn grant(&mut self, tick: Tick) {
        if self.pending.back() != Some(&tick) && self.pending.len() < MAX_PENDING {
            self.count = self.count.wrapping_add(1);
            self.pending.push_back(tick);
        }
    }

    /// Returns whether one of these snapshots is the first to tell of one.
    pub(super) fn acknowledge(&mut self, snapshots: &[Tick]) -> bool {
        let told = self.pending.partition_point(|tick| snapshots.iter().max() >= Some(tick));
        self.pending.drain(..told);
        told > 0
    }
}
