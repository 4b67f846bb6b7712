//! One ray, which may pass through players and walls.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Point3;

use crate::evidence::Mark;
use crate::geometry::Trace;
use crate::past::Impact;
use crate::refusal::Refusal;
use crate::weapons::kind::WeaponKind;
use crate::weapons::profile::Profile;
use crate::weapons::step::Step;

/// Centimetres that a surface with no thickness counts as.
const THINNEST: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hitscan {
    pub(in crate::weapons) range: f32,
    /// Players that it passes through, and the share of its damage that is left after each.
    pub(in crate::weapons) players: usize,
    pub(in crate::weapons) kept: f32,
    /// The thickness of wall that uses it up, and the same for each surface that differs, in lower case.
    pub(in crate::weapons) wall: f32,
    pub(in crate::weapons) surfaces: Arc<BTreeMap<String, f32>>,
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
            after_walls -= thickness.max(step.units.of_centimetres(THINNEST)) / limit;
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
        if step.damage.is_per_second {
            step.mark(Mark::Beam { from: ray.start(), to: end });
        }
        Ok(())
    }
}
