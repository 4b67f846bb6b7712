//! A ray for each pellet.

use crate::past::Impact;
use crate::refusal::Refusal;
use crate::weapons::kind::WeaponKind;
use crate::weapons::profile::Profile;
use crate::weapons::step::Step;

#[derive(Clone, Debug)]
pub(crate) struct Shotgun {
    pub(in crate::weapons) pellets: u32,
    pub(in crate::weapons) range: f32,
}

impl WeaponKind for Shotgun {
    fn profile(&self) -> Profile {
        Profile::pellets(self.pellets, self.range).claimed()
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        for (pellet, ray) in (0..).zip(step.pull.rays()) {
            if let Some(Impact::Character(hit)) = step.trace(&ray) {
                step.strike(hit).pellet = pellet;
            }
        }
        Ok(())
    }
}
