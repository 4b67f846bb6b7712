//! Queries beyond the first hit of a ray: all hits, shape casts and sweeps.

use nalgebra::{Isometry3, Point3, Vector3};
use rapier3d::parry::shape::Shape;

use super::impact::{Hit, Impact};
use super::nearest::{Blended, Hitboxes, Nearest, Rank, Target};
use super::query::Past;
use crate::geometry::{Area, Probe, Solid, Trace};
use crate::history::{Sample, is_pose};
use crate::refusal::Refusal;
use crate::time::HitTime;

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
        let (probe, length) = (Probe::new(trace), trace.length as f32);
        self.search(&probe, length, |sample| {
            sample.search(&probe, length, |index| {
                Blended.with_solid(&sample, index, |solid| meet(Target::Hitbox(sample, index), solid));
                length
            });
            length
        });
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
        let trace = Trace::sphere(start.translation.vector.into(), end, sphere.center.length() + sphere.radius)?;
        let cast = |solid: &Solid| solid.cast_shape(&trace, shape, &start.rotation);
        let mut nearest = Nearest::along(&trace);
        self.meet_walls(&mut nearest, cast);
        self.meet_hitboxes(&mut nearest, &mut Blended, |_, solid| cast(solid));
        Ok(nearest.impact())
    }

    /// One hit for each character with a hitbox in `area`: its nearest such hitbox. The nearest character is first.
    pub fn sweep(&self, area: &Area) -> Vec<Hit> {
        let (mut hits, length) = (Vec::<(Rank, Hit)>::new(), area.extent.length as f32);
        self.search(&Probe::new(&area.extent), length, |sample| {
            hits.extend(self.sweep_one(area, sample));
            length
        });
        hits.sort_by(|a, b| a.0.order(&b.0));
        hits.into_iter().map(|(_, hit)| hit).collect()
    }

    /// The hit of `area` on the shooter, whom [`sweep`](Self::sweep) leaves out: for a blast that hurts its owner.
    /// A shooter draws itself in the present, so it is taken at the newest frame, and cover as it was seen.
    pub fn sweep_shooter(&self, area: &Area) -> Option<Hit> {
        let shooter = self.at(HitTime::Present).ok()?.sample(self.viewpoint.shooter?)?;
        self.sweep_one(area, shooter).filter(|_| !shooter.is_dead()).map(|(_, hit)| hit)
    }

    fn sweep_one(&self, area: &Area, sample: Sample<'a>) -> Option<(Rank, Hit)> {
        let origin = area.extent.origin;
        let touches = sample.enabled().filter(|(_, hitbox)| !hitbox.is_cover()).flat_map(|(index, _)| {
            let target = Target::Hitbox(sample, index);
            Blended.with_solid(&sample, index, |solid| {
                // Low cover hides the nearest point of a hitbox that stands well clear of it.
                let middle = Some(solid.centre()).filter(|middle| area.needs_line_of_sight && area.holds(middle));
                let ranked =
                    |point: Vector3<f64>| (target.rank(solid, &origin, (point - origin).norm()), target, point);
                [area.touch(solid).map(ranked), middle.map(ranked)]
            })
        });
        let mut touches: Vec<(Rank, Target, Vector3<f64>)> = touches.flatten().collect();
        touches.sort_by(|a, b| a.0.order(&b.0));
        let (rank, target, point) =
            touches.into_iter().find(|&(.., point)| !area.needs_line_of_sight || self.is_in_sight(origin, point))?;
        Some((rank, target.impact(point.cast().into()).into_hit()?))
    }

    pub(crate) fn has_wall_between(&self, from: Point3<f32>, to: Point3<f32>) -> bool {
        let ray = Trace::between(from.coords.cast(), to.coords.cast(), 0.0);
        let mut nearest = Nearest::along(&ray);
        self.meet_walls(&mut nearest, |solid| solid.cast(&ray));
        nearest.impact().is_some()
    }

    /// Whether no wall or cover is between two points.
    pub(super) fn is_in_sight(&self, from: Vector3<f64>, to: Vector3<f64>) -> bool {
        let ray = Trace::between(from, to, 0.0);
        let mut nearest = Nearest::along(&ray);
        self.meet_walls(&mut nearest, |solid| solid.cast(&ray));
        self.meet_hitboxes(&mut nearest, &mut Blended, |is_cover, solid| is_cover.then(|| solid.cast(&ray))?);
        nearest.impact().is_none()
    }
}
