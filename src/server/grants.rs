//! New lives and refills, which both ends must apply in the same command.

use std::collections::VecDeque;

use crate::time::Tick;

/// More than a client that is still connected can be behind by.
const MAX_PENDING: usize = 255;

/// The ticks from which snapshots tell of the grants that the client has not acknowledged.
#[derive(Default)]
pub(super) struct Grants {
    pending: VecDeque<Tick>,
    /// A wrapping count.
    pub(super) count: u8,
}

impl Grants {
    pub(super) fn grant(&mut self, tick: Tick) {
        if self.pending.back() != Some(&tick) {
            self.count = self.count.wrapping_add(1);
            self.pending.truncate(MAX_PENDING - 1);
            self.pending.push_back(tick);
        }
    }

    /// Returns whether `snapshot` is the first to tell of one.
    pub(super) fn acknowledge(&mut self, snapshot: Tick) -> bool {
        let told = self.pending.partition_point(|&tick| tick <= snapshot);
        self.pending.drain(..told);
        told > 0
    }
}
