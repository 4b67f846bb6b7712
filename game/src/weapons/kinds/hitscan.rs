//! One ray, which may pass through players.

use hitreg::internal::Keys;
use hitreg::{FileError, Impact, Refusal};

use crate::weapons::kind::AnyKind;
use crate::weapons::{Profile, Step, WeaponKind};

#[derive(Clone, Debug)]
struct Hitscan {
    range: f32,
    /// Players that it passes through, and the share of its damage that is left after each.
    penetration: usize,
    kept: f32,
}

pub(super) fn read(keys: &mut Keys, _damage: f32) -> Result<AnyKind, FileError> {
    let penetration = keys.count("penetration", 0..=16)?.unwrap_or(0) as usize;
    let kept = keys.number("penetration_damage", 0.0..=1.0)?.unwrap_or(0.5) as f32;
    Ok(AnyKind::new(Hitscan { range: super::range(keys)?, penetration, kept }))
}

impl WeaponKind for Hitscan {
    fn profile(&self) -> Profile {
        let ray = Profile::ray(self.range);
        if self.penetration == 0 { ray.claimed() } else { ray }
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let ray = step.pull.rays().next().ok_or(Refusal::BadTrace)?;
        let impacts = if self.penetration == 0 { Vec::from_iter(step.trace(&ray)) } else { step.past.trace_all(&ray) };
        let mut victims = Vec::new();
        let mut share = 1.0;
        for hit in impacts.into_iter().map_while(Impact::into_hit) {
            if victims.len() <= self.penetration && !victims.contains(&hit.victim) {
                victims.push(hit.victim);
                step.strike(hit).damage *= share;
                share *= self.kept;
            }
        }
        Ok(())
    }
}
