//! A projectile's explosion.

use hecs::Entity;
use nalgebra::Point3;

use crate::evidence::Mark;
use crate::geometry::Area;
use crate::limits::MAX_VICTIMS;
use crate::past::Hit;
use crate::weapons::damage::Falloff;
use crate::weapons::step::{Owner, Step};

/// In centimetres.
const OWNER_RADIUS: f32 = 18.0;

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
        let owner = self.to_owner.and_then(|share| Some((self.hit_on_owner(step, centre)?, share)));
        for (hit, taken) in others.take(MAX_VICTIMS).map(|hit| (hit, 1.0)).chain(owner) {
            let away = hit.location - centre;
            let outwards = if Some(hit.victim) == step.past.shooter() { -hit.normal } else { up };
            let share = self.falloff.share_at(away.norm());
            let damage = self.damage * share * step.strength * taken;
            let strike = step.strike(hit);
            strike.damage = damage;
            strike.push = away.try_normalize(0.0).unwrap_or(outwards) * strike.push.norm() * share;
            strike.pellet = 0;
            strike.is_splash = true;
            strike.from = centre;
        }
    }

    /// The owner counts as an upright capsule, since they do not draw themselves in the poses that the history has.
    fn hit_on_owner(&self, step: &Step, centre: Point3<f32>) -> Option<Hit> {
        let Owner { eye, height } = step.owner?;
        let up = step.units.up();
        let radius = step.units.of_centimetres(OWNER_RADIUS).min(height);
        let nearest = (height + (centre - eye).dot(&up)).max(radius).min(height);
        [nearest, height / 2.0, height].into_iter().find_map(|level| {
            let on_axis = eye + up * (level - height);
            let location = on_axis + (centre - on_axis).cap_magnitude(radius);
            let is_reached = (location - centre).norm() <= self.radius()
                && step.past.is_in_sight(centre.coords.cast(), location.coords.cast());
            let normal = (centre - on_axis).try_normalize(0.0).unwrap_or(-up);
            if is_reached { step.past.hit_on_shooter(location, normal, up * level) } else { None }
        })
    }
}
