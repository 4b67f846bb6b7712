//! The times to kill that players really reached.

use std::collections::BTreeMap;

/// Seconds without damage, besides a weapon's own waits, after which an engagement is over.
pub(crate) const ENGAGEMENT_GAP: f64 = 2.5;

/// Each shooter's run of damage to one victim, under the key `K`. It is a kill once it adds up to a full health.
pub(crate) struct Engagements<K>(BTreeMap<K, Engagement>);

struct Engagement {
    began: f64,
    last_hit: f64,
    damage: f32,
}

/// Its times are in seconds.
pub(crate) struct Blow {
    pub(crate) fired_at: f64,
    pub(crate) hit_at: f64,
    pub(crate) damage: f32,
}

impl<K> Default for Engagements<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord> Engagements<K> {
    /// If `blow` kills, returns the seconds since the first shot that hit was fired.
    pub(crate) fn add(&mut self, key: K, blow: Blow, health: f32, gap: f64) -> Option<f64> {
        let ongoing = self.0.remove(&key).filter(|ongoing| (blow.hit_at - ongoing.last_hit).abs() <= gap);
        let mut engagement = ongoing.unwrap_or(Engagement { began: blow.fired_at, last_hit: blow.hit_at, damage: 0.0 });
        engagement.began = engagement.began.min(blow.fired_at);
        engagement.last_hit = engagement.last_hit.max(blow.hit_at);
        engagement.damage += blow.damage;
        if engagement.damage >= health {
            return Some(engagement.last_hit - engagement.began);
        }
        self.0.insert(key, engagement);
        None
    }
}
