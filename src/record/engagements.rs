//! The times to kill that players really reached.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Seconds without damage, besides a weapon's own waits, after which an engagement is over.
const GAP: f64 = 2.5;
/// The fewest hits from which a pace is taken.
const STEADY_HITS: u64 = 16;

/// Measures times to kill. An engagement is one shooter's run of damage to one victim, under the key `K`, and is a kill
/// once it adds up to a full health.
#[derive(Debug)]
pub struct Engagements<K> {
    ongoing: BTreeMap<K, Engagement>,
    kills: Vec<f64>,
    pace: Pace,
}

/// Sums over each hit that has followed another in its engagement.
#[derive(Debug, Default)]
struct Pace {
    hits: u64,
    seconds: f64,
    healths: f64,
}

#[derive(Debug)]
struct Engagement {
    began: f64,
    last_hit: f64,
    damage: f32,
}

/// When a shot did its damage, and what a kill takes. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct DamageTiming {
    pub(super) fired_at: f64,
    pub(super) flight: f64,
    pub(super) full_health: f32,
    pub(super) longest_wait: f64,
}

impl<K> Default for Engagements<K> {
    fn default() -> Self {
        Self { ongoing: BTreeMap::new(), kills: Vec::new(), pace: Pace::default() }
    }
}

impl<K: Ord> Engagements<K> {
    /// Adds the `damage` of one hit, whose `flight` is the seconds from its firing, or the start of its charge, to its landing.
    ///
    /// A pause ends an engagement if it is 2.5 s longer than `longest_wait`, the weapon's longest reload or delay.
    pub fn add(&mut self, key: K, flight: Range<f64>, damage: f32, full_health: f32, longest_wait: f64) {
        let Range { start: fired_at, end: hit_at } = flight;
        let goes_on = |ongoing: &Engagement| (hit_at - ongoing.last_hit).abs() <= GAP + longest_wait;
        let ongoing = self.ongoing.remove(&key).filter(goes_on);
        if let Some(ongoing) = &ongoing {
            self.pace.hits += 1;
            self.pace.seconds += (hit_at - ongoing.last_hit).max(0.0);
            self.pace.healths += f64::from(damage / full_health);
        }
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
    ///
    /// With no kill, it is the time that a full health would take at the pace of the damage so far, if that was steady.
    /// A beam needs this, since it has a shot for each tick.
    pub fn median(&self) -> Option<f64> {
        let mut sorted = self.kills.clone();
        sorted.sort_by(f64::total_cmp);
        let seconds = match sorted.len() {
            0 if self.pace.hits < STEADY_HITS || self.pace.healths <= 0.0 => return None,
            0 => self.pace.seconds / self.pace.healths,
            count => sorted[(count - 1) / 2].midpoint(sorted[count / 2]),
        };
        Some((seconds * 1000.0).round() / 1000.0)
    }
}
