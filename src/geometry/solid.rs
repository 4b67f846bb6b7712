//! A shape at a place in the world.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rapier3d::math::Pose;
use rapier3d::parry::shape::Shape;
use rapier3d::prelude::Collider;

use super::composite::Composite;
use super::contact::Contact;
use super::convex;
use super::precision::{isometry_of, narrow, widen};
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
        Self::at(collider.shape(), collider.position())
    }
}

impl<'a> Solid<'a> {
    fn at(shape: &'a dyn Shape, pose: &Pose) -> Self {
        Self { shape, pose: isometry_of(pose) }
    }

    /// Where `trace` first touches this.
    #[inline(always)]
    pub(crate) fn cast(&self, trace: &Trace) -> Option<Contact> {
        self.meet_ray(&trace.line(), trace.radius, trace.length)
    }

    /// `ray` and the contact are in the frame that holds this.
    #[inline(always)]
    fn meet_ray(&self, ray: &LocalRay, radius: f64, within: f64) -> Option<Contact> {
        let local = ray.in_frame(&self.pose.cast());
        let contact =
            convex::meet(self.shape, &local, radius).unwrap_or_else(|| self.meet_other(&local, radius, within));
        contact.filter(|contact| contact.distance <= within).map(|contact| self.turned(contact))
    }

    #[inline(never)]
    fn meet_other(&self, ray: &LocalRay, radius: f64, within: f64) -> Option<Contact> {
        let Some(composite) = Composite::of(self.shape) else { return self.meet_with_parry(ray, radius, within) };
        let mut nearest = None;
        composite.search(ray, radius, within, meet_part, |contact| nearest.insert(contact).distance);
        nearest
    }

    /// Calls `meet` with the contact on each piece, or on the whole. `meet` returns how far the search must still go.
    pub(super) fn search(&self, trace: &Trace, within: f64, mut meet: impl FnMut(Contact) -> f64) {
        match Composite::of(self.shape) {
            Some(pieces) => pieces
                .search(&self.localize(trace), trace.radius, within, meet_part, |contact| meet(self.turned(contact))),
            None => self.cast(trace).into_iter().for_each(|contact| _ = meet(contact)),
        }
    }

    #[inline]
    pub(super) fn turned(&self, contact: Contact) -> Contact {
        Contact { normal: self.pose.rotation.cast() * contact.normal, ..contact }
    }

    /// The point on the line of `trace` that is nearest to this, which lies within `reach` of its centre.
    pub(crate) fn nearest_on(&self, trace: &Trace, reach: f64) -> Vector3<f64> {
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
        trace.origin + trace.direction * from
    }

    #[inline]
    pub(crate) fn centre(&self) -> Vector3<f64> {
        self.pose.translation.vector.cast()
    }

    /// A point just inside each end of each of its own three axes.
    pub(crate) fn ends(&self) -> impl Iterator<Item = Vector3<f64>> + use<> {
        let half = widen(self.shape.compute_local_aabb().half_extents()) * 0.98;
        let (centre, rotation) = (self.centre(), self.pose.rotation.cast::<f64>());
        (0..3).flat_map(move |axis| [half[axis], -half[axis]].map(|end| centre + rotation * Vector3::ith(axis, end)))
    }

    /// `point` itself if it is inside.
    pub(crate) fn nearest_to(&self, point: &Vector3<f64>) -> Vector3<f64> {
        let rotation: UnitQuaternion<f64> = self.pose.rotation.cast();
        let local = narrow(rotation.inverse_transform_vector(&(point - self.centre())));
        let projection = self.shape.project_local_point(local, true);
        if projection.is_inside { *point } else { self.centre() + rotation * widen(projection.point) }
    }

    #[inline]
    pub(super) fn localize(&self, trace: &Trace) -> LocalRay {
        trace.line().in_frame(&self.pose.cast())
    }
}

/// Meets one part of a compound, which is a solid in its turn.
pub(super) fn meet_part(shape: &dyn Shape, pose: &Pose, ray: &LocalRay, radius: f64, within: f64) -> Option<Contact> {
    Solid::at(shape, pose).meet_ray(ray, radius, within)
}
