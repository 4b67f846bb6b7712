//! A projectile's flight as a sphere swept along the chords of its parabola.

use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

use super::trace::Trace;
use crate::limits::{MAX_COORDINATE, MAX_PROJECTILE_STEPS, in_range};
use crate::refusal::Refusal;

/// How a kind of projectile flies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "FPredictProjectilePathParams")]
pub struct Ballistics {
    /// Acceleration, in units a second squared. Zero means none.
    pub gravity: Vector3<f32>,
    /// The sphere's radius.
    pub radius: f32,
    /// Steps a second.
    pub sim_frequency: f64,
    /// Seconds after which the flight ends.
    pub max_sim_time: f64,
}

/// One flight, which client and server both step through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProjectilePath {
    ballistics: Ballistics,
    start: Vector3<f64>,
    velocity: Vector3<f64>,
    step_count: u32,
}

impl Ballistics {
    /// Unreal's, in centimetres: 980 down Z, a radius of 5, and 15 steps a second for 2 s.
    pub const UNREAL: Self = Self::new(Vector3::new(0.0, 0.0, -980.0), 5.0, 15.0);

    /// A flight of 2 s, in your world's units. Make `sim_frequency` the client's tick rate.
    pub const fn new(gravity: Vector3<f32>, radius: f32, sim_frequency: f64) -> Self {
        Self { gravity, radius, sim_frequency, max_sim_time: 2.0 }
    }

    /// The flight from `trace_start` at `initial_velocity`, in units a second.
    #[doc(alias = "PredictProjectilePath")]
    pub fn path(&self, trace_start: Point3<f32>, initial_velocity: Vector3<f32>) -> Result<ProjectilePath, Refusal> {
        let sound = [trace_start.coords, initial_velocity, self.gravity].iter().all(in_range)
            && (0.0..=MAX_COORDINATE).contains(&self.radius)
            && self.sim_frequency > 0.0
            && self.max_sim_time > 0.0;
        if !sound {
            return Err(Refusal::BadTrace);
        }
        let step_count = (self.max_sim_time * self.sim_frequency).ceil();
        if step_count > f64::from(MAX_PROJECTILE_STEPS) || self.max_sim_time > f64::from(MAX_COORDINATE) {
            return Err(Refusal::TooLarge);
        }
        Ok(ProjectilePath {
            ballistics: *self,
            start: trace_start.coords.cast(),
            velocity: initial_velocity.cast(),
            step_count: step_count as u32,
        })
    }
}

impl ProjectilePath {
    /// The chord flown in step `index`, counted from 0. `None` once the flight is over.
    pub fn step(&self, index: u32) -> Option<Trace> {
        let after = |steps: u32| self.exact_location(f64::from(steps) / self.ballistics.sim_frequency);
        (index < self.step_count).then(|| Trace::between(after(index), after(index + 1), self.ballistics.radius.into()))
    }

    /// Every chord, in order.
    pub fn steps(&self) -> impl Iterator<Item = Trace> {
        (0..).map_while(|index| self.step(index))
    }

    /// The first `count` chords, less runs of them for which `is_near` is false of a sphere swept around the run.
    pub(crate) fn steps_near(&self, count: u32, is_near: impl Fn(&Trace) -> bool) -> impl Iterator<Item = Trace> {
        let count = count.min(self.step_count);
        let mut next = 0;
        let mut width = count;
        std::iter::from_fn(move || {
            while next < count {
                width = width.min(count - next);
                if width == 1 {
                    (next, width) = (next + 1, 2);
                    return self.step(next - 1);
                }
                (next, width) = if is_near(&self.around(next, next + width)) {
                    (next, width / 2)
                } else {
                    (next + width, width * 2)
                };
            }
            None
        })
    }

    fn around(&self, first: u32, end: u32) -> Trace {
        let [from, to] = [first, end].map(|steps| f64::from(steps) / self.ballistics.sim_frequency);
        let sag = self.ballistics.gravity.cast::<f64>().norm() * (to - from) * (to - from) / 8.0;
        Trace::between(self.exact_location(from), self.exact_location(to), f64::from(self.ballistics.radius) + sag)
    }

    pub(crate) fn ballistics(&self) -> Ballistics {
        self.ballistics
    }

    /// The projectile's velocity at the start, in units a second.
    pub fn initial_velocity(&self) -> Vector3<f32> {
        self.velocity.cast()
    }

    /// The point on the parabola after `seconds` of flight.
    pub fn location(&self, seconds: f64) -> Point3<f32> {
        self.exact_location(seconds).cast().into()
    }

    fn exact_location(&self, seconds: f64) -> Vector3<f64> {
        let seconds = seconds.min(self.ballistics.max_sim_time);
        self.start + self.velocity * seconds + self.ballistics.gravity.cast() * (0.5 * seconds * seconds)
    }
}
