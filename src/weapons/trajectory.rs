//! A projectile's way through open air, for zeroing its sight and for the time to kill.

use nalgebra::{Point3, Vector3};

use super::profile::{Issue, Profile};
use crate::flight::FreeFlight;
use crate::unreal::Rotator;

/// To the distance, were it to keep its speed.
const STEPS: f64 = 64.0;
const MAX_STEPS: u32 = 2048;

/// A projectile as it passes some distance.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Passing {
    /// The time since it was fired.
    pub seconds: f64,
    /// How far it is from the line of the muzzle, against its gravity.
    pub height: f32,
}

impl Profile {
    pub(super) fn free_flight(&self, tick_rate: f64, start: Point3<f32>, velocity: Vector3<f32>) -> Option<FreeFlight> {
        let mut flight = FreeFlight::new(self.ballistics(tick_rate)?, start, velocity);
        flight.drag = self.drag;
        Some(flight)
    }

    /// Follows a projectile that is fired `pitch` degrees against its gravity, however long it lasts. Returns `None`
    /// if it does not get as far as `distance`.
    pub fn passing(&self, pitch: f32, distance: f32) -> Option<Passing> {
        let Issue::Projectile { speed, gravity, radius } = self.issue else { return None };
        let issue = Issue::Projectile { speed, gravity: Vector3::z() * -gravity.norm(), radius };
        let rate = STEPS * f64::from(speed / distance);
        let velocity = Rotator::new(pitch, 0.0, 0.0).forward() * speed;
        let mut flight = Self { issue, ..*self }.free_flight(rate, Point3::origin(), velocity)?;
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

    /// The seconds from the trigger to a direct hit at `distance`, with a perfect aim. Returns `None` if there can be
    /// no such hit.
    pub fn seconds_to_hit(&self, distance: f32, tick_rate: f64) -> Option<f64> {
        match self.issue {
            Issue::Ray { range } | Issue::Pellets { range, .. } | Issue::Direction { reach: range } => {
                // A blade meets the edge of its target about a tick before the middle of its swing.
                (distance <= range).then_some((self.lifetime / 2.0 - 1.0 / tick_rate).max(0.0))
            }
            Issue::Projectile { .. } => {
                let passing = self.passing(self.elevation_for(distance)?, distance)?;
                (self.hits_directly && passing.seconds <= self.lifetime).then_some(passing.seconds)
            }
        }
    }

    /// The least pitch against its gravity at which it comes back to the muzzle's height at `distance`, if it can.
    pub(super) fn elevation_for(&self, distance: f32) -> Option<f32> {
        if self.ballistics(1.0)?.gravity == Vector3::zeros() {
            return Some(0.0);
        }
        let clears = |degrees: f32| self.passing(degrees, distance).is_some_and(|at| at.height >= 0.0);
        let mut high = (1..=45_u8).map(f32::from).find(|&degrees| clears(degrees))?;
        let mut low = high - 1.0;
        for _ in 0..20 {
            let middle = low.midpoint(high);
            if clears(middle) { high = middle } else { low = middle }
        }
        Some(high)
    }
}
