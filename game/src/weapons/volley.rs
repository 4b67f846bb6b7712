//! Where the bullets of one trigger pull go. Both ends compute it from the same quantized numbers.

use hitreg::nalgebra::Vector3;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg::{Ballistics, ProjectilePath, Refusal, Trace};
use rand::Rng;
use rand_pcg::Pcg32;

use super::armoury::Round;
use super::weapon::{Kind, Projectile, Weapon};
use crate::protocol::Facing;

/// Scatter moves a point this far ahead of the muzzle.
pub(crate) const SCATTER_DISTANCE: f32 = 800.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Volley {
    /// A hit location for each bullet or pellet.
    Rays(Vec<NetQuantize>),
    /// The initial velocity.
    Projectile(NetQuantize100),
    /// The direction of a melee attack.
    Swing(Vector3<f32>),
}

impl Volley {
    pub(crate) fn new(
        weapon: &Weapon,
        muzzle: NetQuantize,
        facing: Facing,
        seed: u64,
        Round { shots_before, in_string }: Round,
    ) -> Self {
        let spread = (weapon.scatter + weapon.bloom * in_string as f32).min(weapon.max_scatter.max(weapon.scatter));
        let mut dice = Pcg32::new(seed ^ shots_before.wrapping_mul(0x9e37_79b9_7f4a_7c15), shots_before);
        let ahead = facing.rotator().forward() * SCATTER_DISTANCE;
        let mut direction = || (ahead + scatter(&mut dice) * spread).normalize();
        let mut rays = |count: u8, range: f32| {
            Self::Rays((0..count).map(|_| (muzzle.point() + direction() * (range / Trace::OVERSHOOT)).into()).collect())
        };
        match weapon.kind {
            Kind::Hitscan { range, .. } => rays(1, range),
            Kind::Shotgun { range, pellets } => rays(pellets, range),
            Kind::Projectile(projectile) => Self::Projectile((direction() * projectile.speed).into()),
            Kind::Melee { .. } => Self::Swing(direction()),
        }
    }
}

/// A random direction times a random length of up to 1.
fn scatter(dice: &mut Pcg32) -> Vector3<f32> {
    // From raw bits, which no new version of rand can change.
    let mut unit = || (dice.next_u32() >> 8) as f32 / (1 << 24) as f32;
    loop {
        let point = Vector3::new(unit(), unit(), unit()).map(|part| 2.0 * part - 1.0);
        if (1e-4..=1.0).contains(&point.norm_squared()) {
            return point.normalize() * unit();
        }
    }
}

impl Weapon {
    /// One step a tick.
    pub(crate) fn ballistics(&self, tick_rate: u32) -> Option<Ballistics> {
        let Projectile { gravity, radius, lifetime, .. } = self.projectile()?;
        let mut ballistics = Ballistics::new(Vector3::z() * -gravity, radius, tick_rate.into());
        ballistics.max_sim_time = lifetime;
        Some(ballistics)
    }

    pub(crate) fn path(
        &self,
        start: NetQuantize,
        velocity: NetQuantize100,
        tick_rate: u32,
    ) -> Result<ProjectilePath, Refusal> {
        self.ballistics(tick_rate).ok_or(Refusal::BadTrace)?.path(start.point(), velocity.vector())
    }
}
