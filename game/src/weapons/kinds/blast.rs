//! A projectile's explosion.

use hitreg::files::Keys;
use hitreg::hecs::Entity;
use hitreg::nalgebra::Vector3;
use hitreg::{Area, FileError};

use super::MAX_VICTIMS;
use crate::weapons::file::MAX_DAMAGE;
use crate::weapons::mistakes::{centimetres, dependent};
use crate::weapons::weapon::Falloff;
use crate::weapons::{Mark, Step};

#[derive(Clone, Copy, Debug)]
pub(super) struct Blast {
    damage: f32,
    falloff: Falloff,
    /// The share of its damage that its owner takes, if it touches them at all.
    to_owner: Option<f32>,
}

impl Blast {
    pub(super) fn read(keys: &mut Keys, direct_damage: f32) -> Result<Option<Self>, FileError> {
        let given = keys.number("blast_damage", 0.0..=MAX_DAMAGE)?;
        let inner = keys.number("blast_inner", 0.0..=1e5)?;
        let outer = centimetres(keys, "blast_outer", inner.unwrap_or(0.0)..=1e5, 20.0)?;
        let is_there = given.or(inner).or(outer).is_some();
        let end = if is_there { keys.required(outer) as f32 } else { 0.0 };
        let damage = given.unwrap_or(direct_damage.into());
        let least = dependent(keys, "blast_least_damage", 0.0..=damage, ("`blast_outer`", is_there))?;
        let to_owner = dependent(keys, "self_damage", 0.0..=10.0, ("`blast_outer`", is_there))?;
        let least = least.filter(|_| damage > 0.0).map_or(0.0, |least| least / damage) as f32;
        Ok(is_there.then_some(Self {
            damage: damage as f32,
            falloff: Falloff { start: inner.unwrap_or(0.0) as f32, end, least },
            to_owner: to_owner.map(|share| share as f32),
        }))
    }

    pub(super) fn radius(&self) -> f32 {
        self.falloff.end
    }

    /// The one that it has hit directly is `spared`.
    pub(super) fn explode(&self, step: &mut Step, area: &Area, spared: Option<Entity>) {
        let centre = area.origin();
        step.mark(Mark::Blast { centre, radius: self.radius() });
        let others = step.past.sweep(area).into_iter().filter(|hit| Some(hit.victim) != spared);
        let owner = self.to_owner.and_then(|share| Some((step.past.sweep_shooter(area)?, share)));
        for (hit, taken) in others.take(MAX_VICTIMS).map(|hit| (hit, 1.0)).chain(owner) {
            let away = hit.location - centre;
            let share = self.falloff.share_at(away.norm());
            let damage = self.damage * share * step.strength * taken;
            let strike = step.strike(hit);
            strike.damage = damage;
            strike.push = away.try_normalize(0.0).unwrap_or_else(Vector3::z) * strike.push.norm() * share;
            strike.pellet = 0;
            strike.is_splash = true;
            strike.from = centre;
        }
    }
}
