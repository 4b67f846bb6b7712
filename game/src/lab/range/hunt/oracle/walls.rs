//! What stands in the way of a shot, by rapier's own ray casts.

use hitreg::ServerTime;
use hitreg::nalgebra::{Isometry3, Point3, Vector3};
use hitreg::rapier3d::prelude::{PhysicsWorld, QueryFilter, Ray};

use crate::level::Arena;

/// Centimetres by which a line must be inside a wall, so that rounding and grazing do not count.
const DEPTH: f32 = 3.0;
/// Centimetres around a waist.
const ROOM: f32 = 60.0;

pub(in crate::lab::range) struct Walls {
    physics: PhysicsWorld,
    arena: Arena,
}

impl Walls {
    pub(super) fn new(arena: &Arena) -> Self {
        Self { physics: arena.physics().0, arena: arena.clone() }
    }

    pub(in crate::lab::range) fn has_room(&self, point: Point3<f32>) -> bool {
        let nearest = self.physics.project_point(point.into(), ROOM, true, QueryFilter::default());
        nearest.is_none_or(|(_, nearest)| (Point3::from(nearest.point) - point).norm() >= ROOM)
    }

    /// Whether a mover, other than the one that they `ride`, is near enough to shove a player at `feet`.
    pub(super) fn may_shove(&self, feet: Point3<f32>, ride: Option<u8>, time: ServerTime) -> bool {
        let mut others = (0..).zip(self.arena.movers()).filter(|&(index, _)| Some(index) != ride);
        others.any(|(_, mover)| {
            let pose: Isometry3<f32> = mover.pose_at(time).cast();
            mover.mesh.shape.distance_to_point(&pose.into(), (feet + Vector3::z() * ROOM).into(), true) < 2.0 * ROOM
        })
    }

    /// Whether something that stands still is in the way.
    pub(in crate::lab::range) fn blocks(&self, from: Point3<f32>, to: Point3<f32>) -> bool {
        all_near(from, to, |ray| self.physics.cast_ray(ray, 1.0, true, QueryFilter::default()).is_some())
    }

    /// Whether one door or mover is in the way at all of `times`.
    pub(super) fn is_shut(
        &self,
        from: Point3<f32>,
        to: Point3<f32>,
        times: impl Iterator<Item = ServerTime> + Clone,
    ) -> bool {
        self.arena.movers_and_doors().any(|mover| {
            times.clone().all(|time| {
                let pose: Isometry3<f32> = mover.pose_at(time).cast();
                all_near(from, to, |ray| mover.mesh.shape.intersects_ray(&pose.into(), ray, 1.0))
            })
        })
    }
}

/// Whether `is_stopped` holds for the line, without its ends, when it is moved a little along each axis.
fn all_near(from: Point3<f32>, to: Point3<f32>, is_stopped: impl Fn(&Ray) -> bool) -> bool {
    let Some(direction) = (to - from).try_normalize(4.0 * DEPTH) else { return false };
    let start = from + direction * 2.0 * DEPTH;
    let way = to - from - direction * 4.0 * DEPTH;
    let mut shifts = (0..3).flat_map(|axis| [DEPTH, -DEPTH].map(|depth| Vector3::ith(axis, depth)));
    shifts.all(|shift| is_stopped(&Ray::new((start + shift).into(), way.into())))
}
