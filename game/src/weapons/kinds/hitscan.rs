//! One ray, which may pass through players and walls.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitreg::files::Keys;
use hitreg::nalgebra::Point3;
use hitreg::{FileError, Impact, Refusal, Trace};

use crate::weapons::kind::AnyKind;
use crate::weapons::mistakes::doubt_if_idle;
use crate::weapons::{Mark, Profile, Step, WeaponKind};

/// Centimetres that a surface with no thickness counts as.
const THINNEST: f32 = 1.0;

#[derive(Clone, Debug)]
struct Hitscan {
    range: f32,
    /// Players that it passes through, and the share of its damage that is left after each.
    players: usize,
    kept: f32,
    /// The centimetres of wall that use it up, and the same for each surface that differs, in lower case.
    wall: f32,
    surfaces: Arc<BTreeMap<String, f32>>,
}

pub(super) fn read(keys: &mut Keys, _damage: f32) -> Result<AnyKind, FileError> {
    let players = keys.count("penetration", 0..=16)?.unwrap_or(0) as usize;
    let kept = keys.number("penetration_damage", 0.0..=1.0)?;
    doubt_if_idle(keys, "penetration_damage", kept, ("`penetration`", players > 0));
    let wall = keys.number("wall_penetration", 0.0..=1e4)?.unwrap_or(0.0) as f32;
    let surfaces = keys.numbers_by_name("surface_penetration", 0.0..=1e4)?;
    let surfaces = Arc::new(surfaces.into_iter().map(|entry| (entry.name.to_ascii_lowercase(), entry.value)).collect());
    Ok(AnyKind::new(Hitscan { range: super::range(keys)?, players, kept: kept.unwrap_or(0.5) as f32, wall, surfaces }))
}

#[cfg(feature = "command")]
impl crate::weapons::Weapon {
    /// Those that its `surface_penetration` names, in lower case.
    pub(crate) fn penetrated_surfaces(&self) -> impl Iterator<Item = &str> {
        self.kind.downcast::<Hitscan>().into_iter().flat_map(|kind| kind.surfaces.keys()).map(String::as_str)
    }
}

impl Hitscan {
    fn penetrates(&self) -> bool {
        self.players > 0 || self.wall > 0.0 || !self.surfaces.is_empty()
    }

    /// Returns where it ends.
    fn stop_at_first(step: &mut Step, ray: &Trace) -> Point3<f32> {
        let impact = step.trace(ray);
        let end = impact.as_ref().map_or(ray.end(), Impact::location);
        if let Some(Impact::Character(hit)) = impact {
            step.strike(hit);
        }
        end
    }

    /// Returns where it ends.
    fn penetrate(&self, step: &mut Step, ray: &Trace) -> Point3<f32> {
        let mut victims = 0;
        let mut after_players = 1.0;
        let mut after_walls = 1.0;
        let stop = step.past.trace_through(ray, |impact, thickness| {
            step.mark(impact.into());
            if let Impact::Character(hit) = impact {
                let strike = step.strike(hit.clone());
                strike.damage *= after_players * after_walls;
                // The victim need not be in sight of the muzzle.
                if after_walls < 1.0 {
                    strike.from = hit.location;
                }
                after_players *= self.kept;
                victims += 1;
                return victims <= self.players;
            }
            let limit = self.surfaces.get(&step.surface(impact).to_ascii_lowercase()).unwrap_or(&self.wall);
            after_walls -= thickness.max(THINNEST) / limit;
            after_walls > 0.0
        });
        let end = stop.map_or(ray.end(), |stop| stop.location());
        step.mark(Mark::Line { from: ray.start(), to: end });
        end
    }
}

impl WeaponKind for Hitscan {
    fn profile(&self) -> Profile {
        let ray = Profile::ray(self.range);
        if self.penetrates() { ray } else { ray.claimed() }
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let ray = step.pull.rays().next().ok_or(Refusal::BadTrace)?;
        let end = if self.penetrates() { self.penetrate(step, &ray) } else { Self::stop_at_first(step, &ray) };
        if step.weapon.is_per_second {
            step.mark(Mark::Beam { from: ray.start(), to: end });
        }
        Ok(())
    }
}
