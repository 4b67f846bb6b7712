//! A projectile's way through open air, for zeroing its sight and for the time to kill.

use hitreg::FreeFlight;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;

use super::profile::Profile;

/// To the distance, were it to keep its speed.
const STEPS: f64 = 64.0;
const MAX_STEPS: u32 = 2048;

/// A projectile as it passes some distance.
#[derive(Clone, Copy)]
pub(crate) struct Passing {
    pub(crate) seconds: f64,
    /// Centimetres above the muzzle.
    pub(crate) height: f32,
}

impl Profile {
    pub(super) fn free_flight(&self, tick_rate: f64, start: Point3<f32>, velocity: Vector3<f32>) -> Option<FreeFlight> {
        let mut ballistics = self.ballistics(1)?;
        ballistics.sim_frequency = tick_rate;
        let mut flight = FreeFlight::new(ballistics, start, velocity);
        flight.drag = self.drag;
        Some(flight)
    }

    /// For one that is fired `pitch` degrees upwards, however long it lasts. `None` if it does not get that far.
    pub(crate) fn passing(&self, pitch: f32, distance: f32) -> Option<Passing> {
        let speed = self.speed?;
        let rate = STEPS * f64::from(speed / distance);
        let mut flight = self.free_flight(rate, Point3::origin(), Rotator::new(pitch, 0.0, 0.0).forward() * speed)?;
        for step in 0..MAX_STEPS {
            let from = flight.location();
            flight.step(|_| None).ok()?;
            let to = flight.location();
            if to.x >= distance {
                let share = (distance - from.x) / (to.x - from.x);
                let seconds = (f64::from(step) + f64::from(share)) / rate;
                return Some(Passing { seconds, height: from.lerp(&to, share).z });
            }
        }
        None
    }

    /// The least pitch at which it comes back to the muzzle's height at `distance`, if it can.
    pub(crate) fn elevation_for(&self, distance: f32) -> Option<f32> {
        if self.gravity == 0.0 {
            return Some(0.0);
        }
        let up = self.gravity.signum();
        let clears = |degrees: f32| self.passing(up * degrees, distance).is_some_and(|at| up * at.height >= 0.0);
        let mut high = (1..=45_u8).map(f32::from).find(|&degrees| clears(degrees))?;
        let mut low = high - 1.0;
        for _ in 0..20 {
            let middle = low.midpoint(high);
            if clears(middle) { high = middle } else { low = middle }
        }
        Some(up * high)
    }
}
