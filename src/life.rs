//! When a character's lives begin and end.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::time::ServerTime;

/// Which life a character is on, and whether that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vitals {
    pub(crate) respawns: u32,
    pub(crate) is_dead: bool,
}

/// A component's vitals, which its timeline can read before the next frame is recorded.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedVitals(Arc<AtomicU64>);

impl SharedVitals {
    pub(crate) fn set(&self, vitals: Vitals) {
        self.0.store(u64::from(vitals.respawns) << 1 | u64::from(vitals.is_dead), Ordering::Relaxed);
    }

    /// Returns `None` once the component has been dropped.
    pub(crate) fn get(&self) -> Option<Vitals> {
        let bits = self.0.load(Ordering::Relaxed);
        (Arc::strong_count(&self.0) > 1).then_some(Vitals { respawns: (bits >> 1) as u32, is_dead: bits & 1 == 1 })
    }
}

/// A character's vitals, with the times at which they last changed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lifeline {
    pub(crate) vitals: Vitals,
    respawned_at: Option<ServerTime>,
    /// When a life last ended, by a death or by a respawn of the living.
    ended_at: Option<ServerTime>,
}

impl Lifeline {
    pub(crate) fn new(vitals: Vitals) -> Self {
        Self { vitals, respawned_at: None, ended_at: None }
    }

    #[inline]
    pub(crate) fn update(&mut self, vitals: Vitals, now: ServerTime) {
        let before = std::mem::replace(&mut self.vitals, vitals);
        if vitals.respawns != before.respawns {
            self.respawned_at = Some(now);
        }
        if vitals != before && !before.is_dead {
            self.ended_at = Some(now);
        }
    }

    /// Whether the character lives, in the same life as in the snapshot of time `known`.
    pub(crate) fn goes_on_since(&self, known: Option<ServerTime>) -> bool {
        !self.vitals.is_dead && self.respawned_at <= known
    }

    pub(crate) fn ended_after(&self, time: ServerTime) -> bool {
        self.ended_at > Some(time)
    }
}
