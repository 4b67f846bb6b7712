//! New lives, refills and loadouts, which both ends must apply in the same command.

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

/// The loadouts that the client has not acknowledged, each with the tick from which snapshots tell of it.
#[derive(Default)]
pub(super) struct Loadouts {
    pending: VecDeque<(Tick, Vec<u8>)>,
    pub(super) latest: Option<Vec<u8>>,
}

impl Loadouts {
    pub(super) fn grant(&mut self, tick: Tick, weapons: Vec<u8>) {
        if self.latest.as_ref() != Some(&weapons) {
            self.pending.retain(|&(other, _)| other != tick);
            self.pending.truncate(MAX_PENDING - 1);
            self.pending.push_back((tick, weapons.clone()));
            self.latest = Some(weapons);
        }
    }

    pub(super) fn news(&self) -> Option<Vec<u8>> {
        self.pending.back().map(|(_, weapons)| weapons.clone())
    }

    /// Returns the loadout that `snapshot` tells of, if it is the first to.
    pub(super) fn acknowledge(&mut self, snapshot: Tick) -> Option<Vec<u8>> {
        let told = self.pending.partition_point(|&(tick, _)| tick <= snapshot);
        self.pending.drain(..told).next_back().map(|(_, weapons)| weapons)
    }

    /// Whether the player has been without `weapon` since before `tick`, whatever they acknowledge.
    pub(super) fn has_lost(&self, weapon: u8, tick: Tick) -> bool {
        let without = self.pending.iter().rev().take_while(|(_, weapons)| !weapons.contains(&weapon));
        without.last().is_some_and(|&(since, _)| since < tick)
    }
}
