//! How long a weapon takes to kill, with every shot on target.

use hitreg::Hitbox;
use hitreg::referee::{Armoury, Trigger};

use super::weapon::{FireMode, Weapon};
use crate::rules::Rules;

/// Seconds, after which a weapon is taken not to kill.
const MAX_DUEL: f64 = 3600.0;

#[derive(Clone, Copy)]
pub(crate) struct Kill {
    pub(crate) shots: usize,
    /// From the first shot to the last hit.
    pub(crate) seconds: f64,
}

/// One weapon, fired as fast as the referee allows and at full charge.
pub(crate) struct Barrage<'a> {
    rules: &'a Rules,
    weapon: &'a Weapon,
    /// The command of each shot that it can fire in an hour.
    commands: Vec<u32>,
}

impl<'a> Barrage<'a> {
    pub(crate) fn new(rules: &'a Rules, name: &str) -> Option<Self> {
        let index = rules.weapons.id_of(name)?.index();
        let weapon = rules.weapons.at(index);
        let mut armoury = Armoury::new(&rules.rulebook(), 0).ok()?;
        let mut commands: Vec<u32> = Vec::new();
        for command in 0..(MAX_DUEL * f64::from(rules.tick_rate)) as u32 {
            let must_let_go =
                weapon.fire_mode == FireMode::Semi && commands.last().is_some_and(|last| last + 1 == command);
            let held = armoury.held(command, index);
            let is_charged = weapon.fire_mode != FireMode::Charge || (held > 0.0 && held >= weapon.charge.time);
            let fires = is_charged && !must_let_go && armoury.check(command, index).is_ok();
            if fires {
                armoury.fire(command, &Trigger::new(index, [0.0; 3], [1.0, 0.0, 0.0])).ok()?;
                commands.push(command);
            }
            armoury.hold(command, (!fires).then_some(index));
        }
        Some(Self { rules, weapon, commands })
    }

    /// `None` if it does not reach, does no damage there, or runs out of ammunition.
    pub(crate) fn kill(&self, hitbox: &Hitbox, distance: f32) -> Option<Kill> {
        let to_hit = self.seconds_to_hit(distance)?;
        let strength = self.weapon.strength(self.weapon.charge.time, self.rules.tick_seconds());
        let damage = self.weapon.damage_to(hitbox, distance) * strength;
        let mut health = self.rules.health;
        // Taken off bullet by bullet, to round as the server does.
        let last = self.commands.iter().position(|_| {
            (0..self.weapon.profile.pellets.unwrap_or(1)).for_each(|_| health -= damage);
            health <= 0.0
        })?;
        let firing = f64::from(self.commands[last] - self.commands[0]) * self.rules.tick_seconds();
        Some(Kill { shots: last + 1, seconds: firing + to_hit })
    }

    fn seconds_to_hit(&self, distance: f32) -> Option<f64> {
        let profile = self.weapon.profile;
        if profile.speed.is_none() {
            // A blade meets the edge of its target about a tick before the middle of its swing.
            let swinging = (profile.lifetime / 2.0 - self.rules.tick_seconds()).max(0.0);
            return (distance <= profile.range).then_some(swinging);
        }
        let passing = profile.passing(profile.elevation_for(distance)?, distance)?;
        (profile.hits_directly && passing.seconds <= profile.lifetime).then_some(passing.seconds)
    }
}
