//! A projectile's pursuit of the target that its owner sees.

use hecs::Entity;
use nalgebra::{Point3, Vector3};

use crate::flight::FreeFlight;
use crate::frame::Life;
use crate::geometry::Area;
use crate::history::Sample;
use crate::weapons::step::Step;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Homing {
    pub(in crate::weapons) degrees_a_second: f32,
    /// From side to side.
    pub(in crate::weapons) lock_angle: f32,
    pub(in crate::weapons) target: Option<(Entity, Life)>,
}

impl Homing {
    /// Chooses whoever is in sight within `reach`, and nearest to the aim.
    pub(super) fn lock(&mut self, step: &Step, reach: f32) {
        let muzzle = step.pull.muzzle;
        let aim = step.pull.direction;
        let Ok(cone) = Area::cone(muzzle, aim, reach, self.lock_angle) else { return };
        let seen = step.past.sweep(&cone.in_line_of_sight()).into_iter().filter_map(|hit| step.past.sample(hit.victim));
        let seen = seen.filter(|sample| !step.side.spares(sample.team()));
        let closeness = |sample: &Sample| (centre_of(sample) - muzzle).normalize().dot(&aim);
        let best = seen.max_by(|a, b| closeness(a).total_cmp(&closeness(b)));
        self.target = best.map(|sample| (sample.entity(), sample.life()));
    }

    /// Once its target has died or left, it flies straight on.
    pub(super) fn steer(&mut self, step: &Step, flight: &mut FreeFlight) {
        let Some(target) = self.target else { return };
        match step.past.samples().find(|sample| (sample.entity(), sample.life()) == target) {
            Some(sample) => flight.steer(centre_of(&sample), self.degrees_a_second * step.seconds),
            None => self.target = None,
        }
    }
}

/// By the volumes of its hitboxes.
fn centre_of(sample: &Sample) -> Point3<f32> {
    let mut sum = Vector3::zeros();
    let mut volume = 0.0;
    for (_, placed) in sample.hitboxes() {
        sum += placed.location.coords * placed.extent.product();
        volume += placed.extent.product();
    }
    (sum / volume).into()
}
