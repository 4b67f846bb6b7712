//! A shape at a place in the world.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::query::{self, Ray, ShapeCastOptions};
use rapier3d::parry::shape::{Ball, Shape, TypedShape};
use rapier3d::prelude::Collider;

use super::primitives::LocalRay;
use super::trace::Trace;

/// A hitbox, a piece of cover or a wall. Every query meets all three through this type.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub(crate) shape: &'a dyn Shape,
    pub(crate) pose: Isometry3<f32>,
}

impl<'a> From<&'a Collider> for Solid<'a> {
    fn from(collider: &'a Collider) -> Self {
        // Copied part by part: `.into()` would normalize the rotation again, and change its last bits.
        let pose = collider.position();
        let rotation = UnitQuaternion::new_unchecked(pose.rotation.to_array().into());
        Self { shape: collider.shape(), pose: Isometry3::from_parts(pose.translation.to_array().into(), rotation) }
    }
}

impl Solid<'_> {
    /// How far `trace` goes before it touches this.
    #[inline(always)]
    pub(crate) fn cast(&self, trace: &Trace) -> Option<f64> {
        let ray = self.localize(trace);
        let distance = match self.shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => ray.enter_rounded_box(&widen(cuboid.half_extents), trace.radius),
            TypedShape::Ball(ball) => ray.enter_sphere(&Vector3::zeros(), f64::from(ball.radius) + trace.radius),
            TypedShape::Capsule(capsule) => {
                let radius = f64::from(capsule.radius) + trace.radius;
                ray.enter_capsule(&widen(capsule.segment.a), &widen(capsule.segment.b), radius)
            }
            _ => self.cast_with_parry(&ray, trace),
        };
        distance.filter(|&distance| distance <= trace.length)
    }

    /// How far `shape`, turned by `rotation`, goes before it touches this. The trace's sphere must hold the shape.
    pub(crate) fn cast_shape(&self, trace: &Trace, shape: &dyn Shape, rotation: &UnitQuaternion<f32>) -> Option<f64> {
        let ray = self.localize(trace);
        let (skipped, length) = self.approach(&ray, trace)?;
        let rotation = self.pose.rotation.inverse() * rotation;
        let start = Pose::from_parts(narrow(ray.origin + ray.direction * skipped), rotation.into());
        let options = ShapeCastOptions::with_max_time_of_impact(length as f32);
        let contact = query::cast_shapes(
            &start,
            narrow(ray.direction),
            shape,
            &Pose::IDENTITY,
            Vector::ZERO,
            self.shape,
            options,
        );
        Some(skipped + f64::from(contact.ok()??.time_of_impact))
    }

    /// The least distance between `trace` and this, which lies within `reach` of its centre.
    pub(crate) fn gap_to(&self, trace: &Trace, reach: f64) -> f64 {
        let abreast = (self.centre() - trace.origin).dot(&trace.direction);
        let [mut from, mut to] = [abreast - reach, abreast + reach].map(|along| along.clamp(0.0, trace.length));
        let away = |along: f64| {
            let point = trace.origin + trace.direction * along;
            point - self.nearest_to(&point)
        };
        // The distance from a line to a convex shape has one minimum.
        for _ in 0..16 {
            let middle = from.midpoint(to);
            *(if away(middle).dot(&trace.direction) < 0.0 { &mut from } else { &mut to }) = middle;
        }
        if self.cast(trace).is_some() { 0.0 } else { (away(from).norm() - trace.radius).max(f64::EPSILON) }
    }

    #[inline]
    pub(crate) fn centre(&self) -> Vector3<f64> {
        self.pose.translation.vector.cast()
    }

    /// `point` itself if it is inside.
    pub(super) fn nearest_to(&self, point: &Vector3<f64>) -> Vector3<f64> {
        let rotation: UnitQuaternion<f64> = self.pose.rotation.cast();
        let local = narrow(rotation.inverse_transform_vector(&(point - self.centre())));
        let projection = self.shape.project_local_point(local, true);
        if projection.is_inside { *point } else { self.centre() + rotation * widen(projection.point) }
    }

    #[inline]
    fn localize(&self, trace: &Trace) -> LocalRay {
        let pose: Isometry3<f64> = self.pose.cast();
        LocalRay {
            origin: pose.rotation.inverse_transform_vector(&(trace.origin - pose.translation.vector)),
            direction: pose.rotation.inverse_transform_vector(&trace.direction),
        }
    }

    /// The stretch of `trace` that passes near the shape, since parry's `f32` loses centimetres from afar.
    fn approach(&self, ray: &LocalRay, trace: &Trace) -> Option<(f64, f64)> {
        let sphere = self.shape.compute_local_bounding_sphere();
        let reach = (f64::from(sphere.radius) + trace.radius) * 1.1;
        let skipped = ray.enter_sphere(&widen(sphere.center), reach).filter(|&skipped| skipped <= trace.length)?;
        Some((skipped, (trace.length - skipped).min(2.0 * reach)))
    }

    fn cast_with_parry(&self, ray: &LocalRay, trace: &Trace) -> Option<f64> {
        if trace.radius > 0.0 {
            return self.cast_shape(trace, &Ball::new(trace.radius as f32), &UnitQuaternion::identity());
        }
        let (skipped, length) = self.approach(ray, trace)?;
        let near = Ray::new(narrow(ray.origin + ray.direction * skipped), narrow(ray.direction));
        Some(skipped + f64::from(self.shape.cast_local_ray(&near, length as f32, true)?))
    }
}

#[inline]
pub(super) fn widen(vector: Vector) -> Vector3<f64> {
    Vector3::<f32>::from(vector).cast()
}

pub(super) fn narrow(vector: Vector3<f64>) -> Vector {
    vector.cast::<f32>().into()
}
