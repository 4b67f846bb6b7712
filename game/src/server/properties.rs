//! Every player's properties, their history, and which of them a client has yet to be sent.

use std::collections::BTreeMap;

use hitreg::{FramesUsed, StateHistory, Tick, Timeline};

use crate::protocol::{Change, PlayerId, PlayerState};

#[derive(Default)]
pub(super) struct Properties {
    /// The properties of those who have any.
    players: BTreeMap<PlayerId, Kept>,
    /// The latest change of each property, by a serial number. A client that is behind is spared the earlier ones.
    latest: BTreeMap<u64, (Tick, PlayerId, &'static str)>,
    changes_made: u64,
}

#[derive(Default)]
struct Kept {
    now: PlayerState,
    history: StateHistory<PlayerState>,
    serials: BTreeMap<&'static str, u64>,
}

impl Properties {
    pub(super) fn set(&mut self, tick: Tick, player: PlayerId, name: &'static str, bytes: Vec<u8>) {
        let kept = self.players.entry(player).or_default();
        if kept.now.set(name, bytes) {
            self.changes_made += 1;
            if let Some(earlier) = kept.serials.insert(name, self.changes_made) {
                self.latest.remove(&earlier);
            }
            self.latest.insert(self.changes_made, (tick, player, name));
        }
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        for serial in self.players.remove(&player).into_iter().flat_map(|kept| kept.serials.into_values()) {
            self.latest.remove(&serial);
        }
    }

    pub(super) fn record(&mut self, timeline: &Timeline) {
        self.players.values_mut().for_each(|kept| kept.history.record(timeline, kept.now.clone()));
    }

    pub(super) fn now(&self, player: PlayerId) -> PlayerState {
        self.players.get(&player).map(|kept| kept.now.clone()).unwrap_or_default()
    }

    pub(super) fn seen_in(&self, player: PlayerId, frames: FramesUsed) -> PlayerState {
        self.players.get(&player).and_then(|kept| kept.history.seen_in(frames)).cloned().unwrap_or_default()
    }

    /// In order, with their serial numbers.
    pub(super) fn changes_after(&self, serial: u64) -> impl Iterator<Item = (u64, Change)> {
        self.latest.range(serial + 1..).filter_map(|(&serial, &(tick, player, name))| {
            let bytes = self.players.get(&player)?.now.bytes(name)?.to_vec();
            Some((serial, Change { tick, player, name: name.to_owned(), bytes }))
        })
    }
}
