//! One bot's times to kill, from what its client sees and is told.

use std::collections::BTreeMap;

use crate::client::ClientEvent;
use crate::protocol::{PlayerId, Reply, ShotId};
use crate::record::{Blow, ENGAGEMENT_GAP, Engagements};
use crate::rules::Rules;
use crate::weapons::Weapon;

/// The latest shots that have landed, whose replies may still come.
const MAX_LANDED: usize = 4096;

pub(super) struct Kills {
    health: f32,
    gap: f64,
    tick_seconds: f64,
    lifetime: f64,
    /// The command in which each shot that lasts was last seen to meet something.
    landed: BTreeMap<ShotId, u32>,
    engagements: Engagements<PlayerId>,
    pub(super) seconds: Vec<f64>,
}

impl Kills {
    pub(super) fn new(rules: &Rules, weapon: &Weapon) -> Self {
        Self {
            health: rules.health,
            gap: ENGAGEMENT_GAP + weapon.longest_wait(),
            tick_seconds: rules.tick_seconds(),
            lifetime: weapon.profile.lifetime,
            landed: BTreeMap::new(),
            engagements: Engagements::default(),
            seconds: Vec::new(),
        }
    }

    /// `command` is the latest that `player` has sent.
    pub(super) fn note(&mut self, event: &ClientEvent, player: Option<PlayerId>, command: u32) {
        match *event {
            ClientEvent::Seen(shot, _) | ClientEvent::Landed { shot, .. } if self.lifetime > 0.0 => {
                self.landed.insert(shot, command);
                if self.landed.len() > MAX_LANDED {
                    self.landed.pop_first();
                }
            }
            ClientEvent::Judged(shot, Reply::Hit(ref damage)) => {
                let fired_at = f64::from(shot.0) * self.tick_seconds;
                let landed_at = self.landed.remove(&shot).map(|command| f64::from(command) * self.tick_seconds);
                let hit_at = landed_at.unwrap_or(fired_at + self.lifetime);
                for damage in damage.iter().filter(|damage| !damage.gone && Some(damage.hit.victim) != player) {
                    let blow = Blow { fired_at, hit_at, damage: damage.amount };
                    self.seconds.extend(self.engagements.add(damage.hit.victim, blow, self.health, self.gap));
                }
            }
            _ => {}
        }
    }
}
