//! A projectile's explosion.

use hecs::Entity;

use crate::evidence::Mark;
use crate::geometry::Area;
use crate::limits::MAX_VICTIMS;
use crate::weapons::damage::Falloff;
use crate::weapons::step::Step;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Blast {
    pub(in crate::weapons) damage: f32,
    pub(in crate::weapons) falloff: Falloff,
    /// The share of its damage that its owner takes, if it touches them at all.
    pub(in crate::weapons) to_owner: Option<f32>,
}

impl Blast {
    pub(super) fn radius(&self) -> f32 {
        self.falloff.end
    }

    /// The one that it has hit directly is `spared`.
    pub(super) fn explode(&self, step: &mut Step, area: &Area, spared: Option<Entity>) {
        let centre = area.origin();
        let up = step.units.up();
        step.mark(Mark::Blast { centre, radius: self.radius() });
        let others = step.past.sweep(area).into_iter().filter(|hit| Some(hit.victim) != spared);
        let owner = self.to_owner.and_then(|share| Some((step.past.sweep_shooter(area)?, share)));
        for (hit, taken) in others.take(MAX_VICTIMS).map(|hit| (hit, 1.0)).chain(owner) {
            let away = hit.location - centre;
            let share = self.falloff.share_at(away.norm());
            let damage = self.damage * share * step.strength * taken;
            let strike = step.strike(hit);
            strike.damage = damage;
            strike.push = away.try_normalize(0.0).unwrap_or(up) * strike.push.norm() * share;
            strike.pellet = 0;
            strike.is_splash = true;
            strike.from = centre;
        }
    }
}
