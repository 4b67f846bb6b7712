//! Every character's deaths, respawns and teleports, and which of them a client has yet to hear of.

use std::collections::{BTreeMap, BTreeSet};

use crate::protocol::{PlayerId, Status, Statuses};
use crate::time::Tick;

#[derive(Default)]
pub(super) struct Lives {
    pub(super) statuses: Statuses,
    /// When each status last changed, which may have been its removal.
    changed_at: BTreeMap<PlayerId, Tick>,
    /// The same in the order of time, so that a client costs only what is news to it.
    changes: BTreeSet<(Tick, PlayerId)>,
    /// The removals among those.
    removals: BTreeSet<(Tick, PlayerId)>,
}

impl Lives {
    pub(super) fn is_dead(&self, id: PlayerId) -> bool {
        self.statuses.get(&id).is_some_and(|status| status.is_dead)
    }

    pub(super) fn change(&mut self, id: PlayerId, tick: Tick, change: impl FnOnce(&mut Status)) -> Status {
        self.note_change(id, tick);
        let status = self.statuses.entry(id).or_default();
        change(status);
        *status
    }

    /// Removes the status of everyone for whom `stays` is false, and forgets the removals before `horizon`.
    pub(super) fn retain(&mut self, tick: Tick, horizon: Tick, stays: impl Fn(PlayerId) -> bool) {
        let leaving: Vec<PlayerId> = self.statuses.keys().copied().filter(|&id| !stays(id)).collect();
        for id in leaving {
            self.statuses.remove(&id);
            self.note_change(id, tick);
            self.removals.insert((tick, id));
        }
        while let Some(&(removed_at, id)) = self.removals.first()
            && removed_at < horizon
        {
            self.removals.pop_first();
            self.changes.remove(&(removed_at, id));
            self.changed_at.remove(&id);
        }
    }

    /// The changes that a client lacks if the newest snapshot that it has acknowledged is `known`.
    pub(super) fn changes_after(&self, known: Option<Tick>) -> Vec<(PlayerId, Option<Status>)> {
        let changes = self.changes.iter().rev().take_while(|&&(tick, _)| Some(tick) > known);
        changes.map(|&(_, id)| (id, self.statuses.get(&id).copied())).collect()
    }

    fn note_change(&mut self, id: PlayerId, tick: Tick) {
        if let Some(earlier) = self.changed_at.insert(id, tick) {
            self.changes.remove(&(earlier, id));
            self.removals.remove(&(earlier, id));
        }
        self.changes.insert((tick, id));
    }
}
