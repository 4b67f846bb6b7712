//! Where the bullets of one trigger pull go.

use nalgebra::{Point3, Vector3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::profile::{Issue, Profile};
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
struct Dice(Pcg32);

impl Dice {
    /// The count of shots picks the numbers. A command's number would not do: a client could wait for a good one.
    fn new(seed: u64, shots_before: u64) -> Self {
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

/// All that decides the volley of one shot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draw {
    pub(crate) profile: Profile,
    pub(crate) tick_rate: f64,
    pub(crate) muzzle: Point3<f32>,
    pub(crate) aim: Vector3<f32>,
    pub(crate) scatter: f32,
    pub(crate) seed: u64,
    pub(crate) shots_before: u64,
}

impl Draw {
    pub(crate) fn volley(&self) -> Result<Volley, Refusal> {
        if !in_range(&self.muzzle.coords) || !in_range(&self.aim) {
            return Err(Refusal::BadTrace);
        }
        let aim = self.aim.try_normalize(1e-12).ok_or(Refusal::BadTrace)?;
        let mut dice = Dice::new(self.seed, self.shots_before);
        let mut direction = || (aim + dice.offset() * self.scatter).normalize();
        let mut rays = |count: u32, range: f32| {
            Volley::Rays((0..count).map(|_| self.muzzle + direction() * (range / Trace::OVERSHOOT)).collect())
        };
        Ok(match self.profile.issue {
            Issue::Ray { range } => rays(1, range),
            Issue::Pellets { range, count } => rays(count, range),
            Issue::Projectile { speed, .. } => {
                Volley::Projectile(self.profile.path(self.tick_rate, self.muzzle, direction() * speed)?)
            }
            Issue::Direction { .. } => Volley::Direction(direction()),
        })
    }
}
