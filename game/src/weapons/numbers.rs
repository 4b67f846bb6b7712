//! A weapon's numbers, in the library's terms.

use hitreg::Ballistics;
use hitreg::nalgebra::Vector3;
use hitreg::referee::{self, Authority};

use super::weapon::{FireMode, Flown, Kind, Projectile, Weapon};

/// Scatter moves a point this far ahead of the muzzle.
pub(crate) const SCATTER_DISTANCE: f32 = 800.0;

impl Projectile {
    /// One step a tick.
    fn ballistics(&self, tick_rate: u32) -> Ballistics {
        let mut ballistics = Ballistics::new(Vector3::z() * -self.gravity, self.radius, tick_rate.into());
        ballistics.max_sim_time = self.lifetime;
        ballistics
    }
}

impl Weapon {
    pub(crate) fn ballistics(&self, tick_rate: u32) -> Option<Ballistics> {
        self.projectile().map(|projectile| projectile.ballistics(tick_rate))
    }

    pub(crate) fn for_referee(&self, tick_rate: u32, snapshot_seconds: f64) -> referee::Weapon {
        let mut numbers = match self.kind {
            Kind::Hitscan { range, .. } => referee::Weapon::hitscan(range, self.fire_delay),
            Kind::Shotgun { range, pellets } => referee::Weapon::shotgun(range, pellets.into(), self.fire_delay),
            Kind::Projectile(projectile) => {
                referee::Weapon::projectile(projectile.speed, projectile.ballistics(tick_rate), self.fire_delay)
            }
            Kind::Melee { .. } => referee::Weapon::aimed(self.fire_delay),
        };
        if let FireMode::Burst { shots, pause } = self.fire_mode {
            numbers.burst_shots = shots;
            numbers.burst_pause = pause;
        }
        numbers.magazine = Some(self.magazine).filter(|&shots| shots != u32::MAX);
        numbers.reload_time = self.reload_time;
        numbers.scatter = self.scatter / SCATTER_DISTANCE;
        numbers.bloom = self.bloom / SCATTER_DISTANCE;
        numbers.max_scatter = self.max_scatter / SCATTER_DISTANCE;
        numbers.authority = match self.projectile().map(|projectile| projectile.flown) {
            _ if !self.server_side_rewind => Authority::Present(0.0),
            _ if self.is_claimed() => Authority::Claim,
            Some(Flown::InPresent) => Authority::Present(snapshot_seconds),
            _ => Authority::View,
        };
        numbers
    }
}
