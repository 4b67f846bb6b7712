//! How far a weapon has climbed, and where that points it.

use nalgebra::Vector3;

use crate::weapons::Weapon;

/// The most degrees that a shot is turned by, on each axis.
const MAX_TURN: f32 = 80.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recoil {
    /// How many of the pattern's kicks it had after its last shot.
    kicks: f32,
    /// The second from which it recovers.
    rests_at: f64,
}

impl Recoil {
    fn kicks_at(&self, weapon: &Weapon, now: f64) -> f32 {
        let rested = (now - self.rests_at).max(0.0);
        let recovered = if rested > 0.0 { weapon.recoil.len() as f64 * rested / weapon.recoil_recovery } else { 0.0 };
        (self.kicks - recovered as f32).max(0.0)
    }

    /// Degrees up and to the side.
    pub(super) fn at(&self, weapon: &Weapon, now: f64) -> [f32; 2] {
        let kicks = self.kicks_at(weapon, now);
        let shares = (0..kicks.ceil() as u32).map(|kick| (kicks - kick as f32).min(1.0));
        let taken = weapon.recoil.iter().zip(shares);
        taken.fold([0.0; 2], |[up, side], (kick, share)| [up + kick[0] * share, side + kick[1] * share])
    }

    pub(super) fn kick(&mut self, weapon: &Weapon, now: f64, rests_at: f64) {
        self.kicks = (self.kicks_at(weapon, now) + 1.0).min(weapon.recoil.len() as f32);
        self.rests_at = rests_at;
    }
}

pub(super) fn turn(aim: Vector3<f32>, up: Vector3<f32>, degrees: [f32; 2]) -> Vector3<f32> {
    if degrees == [0.0; 2] {
        return aim;
    }
    let Some(ahead) = aim.try_normalize(0.0) else { return aim };
    let side = up.cross(&ahead).try_normalize(0.0).unwrap_or_default();
    let [rise, swing] = degrees.map(|degrees| libm::tanf(degrees.clamp(-MAX_TURN, MAX_TURN).to_radians()));
    ahead + ahead.cross(&side) * rise + side * swing
}
