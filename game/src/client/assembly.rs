//! Putting snapshots together from their parts.

use std::collections::BTreeMap;

use hitreg::Tick;

use crate::protocol::{Snapshot, SnapshotPart};

/// Snapshots that may be incomplete at once. The oldest makes way.
const MAX_INCOMPLETE: usize = 16;

#[derive(Default)]
pub(super) struct Assembly(BTreeMap<Tick, BTreeMap<u8, SnapshotPart>>);

impl Assembly {
    /// The snapshot, if this part makes it whole.
    pub(super) fn add(&mut self, part: SnapshotPart) -> Option<Snapshot> {
        let (tick, count) = (part.tick, usize::from(part.count));
        let parts = self.0.entry(tick).or_default();
        parts.insert(part.index, part);
        if parts.len() < count {
            if self.0.len() > MAX_INCOMPLETE {
                self.0.pop_first();
            }
            return None;
        }
        let parts = self.0.remove(&tick)?;
        let own = parts.get(&0)?.own?;
        Some(Snapshot { tick, own, others: parts.into_values().flat_map(|part| part.others).collect() })
    }
}
