//! Where the bullets of one trigger pull go.

use nalgebra::{Point3, Vector3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::shot::Trigger;
use super::weapon::Kind;
use crate::geometry::{ProjectilePath, Trace};
use crate::limits::in_range;
use crate::refusal::Refusal;

/// Where the bullets of one trigger pull go, after scatter. Client and server get the same bits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Volley {
    /// A hit location for each bullet or pellet. [`Trace::through`] it reaches the weapon's range.
    Rays(Vec<Point3<f32>>),
    /// The flight of a projectile.
    Projectile(ProjectilePath),
    /// The unit direction of an [aimed](super::Weapon::aimed) weapon.
    Direction(Vector3<f32>),
}

/// The random numbers of one shot.
pub(super) struct Dice(Pcg32);

impl Dice {
    /// The count of shots picks the numbers. A command's number would not do: a client could wait for a good one.
    pub(super) fn new(seed: u64, shots_before: u64) -> Self {
        Self(Pcg32::new(seed ^ shots_before.wrapping_mul(0x9e37_79b9_7f4a_7c15), shots_before))
    }

    /// From raw bits, which no new version of rand can change.
    fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A random direction times a random length of up to 1.
    fn offset(&mut self) -> Vector3<f32> {
        loop {
            let point = Vector3::new(self.unit(), self.unit(), self.unit()).map(|part| 2.0 * part - 1.0);
            if (1e-4..=1.0).contains(&point.norm_squared()) {
                return point.normalize() * self.unit();
            }
        }
    }
}

impl Volley {
    pub(super) fn new(kind: Kind, trigger: &Trigger, scatter: f32, mut dice: Dice) -> Result<Self, Refusal> {
        let is_sound = in_range(&trigger.muzzle.coords) && in_range(&trigger.aim);
        let aim = trigger.aim.try_normalize(1e-12).filter(|_| is_sound).ok_or(Refusal::BadTrace)?;
        let mut direction = || (aim + dice.offset() * scatter).normalize();
        let mut rays = |count: u32, range: f32| {
            Self::Rays((0..count).map(|_| trigger.muzzle + direction() * (range / Trace::OVERSHOOT)).collect())
        };
        Ok(match kind {
            Kind::Hitscan { range } => rays(1, range),
            Kind::Shotgun { range, pellets } => rays(pellets, range),
            Kind::Projectile { speed, ballistics } => {
                Self::Projectile(ballistics.path(trigger.muzzle, direction() * speed)?)
            }
            Kind::Aimed => Self::Direction(direction()),
        })
    }
}
