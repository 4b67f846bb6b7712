//! The times to kill that bots reached, from what their clients are told.

use std::collections::HashMap;

use hitreg::record::Engagements;
use hitreg::weapons::Weapon;

use crate::client::ClientEvent;
use crate::protocol::{PlayerId, Reply, ShotId};
use crate::rules::Rules;

pub(super) struct Kills {
    full_health: f32,
    longest_wait: f64,
    tick_seconds: f64,
    /// The seconds of charge of each charged shot that has no reply yet.
    charges: HashMap<(Option<PlayerId>, ShotId), f64>,
    /// By shooter and victim.
    pub(super) engagements: Engagements<(Option<PlayerId>, PlayerId)>,
}

impl Kills {
    pub(super) fn new(rules: &Rules, weapon: &Weapon) -> Self {
        Self {
            full_health: rules.health,
            longest_wait: weapon.longest_wait(),
            tick_seconds: rules.tick_seconds(),
            charges: HashMap::new(),
            engagements: Engagements::default(),
        }
    }

    pub(super) fn note(&mut self, event: &ClientEvent, shooter: Option<PlayerId>) {
        if let ClientEvent::Fired(shot) = event
            && shot.charge > 0.0
        {
            self.charges.insert((shooter, shot.id), shot.charge);
        }
        let ClientEvent::Judged(shot, reply) = event else { return };
        let charge = self.charges.remove(&(shooter, *shot)).unwrap_or(0.0);
        let Reply::Hit(damage) = reply else { return };
        let fired_at = f64::from(shot.0) * self.tick_seconds;
        let hit_at = fired_at + f64::from(damage.last().map_or(0, |last| last.step)) * self.tick_seconds;
        for damage in damage.iter().filter(|damage| !damage.gone && Some(damage.hit.victim) != shooter) {
            let key = (shooter, damage.hit.victim);
            self.engagements.add(key, fired_at - charge..hit_at, damage.amount, self.full_health, self.longest_wait);
        }
    }
}
