//! A cone from the muzzle.

use hitreg::internal::Keys;
use hitreg::{Area, FileError, Refusal};

use super::MAX_VICTIMS;
use crate::weapons::kind::AnyKind;
use crate::weapons::{Profile, Step, WeaponKind};

#[derive(Clone, Debug)]
struct Melee {
    range: f32,
    degrees: f32,
}

pub(super) fn read(keys: &mut Keys, _damage: f32) -> Result<AnyKind, FileError> {
    let range = keys.number("range", 1.0..=10_000.0)?.unwrap_or(250.0) as f32;
    let degrees = keys.number("angle", 0.0..=180.0)?.unwrap_or(100.0) as f32;
    Ok(AnyKind::new(Melee { range, degrees }))
}

impl WeaponKind for Melee {
    fn profile(&self) -> Profile {
        Profile::swing(self.range)
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let cone = Area::cone(step.pull.muzzle, step.pull.direction, self.range, self.degrees)?;
        for hit in step.past.sweep(&cone.in_line_of_sight()).into_iter().take(MAX_VICTIMS) {
            step.strike(hit);
        }
        Ok(())
    }
}
