//! A cone from the muzzle, or a blade that is swung through an arc.

use hecs::Entity;
use nalgebra::{Isometry3, Point3, UnitQuaternion};
use rapier3d::prelude::{Capsule, Vector};

use crate::evidence::Mark;
use crate::geometry::{Area, Trace};
use crate::limits::MAX_VICTIMS;
use crate::past::Impact;
use crate::refusal::Refusal;
use crate::unreal::Rotator;
use crate::weapons::kind::WeaponKind;
use crate::weapons::profile::Profile;
use crate::weapons::step::Step;

/// The share of the reach that is arm and not blade.
const HILT: f32 = 0.1;
/// The most degrees that are cast at once, since a cast turns by the shorter way.
const MAX_TURN: f32 = 120.0;

#[derive(Clone, Debug)]
pub(crate) struct Cone {
    pub(in crate::weapons) range: f32,
    pub(in crate::weapons) degrees: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Blade {
    pub(in crate::weapons) range: f32,
    pub(in crate::weapons) degrees: f32,
    pub(in crate::weapons) seconds: f64,
    pub(in crate::weapons) radius: f32,
    pub(in crate::weapons) victims: Vec<Entity>,
}

impl WeaponKind for Cone {
    fn profile(&self) -> Profile {
        Profile::swing(self.range)
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let cone = Area::cone(step.muzzle, step.pull.direction, self.range, self.degrees)?;
        let tip = step.muzzle + step.pull.direction * self.range;
        step.mark(Mark::Cone { apex: step.muzzle, tip, degrees: self.degrees });
        // Whoever it is aimed at is struck there, and not in the limb that is nearest.
        let mut aimed_at = step.past.trace(&Trace::ray(step.muzzle, tip)?).and_then(Impact::into_hit);
        for hit in step.past.sweep(&cone.in_line_of_sight()).into_iter().take(MAX_VICTIMS) {
            step.strike(aimed_at.take_if(|aimed_at| aimed_at.victim == hit.victim).unwrap_or(hit));
        }
        Ok(())
    }
}

/// A blade goes from left to right, about the aim of its pull. Its pivot moves with its owner.
impl WeaponKind for Blade {
    fn profile(&self) -> Profile {
        Profile::swing(self.range).lasting(self.seconds)
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let yaw_after =
            |steps: u32| ((steps as f32 * step.seconds / self.seconds as f32).min(1.0) - 0.5) * self.degrees;
        let (mut from, to) = (yaw_after(step.number), yaw_after(step.number + 1));
        let tip = (self.range - self.radius).max(0.0);
        let blade = Capsule::new(Vector::X * tip * HILT, Vector::X * tip, self.radius);
        loop {
            let next = to.min(from + MAX_TURN);
            let tips = [from, next].map(|yaw| pose(step, yaw) * Point3::new(tip, 0.0, 0.0));
            step.mark(Mark::Arc {
                pivot: step.muzzle,
                from: tips[0],
                to: tips[1],
                hilt: tip * HILT,
                radius: self.radius,
            });
            for impact in step.past.cast_turning_shape(&blade, pose(step, from), pose(step, next))? {
                self.cut(step, impact)?;
            }
            if next == to {
                return Ok(());
            }
            from = next;
        }
    }
}

impl Blade {
    /// A blade is not stopped by a wall, but does not cut through one.
    fn cut(&mut self, step: &mut Step, impact: Impact) -> Result<(), Refusal> {
        let Some(hit) = impact.into_hit().filter(|hit| !self.victims.contains(&hit.victim)) else { return Ok(()) };
        let between = step.past.trace_all(&Trace::ray(step.muzzle, hit.location)?);
        if between.iter().all(|impact| matches!(impact, Impact::Character(_))) {
            self.victims.push(hit.victim);
            step.mark(Mark::Impact { location: hit.location, normal: hit.normal });
            step.strike(hit);
        }
        Ok(())
    }
}

/// At the muzzle, with its X `yaw` degrees to the right of the aim.
fn pose(step: &Step, yaw: f32) -> Isometry3<f32> {
    let axes = step.units.to_unreal();
    let aim = UnitQuaternion::from(Rotator::facing(axes.vector(step.pull.direction)));
    let turned = aim * UnitQuaternion::from(Rotator::new(0.0, yaw, 0.0));
    Isometry3::from_parts(step.muzzle.into(), axes.rotation_back(turned))
}
