//! The times to kill that players really reached.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Seconds without damage, besides a weapon's own waits, after which an engagement is over.
const GAP: f64 = 2.5;

/// Measures times to kill. An engagement is one shooter's run of damage to one victim, under the key `K`, and is a kill
/// once it adds up to a full health.
#[derive(Debug)]
pub struct Engagements<K> {
    ongoing: BTreeMap<K, Engagement>,
    kills: Vec<f64>,
}

#[derive(Debug)]
struct Engagement {
    began: f64,
    last_hit: f64,
    damage: f32,
}

/// When a shot did its damage, and what a kill takes. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Blow {
    pub(super) fired_at: f64,
    pub(super) flight: f64,
    pub(super) full_health: f32,
    pub(super) longest_wait: f64,
}

impl<K> Default for Engagements<K> {
    fn default() -> Self {
        Self { ongoing: BTreeMap::new(), kills: Vec::new() }
    }
}

impl<K: Ord> Engagements<K> {
    /// Adds the `damage` of one hit, whose `flight` is the seconds from its firing to its landing.
    ///
    /// A pause ends an engagement if it is 2.5 s longer than `longest_wait`, the weapon's longest reload or delay.
    pub fn add(&mut self, key: K, flight: Range<f64>, damage: f32, full_health: f32, longest_wait: f64) {
        let Range { start: fired_at, end: hit_at } = flight;
        let goes_on = |ongoing: &Engagement| (hit_at - ongoing.last_hit).abs() <= GAP + longest_wait;
        let ongoing = self.ongoing.remove(&key).filter(goes_on);
        let mut engagement = ongoing.unwrap_or(Engagement { began: fired_at, last_hit: hit_at, damage: 0.0 });
        engagement.began = engagement.began.min(fired_at);
        engagement.last_hit = engagement.last_hit.max(hit_at);
        engagement.damage += damage;
        if engagement.damage >= full_health {
            self.kills.push(engagement.last_hit - engagement.began);
        } else {
            self.ongoing.insert(key, engagement);
        }
    }

    /// For each kill, the seconds from the firing of the first shot that hit to the last hit.
    pub fn kills(&self) -> &[f64] {
        &self.kills
    }

    /// The median time to kill, in seconds and to a millisecond.
    pub fn median(&self) -> Option<f64> {
        let mut seconds = self.kills.clone();
        seconds.sort_by(f64::total_cmp);
        let upper = *seconds.get(seconds.len() / 2)?;
        Some((seconds[(seconds.len() - 1) / 2].midpoint(upper) * 1000.0).round() / 1000.0)
    }
}
