//! The times to kill that bots reached, from what their clients are told.

use hitreg::record::Engagements;
use hitreg::weapons::Weapon;

use crate::client::ClientEvent;
use crate::protocol::{PlayerId, Reply};
use crate::rules::Rules;

pub(super) struct Kills {
    full_health: f32,
    longest_wait: f64,
    tick_seconds: f64,
    /// By shooter and victim.
    pub(super) engagements: Engagements<(Option<PlayerId>, PlayerId)>,
}

impl Kills {
    pub(super) fn new(rules: &Rules, weapon: &Weapon) -> Self {
        Self {
            full_health: rules.health,
            longest_wait: weapon.longest_wait(),
            tick_seconds: rules.tick_seconds(),
            engagements: Engagements::default(),
        }
    }

    pub(super) fn note(&mut self, event: &ClientEvent, shooter: Option<PlayerId>) {
        let ClientEvent::Judged(shot, Reply::Hit(damage)) = event else { return };
        let fired_at = f64::from(shot.0) * self.tick_seconds;
        let hit_at = fired_at + f64::from(damage.last().map_or(0, |last| last.step)) * self.tick_seconds;
        for damage in damage.iter().filter(|damage| !damage.gone && Some(damage.hit.victim) != shooter) {
            let key = (shooter, damage.hit.victim);
            self.engagements.add(key, fired_at..hit_at, damage.amount, self.full_health, self.longest_wait);
        }
    }
}
