//! Queries beyond the first hit of a ray: all hits, shape casts and sweeps.

use nalgebra::{Isometry3, Point3, Vector3};
use rapier3d::parry::shape::Shape;

use super::impact::{Hit, Impact};
use super::nearest::{Blended, Hitboxes, Nearest, Rank, Target};
use super::query::Past;
use crate::geometry::{Area, Solid, Trace};
use crate::history::{Sample, is_pose};
use crate::refusal::Refusal;

impl<'a> Past<'a> {
    /// Every hitbox, piece of cover and wall that `trace` enters, nearest first. For penetration.
    pub fn trace_all(&self, trace: &Trace) -> Vec<Impact> {
        let mut contacts: Vec<(Rank, Target)> = Vec::new();
        let mut meet = |target: Target<'a>, solid: &Solid| {
            contacts.extend(solid.cast(trace).map(|distance| (target.rank(solid, &trace.origin, distance), target)));
        };
        for (handle, collider) in self.walls(|bounds| trace.may_reach(bounds, trace.length)) {
            meet(Target::Wall(handle), &Solid::from(collider));
        }
        for sample in self.samples().filter(|sample| trace.may_reach(&sample.bounds(), trace.length)) {
            Blended.visit(&sample, trace, |index, solid| meet(Target::Hitbox(sample, index), &solid));
        }
        contacts.sort_by(|a, b| a.0.order(&b.0));
        contacts.iter().map(|(rank, target)| target.impact(trace.point_at(rank.distance))).collect()
    }

    /// The first thing that a rapier `shape` meets on its way from `start` to `end`, without turning.
    #[doc(alias = "SweepSingleByChannel")]
    pub fn cast_shape(
        &self,
        shape: &dyn Shape,
        start: impl Into<Isometry3<f32>>,
        end: Point3<f32>,
    ) -> Result<Option<Impact>, Refusal> {
        let (start, sphere) = (start.into(), shape.compute_local_bounding_sphere());
        if !is_pose(&start) {
            return Err(Refusal::BadTrace);
        }
        let trace = Trace::ball(start.translation.vector.into(), end, sphere.center.length() + sphere.radius)?;
        let cast = |solid: &Solid| solid.cast_shape(&trace, shape, &start.rotation);
        let mut nearest = Nearest::along(&trace);
        self.meet_walls(&mut nearest, cast);
        self.meet_hitboxes(&mut nearest, &mut Blended, |_| true, |_, solid| cast(solid));
        Ok(nearest.impact())
    }

    /// One hit for each character with a hitbox in `area`: its nearest such hitbox. The nearest character is first.
    pub fn sweep(&self, area: &Area) -> Vec<Hit> {
        let reached = self.samples().filter(|sample| area.may_reach(&sample.bounds()));
        let mut hits: Vec<(Rank, Hit)> = reached.filter_map(|sample| self.sweep_one(area, sample)).collect();
        hits.sort_by(|a, b| a.0.order(&b.0));
        hits.into_iter().map(|(_, hit)| hit).collect()
    }

    fn sweep_one(&self, area: &Area, sample: Sample<'a>) -> Option<(Rank, Hit)> {
        let origin = area.origin();
        let touches = sample.enabled().filter(|(_, hitbox)| !hitbox.is_cover()).filter_map(|(index, hitbox)| {
            let (placed, target) = (sample.blend(index), Target::Hitbox(sample, index));
            hitbox.with_shape(&placed.extent, |shape| {
                let solid = Solid { shape, pose: placed.pose() };
                area.touch(&solid).map(|point| (target.rank(&solid, &origin, (point - origin).norm()), target, point))
            })
        });
        let mut touches: Vec<(Rank, Target, Vector3<f64>)> = touches.collect();
        touches.sort_by(|a, b| a.0.order(&b.0));
        let (rank, target, point) =
            touches.into_iter().find(|&(.., point)| !area.needs_line_of_sight || self.is_in_sight(origin, point))?;
        Some((rank, target.impact(point.cast().into()).into_hit()?))
    }

    /// Whether no wall or cover is between two points.
    pub(super) fn is_in_sight(&self, from: Vector3<f64>, to: Vector3<f64>) -> bool {
        let ray = Trace::between(from, to, 0.0);
        let mut nearest = Nearest::along(&ray);
        self.meet_walls(&mut nearest, |solid| solid.cast(&ray));
        self.meet_hitboxes(&mut nearest, &mut Blended, |_| true, |is_cover, solid| is_cover.then(|| solid.cast(&ray))?);
        nearest.impact().is_none()
    }
}
