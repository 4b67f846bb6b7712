//! The casts that go to parry: of any shape but a ball, and at a shape that we do not know.

use nalgebra::UnitQuaternion;
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::query::{self, Ray, ShapeCastOptions};
use rapier3d::parry::shape::{Ball, Cuboid, Shape, Triangle};

use super::composite::{Composite, Piece};
use super::contact::Contact;
use super::precision::{narrow, widen};
use super::primitives::LocalRay;
use super::solid::{Solid, meet_part};
use super::trace::Trace;

impl Solid<'_> {
    /// Where `shape`, turned by `rotation`, first touches this. The trace's sphere must hold the shape.
    pub(crate) fn cast_shape(
        &self,
        trace: &Trace,
        shape: &dyn Shape,
        rotation: &UnitQuaternion<f32>,
    ) -> Option<Contact> {
        if shape.as_ball().is_some() {
            return self.cast(trace);
        }
        let ray = self.localize(trace);
        let rotation = self.pose.rotation.inverse() * rotation;
        let Some(pieces @ (Composite::Mesh(_) | Composite::Terrain(_) | Composite::Voxels(_))) =
            Composite::of(self.shape)
        else {
            return sweep_with_parry(self.shape, &ray, trace, shape, rotation).map(|contact| self.turned(contact));
        };
        // parry's own search skips cells, so it is given one piece at a time.
        let mut nearest: Option<Contact> = None;
        pieces.search(&ray, trace.radius, trace.length, meet_part, |near| {
            let contact = near.piece.and_then(|piece| match pieces.piece(piece)? {
                Piece::Triangle(corners) => {
                    let [a, b, c] = corners.map(|corner| narrow(corner - corners[0]));
                    sweep_with_parry(&Triangle::new(a, b, c), &ray.seen_from(corners[0]), trace, shape, rotation)
                }
                Piece::Solid(pose, half) => {
                    let ray = ray.seen_from(pose.translation.vector.cast());
                    sweep_with_parry(&Cuboid::new(half.into()), &ray, trace, shape, rotation)
                }
            });
            let contact = contact.map(|contact| Contact { piece: near.piece, ..contact });
            nearest = nearest.into_iter().chain(contact).reduce(Contact::nearer);
            nearest.map_or(trace.length, |nearest| nearest.distance)
        });
        nearest.map(|contact| self.turned(contact))
    }

    /// For a polyline, a segment or a shape of the user's own.
    pub(super) fn meet_with_parry(&self, ray: &LocalRay, radius: f64, length: f64) -> Option<Contact> {
        let trace = Trace { origin: ray.origin, direction: ray.direction, length, radius };
        if radius > 0.0 {
            return sweep_with_parry(self.shape, ray, &trace, &Ball::new(radius as f32), UnitQuaternion::identity());
        }
        let (skipped, length) = approach(self.shape, ray, &trace)?;
        let near = Ray::new(narrow(ray.at(skipped)), narrow(ray.direction));
        let hit = self.shape.cast_local_ray_and_get_normal(&near, length as f32, true)?;
        Some(Contact::new(skipped + f64::from(hit.time_of_impact), widen(hit.normal)))
    }
}

/// In the frame of `target`.
fn sweep_with_parry(
    target: &dyn Shape,
    ray: &LocalRay,
    trace: &Trace,
    shape: &dyn Shape,
    rotation: UnitQuaternion<f32>,
) -> Option<Contact> {
    let (skipped, length) = approach(target, ray, trace)?;
    let start = Pose::from_parts(narrow(ray.at(skipped)), rotation.into());
    let options = ShapeCastOptions::with_max_time_of_impact(length as f32);
    let hit = query::cast_shapes(&start, narrow(ray.direction), shape, &Pose::IDENTITY, Vector::ZERO, target, options);
    let hit = hit.ok()??;
    Some(Contact::new(skipped + f64::from(hit.time_of_impact), widen(hit.normal2)))
}

/// The stretch of `trace` that passes near `target`, since parry's `f32` loses centimetres from afar.
fn approach(target: &dyn Shape, ray: &LocalRay, trace: &Trace) -> Option<(f64, f64)> {
    let sphere = target.compute_local_bounding_sphere();
    let reach = (f64::from(sphere.radius) + trace.radius) * 1.1;
    let skipped = ray.enter_sphere(&widen(sphere.center), reach).filter(|&skipped| skipped <= trace.length)?;
    Some((skipped, (trace.length - skipped).min(2.0 * reach)))
}
