//! A weapon's numbers, in the library's terms.

use hitreg::referee::{self, Authority};

use super::profile::{Judge, Profile};
use super::weapon::{FireMode, Weapon};

/// Scatter moves a point this far ahead of the muzzle.
pub(crate) const SCATTER_DISTANCE: f32 = 800.0;

impl Weapon {
    pub(crate) fn for_referee(&self, tick_rate: u32, snapshot_seconds: f64) -> referee::Weapon {
        let Profile { range, pellets, is_swing, speed, lifetime, judge, .. } = self.profile;
        let mut numbers = match (speed.zip(self.profile.ballistics(tick_rate)), pellets) {
            (Some((speed, ballistics)), _) => referee::Weapon::projectile(speed, ballistics, self.fire_delay),
            (None, Some(pellets)) => referee::Weapon::shotgun(range, pellets, self.fire_delay),
            (None, None) if is_swing => referee::Weapon::aimed(self.fire_delay),
            (None, None) => referee::Weapon::hitscan(range, self.fire_delay),
        };
        numbers.own_steps = (self.profile.lasts() && !self.is_claimed()).then_some(lifetime);
        numbers.charges = self.fire_mode == FireMode::Charge;
        if let FireMode::Burst { shots, pause } = self.fire_mode {
            numbers.burst_shots = shots;
            numbers.burst_pause = pause;
        }
        numbers.magazine = Some(self.magazine).filter(|&shots| shots != u32::MAX);
        numbers.reload_time = self.reload_time;
        numbers.scatter = self.scatter / SCATTER_DISTANCE;
        numbers.bloom = self.bloom / SCATTER_DISTANCE;
        numbers.max_scatter = self.max_scatter / SCATTER_DISTANCE;
        numbers.moving_scatter = self.moving_scatter / SCATTER_DISTANCE;
        numbers.reserve = self.reserve;
        numbers.recoil.clone_from(&self.recoil);
        numbers.recoil_recovery = self.recoil_recovery;
        numbers.elevation = self.elevation;
        numbers.charge_time = self.charge.time;
        numbers.uncharged_speed = self.charge.speed;
        numbers.authority = match judge {
            _ if !self.server_side_rewind => Authority::Present(0.0),
            _ if self.is_claimed() => Authority::Claim,
            Judge::Present => Authority::Present(snapshot_seconds),
            _ => Authority::View,
        };
        numbers
    }
}
