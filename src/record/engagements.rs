//! The times to kill that players really reached.
#![allow(missing_docs)]

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Seconds without damage, besides a weapon's own waits, after which an engagement is over.
const GAP: f64 = 2.5;

/// Each shooter's run of damage to one victim, under the key `K`. It is a kill once it adds up to a full health.
#[derive(Debug)]
pub struct Engagements<K> {
    ongoing: BTreeMap<K, Engagement>,
    /// For each kill, the seconds from the firing of the first shot that hit to the last hit.
    pub kills: Vec<f64>,
}

#[derive(Debug)]
struct Engagement {
    began: f64,
    last_hit: f64,
    damage: f32,
}

/// When a shot did its damage, and what a kill takes. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub fired_at: f64,
    pub flight: f64,
    pub full_health: f32,
    pub longest_wait: f64,
}

impl<K> Default for Engagements<K> {
    fn default() -> Self {
        Self { ongoing: BTreeMap::new(), kills: Vec::new() }
    }
}

impl<K: Ord> Engagements<K> {
    pub fn add(&mut self, key: K, blow: Blow, damage: f32) {
        let hit_at = blow.fired_at + blow.flight;
        let goes_on = |ongoing: &Engagement| (hit_at - ongoing.last_hit).abs() <= GAP + blow.longest_wait;
        let ongoing = self.ongoing.remove(&key).filter(goes_on);
        let mut engagement = ongoing.unwrap_or(Engagement { began: blow.fired_at, last_hit: hit_at, damage: 0.0 });
        engagement.began = engagement.began.min(blow.fired_at);
        engagement.last_hit = engagement.last_hit.max(hit_at);
        engagement.damage += damage;
        if engagement.damage >= blow.full_health {
            self.kills.push(engagement.last_hit - engagement.began);
        } else {
            self.ongoing.insert(key, engagement);
        }
    }

    /// To a millisecond.
    pub fn median(&self) -> Option<f64> {
        let mut seconds = self.kills.clone();
        seconds.sort_by(f64::total_cmp);
        let upper = *seconds.get(seconds.len() / 2)?;
        Some((seconds[(seconds.len() - 1) / 2].midpoint(upper) * 1000.0).round() / 1000.0)
    }
}
