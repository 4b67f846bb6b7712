//! How long a weapon takes to kill, with every shot on target.

use hitreg::Hitbox;
use hitreg::referee::{Armoury, Trigger};
use hitreg::weapons::Weapon;

use crate::rules::Rules;

/// Seconds, after which a weapon is taken not to kill.
const MAX_DUEL: f64 = 3600.0;

#[derive(Clone, Copy)]
pub(super) struct Kill {
    pub(super) shots: usize,
    /// From the first shot to the last hit.
    pub(super) seconds: f64,
}

/// One weapon, fired as fast as the referee allows and at full charge.
pub(super) struct Barrage<'a> {
    rules: &'a Rules,
    weapon: &'a Weapon,
    /// The command of each shot that it can fire in an hour.
    commands: Vec<u32>,
}

impl<'a> Barrage<'a> {
    pub(super) fn new(rules: &'a Rules, name: &str) -> Option<Self> {
        let rulebook = rules.rulebook();
        let index = rulebook.weapon_named(name)?;
        let weapon = rules.weapons.get(name)?;
        let mut armoury = Armoury::new(&rulebook, 0).ok()?;
        let mut commands: Vec<u32> = Vec::new();
        for command in 0..(MAX_DUEL * f64::from(rules.tick_rate)) as u32 {
            let must_let_go = weapon.is_semi_automatic && commands.last().is_some_and(|last| last + 1 == command);
            let held = armoury.held(command, index);
            let is_charged = !weapon.charges || (held > 0.0 && held >= weapon.charge_time);
            let fires = is_charged && !must_let_go && armoury.check(command, index).is_ok();
            if fires {
                armoury.fire(command, &Trigger::new(index, [0.0; 3], [1.0, 0.0, 0.0])).ok()?;
                commands.push(command);
            }
            armoury.handle(command, Some(index), false);
            armoury.hold(command, (!fires).then_some(index));
        }
        Some(Self { rules, weapon, commands })
    }

    /// `None` if it does not reach, does no damage there, or runs out of ammunition.
    pub(super) fn kill(&self, hitbox: &Hitbox, distance: f32) -> Option<Kill> {
        let tick_rate = f64::from(self.rules.tick_rate);
        let to_hit = self.weapon.profile().seconds_to_hit(distance, tick_rate)?;
        let damage = self.weapon.damage_to(hitbox, distance, tick_rate);
        let mut health = self.rules.health;
        // Taken off bullet by bullet, to round as the server does.
        let last = self.commands.iter().position(|_| {
            (0..self.weapon.profile().pellet_count().unwrap_or(1)).for_each(|_| health -= damage);
            health <= 0.0
        })?;
        let firing = f64::from(self.commands[last] - self.commands[0]) * self.rules.tick_seconds();
        Some(Kill { shots: last + 1, seconds: firing + to_hit })
    }
}
