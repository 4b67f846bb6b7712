//! Each player's properties, as a client draws them.

use std::collections::{BTreeMap, VecDeque};

use hitreg::Tick;

use super::events::ClientEvent;
use crate::protocol::{Change, PlayerId, PlayerState};

/// Changes that may wait for the view. Beyond that the oldest is shown early.
const MAX_WAITING: usize = 65_536;
/// Twice what a match holds. Beyond that, those who have left are forgotten.
const MAX_PLAYERS: usize = 1024;

#[derive(Default)]
pub(super) struct Replicas {
    states: BTreeMap<PlayerId, PlayerState>,
    /// In the order of their ticks.
    waiting: VecDeque<Change>,
}

impl Replicas {
    pub(super) fn of(&self, player: PlayerId) -> PlayerState {
        self.states.get(&player).cloned().unwrap_or_default()
    }

    pub(super) fn delay(&mut self, change: Change) {
        self.waiting.push_back(change);
    }

    /// The next change that a view whose older snapshot is `drawn` has reached.
    pub(super) fn poll_due(&mut self, drawn: Option<Tick>) -> Option<Change> {
        let is_due = Some(self.waiting.front()?.tick) <= drawn || self.waiting.len() > MAX_WAITING;
        if is_due { self.waiting.pop_front() } else { None }
    }

    pub(super) fn apply(&mut self, change: Change, is_in_match: impl Fn(PlayerId) -> bool) -> Option<ClientEvent> {
        if self.states.len() > MAX_PLAYERS {
            self.states.retain(|&player, _| is_in_match(player));
        }
        let Change { player, name, bytes, .. } = change;
        let state = self.states.entry(player).or_default();
        let before = state.clone();
        state.set(&name, bytes).then_some(ClientEvent::Replicated { player, property: name, before })
    }
}
