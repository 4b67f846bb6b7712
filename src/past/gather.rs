//! Queries beyond the first hit of a ray: all hits, shape casts and sweeps.

use nalgebra::{Isometry3, Point3, Vector3};
use rapier3d::parry::shape::Shape;

use super::impact::{Hit, Impact, Spot};
use super::nearest::{Blended, Hitboxes, Nearest, Rank, Target};
use super::query::Past;
use super::walls;
use crate::geometry::{Area, Composite, Contact, Probe, Solid, Touch, Trace, Turning};
use crate::history::Sample;
use crate::layout::is_pose;
use crate::refusal::Refusal;
use crate::time::HitTime;

impl<'a> Past<'a> {
    /// Every hitbox, piece of cover and wall that `trace` enters, nearest first.
    ///
    /// A mesh, heightfield, voxel grid or compound gives an impact for each of its walls. See [`exit`](Self::exit).
    pub fn trace_all(&self, trace: &Trace) -> Vec<Impact> {
        let entries = |solid: &Solid| match Composite::of(solid.shape) {
            Some(_) => solid.passages(trace).iter().map(|passage| passage.entry).collect(),
            None => Vec::from_iter(solid.cast(trace)),
        };
        let mut contacts: Vec<(Rank, Target, Contact)> = Vec::new();
        for (id, contact, _) in self.level.host.map(|host| walls::all(host, trace)).unwrap_or_default() {
            contacts.push((Rank::of_wall(contact.distance), Target::HostWall(id), contact));
        }
        for (handle, collider) in self.walls(|bounds| trace.may_reach(bounds, trace.length)) {
            for contact in entries(&Solid::from(collider)) {
                contacts.push((Rank::of_wall(contact.distance), Target::Wall(handle), contact));
            }
        }
        let probe = Probe::new(trace);
        let length = trace.length as f32;
        self.search(&probe, length, |sample| {
            sample.search(&probe, length, |index| {
                Blended.with_solid(&sample, index, |solid| {
                    let is_cover = sample.layout().hitboxes()[index].is_cover();
                    let counts = |contact: &Contact| is_cover || !self.is_behind_start(trace, &sample, contact);
                    for contact in entries(solid).into_iter().filter(counts) {
                        let rank = Rank::of_hitbox(contact.distance, &sample, solid, &trace.origin);
                        contacts.push((rank, Target::Hitbox(sample, index), contact));
                    }
                });
                length
            });
            length
        });
        contacts.sort_by(|a, b| a.0.order(&b.0));
        contacts.iter().map(|(_, target, contact)| target.impact(Spot::of(trace, contact))).collect()
    }

    /// Where `trace`, continued past its end, leaves what it met in `impact`. `None` if it never does, or if the impact
    /// is not of this trace and past.
    ///
    /// Parts and voxels that touch are one wall. In a mesh, a wall ends where the trace has come out of as many
    /// triangles as it has gone into. If it never does, the wall has no thickness.
    pub fn exit(&self, trace: &Trace, impact: &Impact) -> Option<Point3<f32>> {
        let passages = |solid: &Solid| -> Vec<(f64, f64)> {
            solid.passages(trace).iter().map(|passage| (passage.entry.distance, passage.exit)).collect()
        };
        let passages = match *impact {
            Impact::Character(Hit { victim: entity, hitbox_index, .. })
            | Impact::Cover { entity, hitbox_index, .. } => {
                let sample = self.sample(entity).filter(|sample| hitbox_index < sample.layout().hitboxes().len())?;
                Blended.with_solid(&sample, hitbox_index, passages)
            }
            Impact::Wall { collider, .. } => passages(&Solid::from(self.level.collider(collider)?)),
            Impact::HostWall { .. } => {
                walls::all(self.level.host?, trace).iter().map(|(_, entry, exit)| (entry.distance, *exit)).collect()
            }
        };
        let along = (impact.location().coords.cast() - trace.origin).dot(&trace.direction);
        let (_, exit) = passages.into_iter().min_by(|a, b| (a.0 - along).abs().total_cmp(&(b.0 - along).abs()))?;
        exit.is_finite().then(|| trace.point_at(exit))
    }

    /// The first thing that a rapier `shape` meets on its way from `start` to `end`, without turning.
    #[doc(alias = "SweepSingleByChannel")]
    pub fn cast_shape(
        &self,
        shape: &dyn Shape,
        start: impl Into<Isometry3<f32>>,
        end: Point3<f32>,
    ) -> Result<Option<Impact>, Refusal> {
        let start = start.into();
        let sphere = shape.compute_local_bounding_sphere();
        if !is_pose(&start) {
            return Err(Refusal::BadTrace);
        }
        let trace = Trace::sphere(start.translation.vector.into(), end, sphere.center.length() + sphere.radius)?;
        let cast = |solid: &Solid| solid.cast_shape(&trace, shape, &start.rotation);
        let mut nearest = Nearest::along(&trace);
        self.meet_walls(&mut nearest, |solid, _| cast(solid));
        self.meet_hitboxes(&mut nearest, &mut Blended, cast);
        Ok(nearest.impact())
    }

    /// All that a convex `shape` meets as it moves and turns evenly from `start` to `end`, in that order. For a blade.
    ///
    /// It turns about its own origin, by the shorter way. Each character, piece of cover and wall comes once, at the
    /// point where it is first touched. [Hosted walls](crate::Walls) are left out.
    pub fn cast_turning_shape(
        &self,
        shape: &dyn Shape,
        start: impl Into<Isometry3<f32>>,
        end: impl Into<Isometry3<f32>>,
    ) -> Result<Vec<Impact>, Refusal> {
        let turning = Turning::new(shape, start.into(), end.into())?;
        let bounds = turning.bounds;
        let mut touches: Vec<(Rank, Target, Touch)> = Vec::new();
        for (handle, collider) in self.walls(|wall| bounds.may_reach(wall, bounds.length)) {
            let touch = turning.meet(&Solid::from(collider));
            touches.extend(touch.map(|touch| (Rank::of_wall(touch.share.into()), Target::Wall(handle), touch)));
        }
        self.search(&Probe::new(&bounds), bounds.length as f32, |sample| {
            let own = sample.enabled().filter_map(|(index, _)| {
                Blended.with_solid(&sample, index, |solid| {
                    let touch = turning.meet(solid)?;
                    let rank = Rank::of_hitbox(touch.share.into(), &sample, solid, &bounds.origin);
                    Some((rank, Target::Hitbox(sample, index), touch))
                })
            });
            touches.extend(own.min_by(|a, b| a.0.order(&b.0)));
            bounds.length as f32
        });
        touches.sort_by(|a, b| a.0.order(&b.0));
        let spot =
            |touch: &Touch| Spot { location: touch.point.cast().into(), normal: touch.normal, piece: touch.piece };
        Ok(touches.iter().map(|(_, target, touch)| target.impact(spot(touch))).collect())
    }

    /// One hit for each character with a hitbox in `area`: its nearest such hitbox. The nearest character is first.
    pub fn sweep(&self, area: &Area) -> Vec<Hit> {
        let mut hits = Vec::<(Rank, Hit)>::new();
        let length = area.extent.length as f32;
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
        if shooter.is_dead() {
            return None;
        }
        self.sweep_one(area, shooter).map(|(_, hit)| hit)
    }

    /// A hit at `location` on the shooter's present life, in the hitbox that is nearest to `height` above its root.
    pub(crate) fn hit_on_shooter(
        &self,
        location: Point3<f32>,
        normal: Vector3<f32>,
        height: Vector3<f32>,
    ) -> Option<Hit> {
        let shooter = self.at(HitTime::Present).ok()?.sample(self.viewpoint.shooter?)?;
        let wanted = shooter.root().translation.vector + height;
        let distance = |index: usize| (shooter.blend(index).location.coords - wanted).norm();
        let own = shooter.enabled().filter(|(_, hitbox)| !hitbox.is_cover()).map(|(index, _)| index);
        let index = own.min_by(|&one, &other| distance(one).total_cmp(&distance(other)))?;
        Impact::on_hitbox(&shooter, index, Spot { location, normal, piece: None }).into_hit()
    }

    fn sweep_one(&self, area: &Area, sample: Sample<'a>) -> Option<(Rank, Hit)> {
        let origin = area.extent.origin;
        let nearest_in_sight = |points_of: &dyn Fn(&Solid) -> Vec<Vector3<f64>>| {
            let touches = sample.enabled().filter(|(_, hitbox)| !hitbox.is_cover()).flat_map(|(index, _)| {
                Blended.with_solid(&sample, index, |solid| {
                    let rank = |point: Vector3<f64>| Rank::of_hitbox((point - origin).norm(), &sample, solid, &origin);
                    Vec::from_iter(points_of(solid).into_iter().map(|point| (rank(point), index, point)))
                })
            });
            let mut touches: Vec<(Rank, usize, Vector3<f64>)> = touches.collect();
            touches.sort_by(|a, b| a.0.order(&b.0));
            touches.into_iter().find(|&(.., point)| !area.needs_line_of_sight || self.is_in_sight(origin, point))
        };
        // Low cover hides the nearest point of a hitbox that stands well clear of it, and may hide its middle too.
        let is_open = |point: &Vector3<f64>| area.needs_line_of_sight && area.holds(point);
        let usual = |solid: &Solid| area.touch(solid).into_iter().chain(Some(solid.centre()).filter(is_open)).collect();
        let ends = |solid: &Solid| solid.ends().filter(is_open).collect();
        let (rank, index, point) = nearest_in_sight(&usual).or_else(|| nearest_in_sight(&ends))?;
        let target = Target::Hitbox(sample, index);
        let normal = (origin - point).try_normalize(0.0).unwrap_or(-area.extent.direction).cast();
        Some((rank, target.impact(Spot { location: point.cast().into(), normal, piece: None }).into_hit()?))
    }

    pub(crate) fn has_wall_between(&self, from: Point3<f32>, to: Point3<f32>) -> bool {
        self.first_wall(&Trace::between(from.coords.cast(), to.coords.cast(), 0.0)).is_some()
    }

    pub(crate) fn first_wall(&self, trace: &Trace) -> Option<Impact> {
        let mut nearest = Nearest::along(trace);
        self.meet_walls(&mut nearest, Solid::cast);
        nearest.impact()
    }

    /// Whether no wall or cover is between two points.
    pub(crate) fn is_in_sight(&self, from: Vector3<f64>, to: Vector3<f64>) -> bool {
        let ray = Trace::between(from, to, 0.0);
        let mut is_hidden = self.first_wall(&ray).is_some();
        let probe = Probe::new(&ray);
        let within = |is_hidden: bool| if is_hidden { f32::MIN } else { ray.length as f32 };
        self.search(&probe, within(is_hidden), |sample| {
            if sample.has_cover() {
                sample.search(&probe, within(is_hidden), |index| {
                    is_hidden |= sample.layout().hitboxes()[index].is_cover()
                        && Blended.with_solid(&sample, index, |solid| solid.cast(&ray).is_some());
                    within(is_hidden)
                });
            }
            within(is_hidden)
        });
        !is_hidden
    }
}
