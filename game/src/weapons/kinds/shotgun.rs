//! A ray for each pellet.

use hitreg::files::Keys;
use hitreg::{FileError, Impact, Refusal};

use crate::weapons::kind::AnyKind;
use crate::weapons::{MAX_STRIKES, Profile, Step, WeaponKind};

#[derive(Clone, Debug)]
struct Shotgun {
    pellets: u32,
    range: f32,
}

pub(super) fn read(keys: &mut Keys, _damage: f32) -> Result<AnyKind, FileError> {
    let pellets = keys.count("pellets", 1..=MAX_STRIKES as u32)?;
    Ok(AnyKind::new(Shotgun { pellets: keys.required(pellets), range: super::range(keys)? }))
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
