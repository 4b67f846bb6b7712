//! A ray or swept sphere whose numbers have been checked.

use nalgebra::{Point3, Vector3};

use super::bounds::Bounds;
use super::primitives::LocalRay;
use crate::limits::{MAX_COORDINATE, in_range};
use crate::refusal::Refusal;

/// A ray, or a sphere swept along a straight line.
///
/// The constructors refuse numbers that are not finite, so a `Trace` is safe to make from a client's message.
/// One of no length tests its starting point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    pub(crate) origin: Vector3<f64>,
    pub(crate) direction: Vector3<f64>,
    pub(crate) length: f64,
    pub(crate) radius: f64,
}

impl Trace {
    /// How far a score request's ray goes, as a multiple of the distance to its hit location.
    pub(crate) const OVERSHOOT: f32 = 1.25;

    /// A ray from `start` to `end`.
    #[doc(alias = "LineTraceSingleByChannel")]
    #[inline]
    pub fn ray(start: Point3<f32>, end: Point3<f32>) -> Result<Self, Refusal> {
        Self::sphere(start, end, 0.0)
    }

    /// A sphere whose centre goes from `start` to `end`.
    #[inline]
    pub fn sphere(start: Point3<f32>, end: Point3<f32>, radius: f32) -> Result<Self, Refusal> {
        if !(in_range(&start.coords) && in_range(&end.coords) && (0.0..=MAX_COORDINATE).contains(&radius)) {
            return Err(Refusal::BadTrace);
        }
        Ok(Self::between(start.coords.cast(), end.coords.cast(), radius.into()))
    }

    /// The ray by which a score request is judged: through `hit_location`, and a quarter as far again.
    pub fn through(trace_start: Point3<f32>, hit_location: Point3<f32>) -> Result<Self, Refusal> {
        let ray = Self::ray(trace_start, hit_location)?;
        Ok(Self { length: ray.length * f64::from(Self::OVERSHOOT), ..ray })
    }

    /// Where it starts.
    pub fn start(&self) -> Point3<f32> {
        self.point_at(0.0)
    }

    /// Where it ends if it meets nothing.
    pub fn end(&self) -> Point3<f32> {
        self.point_at(self.length)
    }

    /// The sphere's radius, or 0 for a ray.
    pub fn radius(&self) -> f32 {
        self.radius as f32
    }

    #[inline]
    pub(super) fn line(&self) -> LocalRay {
        LocalRay { origin: self.origin, direction: self.direction }
    }

    #[inline]
    pub(crate) fn between(origin: Vector3<f64>, end: Vector3<f64>, radius: f64) -> Self {
        let length = (end - origin).norm();
        let direction = if length > 0.0 { (end - origin) / length } else { Vector3::x() };
        Self { origin, direction, length, radius }
    }

    #[inline]
    pub(crate) fn point_at(&self, distance: f64) -> Point3<f32> {
        (self.origin + self.direction * distance).cast().into()
    }

    /// Negative inside its sphere.
    pub(crate) fn distance_to(&self, point: &Vector3<f64>) -> f64 {
        let offset = point - self.origin;
        (offset - self.direction * offset.dot(&self.direction).clamp(0.0, self.length)).norm() - self.radius
    }

    /// Whether it may touch something inside `bounds` before it has gone `within`.
    pub(crate) fn may_reach(&self, bounds: &Bounds, within: f64) -> bool {
        let (centre, half) = bounds.padded();
        let ray = LocalRay { origin: self.origin - centre, direction: self.direction };
        ray.enter_box(&half.add_scalar(self.radius)).is_some_and(|distance| distance <= within)
    }

    /// Whether its line may touch something inside a sphere.
    pub(crate) fn may_reach_sphere(&self, centre: &Point3<f32>, radius: f32) -> bool {
        let offset = centre.coords.cast::<f64>() - self.origin;
        let reach = f64::from(radius) * 1.01 + self.radius;
        offset.cross(&self.direction).norm_squared() <= reach * reach
    }
}
