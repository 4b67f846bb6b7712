//! A projectile's pursuit of the target that its owner sees.

use hitreg::files::Keys;
use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::{Area, FileError, FreeFlight, Life, Sample};

use crate::weapons::Step;
use crate::weapons::mistakes::dependent;

#[derive(Clone, Copy, Debug)]
pub(super) struct Homing {
    degrees_a_second: f32,
    /// From side to side.
    lock_angle: f32,
    target: Option<(Entity, Life)>,
}

impl Homing {
    pub(super) fn read(keys: &mut Keys) -> Result<Option<Self>, FileError> {
        let rate = keys.number("turn_rate", 1.0..=3600.0)?;
        let angle = dependent(keys, "lock_angle", 0.0..=180.0, ("`turn_rate`", rate.is_some()))?.unwrap_or(30.0);
        Ok(rate.map(|rate| Self { degrees_a_second: rate as f32, lock_angle: angle as f32, target: None }))
    }

    /// Chooses whoever is in sight within `reach`, and nearest to the aim.
    pub(super) fn lock(&mut self, step: &Step, reach: f32) {
        let muzzle = step.pull.muzzle;
        let aim = step.pull.direction;
        let Ok(cone) = Area::cone(muzzle, aim, reach, self.lock_angle) else { return };
        let seen = step.past.sweep(&cone.in_line_of_sight()).into_iter().filter_map(|hit| step.past.sample(hit.victim));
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
