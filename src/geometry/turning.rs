//! A shape that moves and turns at once, such as a blade.

use nalgebra::{Isometry3, Translation3, Vector3};
use rapier3d::parry::query;
use rapier3d::parry::shape::{Cuboid, Shape, Triangle};

use super::blend::slerp;
use super::composite::{Composite, Piece};
use super::precision::{narrow, widen};
use super::solid::{Solid, meet_part};
use super::trace::Trace;
use crate::layout::is_pose;
use crate::refusal::Refusal;

/// The gap that counts as touching, as a share of the shape's reach or of its travel, whichever is longer.
const TOLERANCE: f32 = 0.001;

pub(crate) struct Turning<'a> {
    shape: &'a dyn Shape,
    start: Isometry3<f32>,
    end: Isometry3<f32>,
    /// The furthest that any point of it goes.
    travel: f32,
    tolerance: f32,
    /// A swept sphere that holds it all the way.
    pub(crate) bounds: Trace,
}

/// Where it first touches a solid.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// The share of the way.
    pub(crate) share: f32,
    pub(crate) point: Vector3<f64>,
    pub(crate) normal: Vector3<f32>,
    pub(crate) piece: Option<u32>,
}

impl<'a> Turning<'a> {
    pub(crate) fn new(shape: &'a dyn Shape, start: Isometry3<f32>, end: Isometry3<f32>) -> Result<Self, Refusal> {
        if !(is_pose(&start) && is_pose(&end)) {
            return Err(Refusal::BadTrace);
        }
        let sphere = shape.compute_local_bounding_sphere();
        let reach = sphere.center.length() + sphere.radius;
        let bounds = Trace::sphere(start.translation.vector.into(), end.translation.vector.into(), reach)?;
        let angle = 2.0 * libm::acosf(start.rotation.dot(&end.rotation).abs().min(1.0));
        let travel = bounds.length as f32 + angle * reach;
        Ok(Self { shape, start, end, travel, tolerance: TOLERANCE * travel.max(reach), bounds })
    }

    pub(crate) fn meet(&self, solid: &Solid) -> Option<Touch> {
        // Near the start, where `f32` is precise.
        let pose = Translation3::from(-self.start.translation.vector) * solid.pose;
        let Some(pieces @ (Composite::Mesh(_) | Composite::Terrain(_) | Composite::Voxels(_))) =
            Composite::of(solid.shape)
        else {
            return self.advance_to(solid.shape, pose);
        };
        let mut first: Option<Touch> = None;
        pieces.search(&solid.localize(&self.bounds), self.bounds.radius, self.bounds.length, meet_part, |near| {
            let touch = near.piece.and_then(|piece| match pieces.piece(piece)? {
                Piece::Triangle(corners) => {
                    let [a, b, c] = corners.map(|corner| narrow((pose.cast() * nalgebra::Point3::from(corner)).coords));
                    self.advance_to(&Triangle::new(a, b, c), Isometry3::identity())
                }
                Piece::Solid(own, half) => self.advance_to(&Cuboid::new(half.into()), pose * own),
            });
            let earlier = touch.filter(|touch| first.is_none_or(|first| touch.share < first.share));
            first = earlier.map(|touch| Touch { piece: near.piece, ..touch }).or(first);
            self.bounds.length
        });
        first
    }

    /// Goes on by as much as the gap allows, again and again, so that it passes through nothing.
    fn advance_to(&self, target: &dyn Shape, pose: Isometry3<f32>) -> Option<Touch> {
        let way = self.end.translation.vector - self.start.translation.vector;
        let mut share = 0.0;
        loop {
            let own =
                Isometry3::from_parts((way * share).into(), slerp(&self.start.rotation, &self.end.rotation, share));
            let within = self.travel * (1.0 - share) + self.tolerance;
            let contact = query::contact(&own.into(), self.shape, &pose.into(), target, within).ok()??;
            if contact.dist <= self.tolerance {
                let point = self.bounds.origin + widen(contact.point2);
                return Some(Touch { share, point, normal: contact.normal2.into(), piece: None });
            }
            let next = share + contact.dist / self.travel;
            share = (share < 1.0 && next.is_finite()).then_some(next.min(1.0))?;
        }
    }
}
