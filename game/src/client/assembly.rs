//! Putting snapshots together from their parts.

use std::collections::BTreeMap;

use hitreg::Tick;

use crate::protocol::{OwnState, PlayerId, Snapshot, SnapshotPart};

/// Snapshots that may be incomplete at once. The oldest makes way.
const MAX_INCOMPLETE: usize = 16;

#[derive(Default)]
pub(super) struct Assembly(BTreeMap<Tick, Pieces>);

#[derive(Default)]
struct Pieces {
    own: Option<OwnState>,
    parts: BTreeMap<u8, SnapshotPart>,
}

impl Assembly {
    pub(super) fn add_part(&mut self, part: SnapshotPart) {
        self.pieces(part.tick).parts.insert(part.index, part);
    }

    pub(super) fn add_own(&mut self, tick: Tick, own: OwnState) {
        self.pieces(tick).own = Some(own);
    }

    fn pieces(&mut self, tick: Tick) -> &mut Pieces {
        if self.0.len() > MAX_INCOMPLETE {
            self.0.pop_first();
        }
        self.0.entry(tick).or_default()
    }

    /// The snapshot of `tick` as `player` draws it, if it is now whole.
    pub(super) fn take(&mut self, tick: Tick, player: PlayerId) -> Option<Snapshot> {
        let Pieces { own, parts } = self.0.get(&tick)?;
        let own = own.filter(|_| parts.values().next().is_some_and(|part| usize::from(part.count) <= parts.len()))?;
        let (mut others, cover) = SnapshotPart::join(self.0.remove(&tick)?.parts.into_values())?;
        others.retain(|state| state.id != player);
        Some(Snapshot { tick, own, others, cover })
    }
}
