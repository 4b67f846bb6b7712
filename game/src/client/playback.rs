//! Which two snapshots to draw, and how far between them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitreg::{Tick, View};

use crate::protocol::Snapshot;
use crate::rules::{MAX_DELAY_GROWTH, Rules};

/// How much faster or slower than real time the view may run to reach its delay. Servers allow 5%.
const MAX_SLEW: f64 = 0.04;
/// A view that has fallen this many seconds behind jumps instead.
const JUMP_WHEN_BEHIND: f64 = 0.05;
const FIRST_DELAY: f64 = 0.1;
/// How fast the delay shrinks while snapshots are on time, in seconds a second. Against its growth, this makes it
/// settle where 2% of ticks find no newer snapshot.
const DELAY_DECAY: f64 = 0.005;
const MAX_BUFFERED: usize = 1024;

pub(super) struct Playback {
    rules: Arc<Rules>,
    /// Oldest first, from the view's older snapshot on.
    snapshots: VecDeque<Snapshot>,
    /// Seconds on the server's clock. It runs on through a gap in which the view holds.
    playhead: Option<f64>,
    view: Option<View>,
    /// The interpolation delay that it is steering towards.
    pub(super) delay: f64,
}

impl Playback {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        let delay = FIRST_DELAY.clamp(*rules.interpolation_delay.start(), rules.max_delay());
        Self { rules, delay, snapshots: VecDeque::new(), playhead: None, view: None }
    }

    pub(super) fn view(&self) -> Option<View> {
        self.view
    }

    pub(super) fn newest(&self) -> Option<&Snapshot> {
        self.snapshots.back()
    }

    /// The snapshots of the view.
    pub(super) fn drawn(&self) -> impl Iterator<Item = &Snapshot> {
        self.snapshots.iter().take_while(|snapshot| self.view.is_some_and(|view| snapshot.tick <= view.newer()))
    }

    /// False if the snapshot is dropped, and so must not be acknowledged. One that is older than the one being
    /// blended towards would make the view's two snapshots no longer neighbours.
    pub(super) fn insert(&mut self, snapshot: Snapshot) -> bool {
        let is_late = self.view.is_some_and(|view| snapshot.tick <= view.newer());
        match self.snapshots.binary_search_by_key(&snapshot.tick, |kept| kept.tick) {
            Err(index) if !is_late && self.snapshots.len() < MAX_BUFFERED => {
                self.snapshots.insert(index, snapshot);
                true
            }
            _ => false,
        }
    }

    /// Moves the view on by one tick. `arriving` is the server time of a snapshot that would arrive now.
    pub(super) fn advance(&mut self, arriving: f64) {
        let Some((oldest, newest)) = self.snapshots.front().zip(self.snapshots.back()) else { return };
        let (oldest, newest) = (self.seconds(oldest.tick), self.seconds(newest.tick));
        self.adapt(arriving - newest);
        let (wanted, tick) = (arriving - self.delay, self.rules.tick_seconds());
        // A little inside the limit, which a rounded fraction must not cross.
        let earliest = newest - self.rules.max_view_trail() + 1e-4;
        let playhead = match self.playhead {
            _ if self.rules.max_delay() == 0.0 => newest,
            None if wanted.max(earliest) < oldest => return,
            Some(last) if wanted - (last + tick) < JUMP_WHEN_BEHIND => {
                last + (wanted - last).clamp(tick * (1.0 - MAX_SLEW), tick * (1.0 + MAX_SLEW))
            }
            _ => wanted,
        };
        self.seek(playhead.clamp(earliest, newest), earliest);
    }

    /// `needed` is the delay at which the view would just reach the newest snapshot.
    fn adapt(&mut self, needed: f64) {
        let rate = match needed {
            // No allowed delay would bridge a stall, so it says nothing about jitter.
            _ if needed > self.rules.max_delay() => 0.0,
            _ if needed > self.delay => MAX_DELAY_GROWTH,
            _ => -DELAY_DECAY,
        };
        let delay = self.delay + rate * self.rules.tick_seconds();
        self.delay = delay.clamp(*self.rules.interpolation_delay.start(), self.rules.max_delay());
    }

    fn seek(&mut self, playhead: f64, earliest: f64) {
        while self.snapshots.get(1).is_some_and(|next| self.seconds(next.tick) <= playhead) {
            self.snapshots.pop_front();
        }
        let older = self.snapshots[0].tick;
        self.playhead = Some(playhead);
        self.view = Some(View::holding(older));
        let Some(newer) = self.snapshots.get(1).map(|snapshot| snapshot.tick) else { return };
        let (from, to) = (self.seconds(older), self.seconds(newer));
        if to - from <= self.rules.history.max_view_gap {
            self.view = Some(View::between(older, newer, ((playhead - from) / (to - from)) as f32));
        } else if from < earliest {
            self.seek(to, earliest);
        }
    }

    fn seconds(&self, tick: Tick) -> f64 {
        self.rules.time_of(tick).0
    }
}
