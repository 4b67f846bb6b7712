//! Where the bullets of one trigger pull go.

use nalgebra::{Point3, Vector2, Vector3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::profile::{Issue, Profile};
use crate::geometry::{ProjectilePath, Trace};
use crate::limits::in_range;
use crate::refusal::Refusal;

/// The cosine and sine of the golden angle, by which each pellet is turned from the one before.
const GOLDEN_TURN: [f32; 2] = [-0.737_368_9, 0.675_490_3];
/// Among single bullets, a share `1 - (1 - r)^this` passes within `r` of the aim, give or take 0.003.
const SPREAD_POWER: f32 = 1.55;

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
    /// The offsets across `aim` of a spiral that is turned at random. Each pellet has its own ring and its own side, so
    /// that no pattern is much tighter than another, and a client gains little by waiting for one.
    fn pattern(count: u32, aim: Vector3<f32>, dice: &mut Dice) -> impl Iterator<Item = Vector3<f32>> + use<> {
        let side = aim.cross(&if aim.x.abs() < 0.9 { Vector3::x() } else { Vector3::y() }).normalize();
        let above = aim.cross(&side);
        let mut way = dice.offset().xy().try_normalize(0.0).unwrap_or(Vector2::x());
        let [cos, sin] = GOLDEN_TURN;
        (0..count).map(move |pellet| {
            way = Vector2::new(way.x * cos - way.y * sin, way.x * sin + way.y * cos);
            let share_within = (pellet as f32 + 0.5) / count as f32;
            (side * way.x + above * way.y) * (1.0 - libm::powf(1.0 - share_within, 1.0 / SPREAD_POWER))
        })
    }

    pub(crate) fn volley(&self) -> Result<Volley, Refusal> {
        if !in_range(&self.muzzle.coords) || !in_range(&self.aim) {
            return Err(Refusal::BadTrace);
        }
        let aim = self.aim.try_normalize(1e-12).ok_or(Refusal::BadTrace)?;
        let mut dice = Dice::new(self.seed, self.shots_before);
        let direction = |offset: Vector3<f32>| (aim + offset * self.scatter).normalize();
        let location = |offset: Vector3<f32>, range: f32| self.muzzle + direction(offset) * (range / Trace::OVERSHOOT);
        Ok(match self.profile.issue {
            Issue::Ray { range } | Issue::Pellets { range, count: 1 } => {
                Volley::Rays(vec![location(dice.offset(), range)])
            }
            Issue::Pellets { range, count } => {
                Volley::Rays(Self::pattern(count, aim, &mut dice).map(|offset| location(offset, range)).collect())
            }
            Issue::Projectile { speed, .. } => {
                Volley::Projectile(self.profile.path(self.tick_rate, self.muzzle, direction(dice.offset()) * speed)?)
            }
            Issue::Direction { .. } => Volley::Direction(direction(dice.offset())),
        })
    }
}
