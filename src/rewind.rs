//! The guard that moves boxes, confirms claims, and resets when it is dropped.

mod colliders;
mod verdict;

use std::fmt;

use hecs::Entity;
use nalgebra::Point3;
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, QueryPipeline};

use crate::geometry::{Bounds, ProjectilePath, Solid, Trace};
use crate::history::Sample;
use crate::layout::Hitbox;
use crate::limits::MAX_PELLETS;
use crate::past::{Impact, Nearest, Past};
use crate::refusal::Refusal;
use crate::time::HitTime;

pub(crate) use colliders::HitboxColliders;
pub use verdict::{PelletCount, ShotgunVerdict, Verdict};

/// A rewind in progress, which confirms claims against real rapier colliders.
///
/// Each trace moves only the boxes that it can reach. Dropping the guard resets them,
/// in a panic too. Your physics world is only read, so a rewind cannot change the simulation.
///
/// ```
/// use hitreg::nalgebra::Point3;
/// use hitreg::{Ballistics, Verdict};
/// # use hitreg::{hecs::World, Hitbox, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, View, Viewpoint};
/// # let (mut world, mut timeline) = (World::new(), Timeline::default());
/// # let layout = Layout::new([Hitbox::sphere("head", 12.0)])?;
/// # let (shooter, target) = (world.spawn(()), world.spawn((LagCompensation::new(&layout),)));
/// # for tick in 0..10 {
/// #     world.get::<&mut LagCompensation>(target)?.place([1000.0, tick as f32 * 10.0, 0.0])?;
/// #     timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
/// # }
///
/// let mut rewind = timeline.rewind(Viewpoint::of(shooter, View::between(Tick(2), Tick(4), 0.5)), Level::EMPTY)?;
/// let (muzzle, seen, now) = (Point3::origin(), Point3::new(1000.0, 30.0, 0.0), Point3::new(1000.0, 90.0, 0.0));
///
/// assert!(matches!(rewind.confirm_hit(target, muzzle, seen)?, Verdict::Hit(_)));
/// assert_eq!(rewind.confirm_shotgun(&[target], muzzle, &[seen, seen, now])?.counts()[0].head, 2);
///
/// let path = Ballistics::UNREAL.path(muzzle, (seen - muzzle) * 10.0)?;
/// let verdict = rewind.confirm_projectile(target, &path, Some(1))?;
/// drop(rewind);
/// assert!(verdict.hit().is_some_and(|hit| hit.is_on_current_life(&world)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "MoveBoxes", alias = "ResetBoxes", alias = "ServerSideRewind")]
pub struct Rewind<'a> {
    past: Past<'a>,
    colliders: &'a mut HitboxColliders,
}

/// rapier's scene queries on a rewound world. See [`Rewind::with_rapier`].
pub struct RapierQueries<'a> {
    /// The moved hitboxes and cover.
    pub hitboxes: QueryPipeline<'a>,
    /// Your world, with a filter that turns the characters' mesh collision off.
    pub level: QueryPipeline<'a>,
    rewind: &'a Rewind<'a>,
}

impl fmt::Debug for RapierQueries<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("RapierQueries").field("rewind", &self.rewind).finish_non_exhaustive()
    }
}

impl RapierQueries<'_> {
    /// Which entity and hitbox a collider of [`Self::hitboxes`] stands for.
    pub fn owner(&self, collider: ColliderHandle) -> Option<(Entity, &Hitbox)> {
        let (entity, index) = self.rewind.colliders.owner(collider)?;
        Some((entity, &self.rewind.past.sample(entity)?.layout().hitboxes()[index]))
    }
}

impl fmt::Debug for Rewind<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Rewind").field("past", &self.past).finish_non_exhaustive()
    }
}

impl<'a> Rewind<'a> {
    #[inline(always)]
    pub(crate) fn new(past: Past<'a>, colliders: &'a mut HitboxColliders) -> Self {
        // A guard that was leaked has not reset.
        colliders.reset();
        Self { past, colliders }
    }

    /// The same moment, read-only.
    pub fn past(&self) -> &Past<'a> {
        &self.past
    }

    pub(crate) fn step_from(&mut self, earlier: Option<HitTime>) {
        self.past.step_from(earlier);
    }

    /// Judges a hitscan claim, along a ray from `trace_start` [through](Trace::through) `hit_location`.
    ///
    /// Send the very point that the client traced through. An impact point that is rounded afterwards gives another
    /// ray, which disagrees at edges.
    ///
    /// The three confirmations believe their arguments. Pass a client's claim to its
    /// [`Referee`](crate::referee::Referee), and [confirm](crate::referee::Shot::confirm) the shot that it returns.
    #[doc(alias = "ConfirmHit")]
    pub fn confirm_hit(
        &mut self,
        hit_character: Entity,
        trace_start: Point3<f32>,
        hit_location: Point3<f32>,
    ) -> Result<Verdict, Refusal> {
        let ray = Trace::through(trace_start, hit_location)?;
        self.past.check_victims(&[hit_character])?;
        Ok(self.judge(&[hit_character], ray))
    }

    /// Judges a shotgun claim, with one ray for each of `hit_locations`. Each pellet counts once.
    #[doc(alias = "ShotgunConfirmHit")]
    pub fn confirm_shotgun(
        &mut self,
        hit_characters: &[Entity],
        trace_start: Point3<f32>,
        hit_locations: &[Point3<f32>],
    ) -> Result<ShotgunVerdict, Refusal> {
        if hit_characters.len().max(hit_locations.len()) > MAX_PELLETS {
            return Err(Refusal::TooLarge);
        }
        self.past.check_victims(hit_characters)?;
        let mut pellets = Vec::with_capacity(hit_locations.len());
        // A pellet that leads to no victim is a miss whatever else it meets, so most of a volley needs no search.
        let sieve = (hit_locations.len() > 1).then(|| self.past.sieve(hit_characters));
        for &location in hit_locations {
            let ray = Trace::through(trace_start, location)?;
            let is_wide = sieve.as_ref().is_some_and(|may_reach| !may_reach(&ray));
            pellets.push(if is_wide { Verdict::Miss } else { self.judge(hit_characters, ray) });
        }
        Ok(ShotgunVerdict { pellets })
    }

    /// Judges a projectile claim.
    ///
    /// With `last_step`, rewind to the view in which the client flew that step. Only that step meets characters
    /// and cover, and the arc before it meets the level, so nobody blocks a bullet by walking in behind it.
    /// Give the viewpoint [the view before](crate::Viewpoint::stepping_from) if the client did.
    /// Without, the whole path meets the one pose, as in Unreal.
    ///
    /// A server with a stream of commands should [follow the flight](crate::referee::Referee::fly_with_command)
    /// instead, which also knows what stopped it on the way.
    #[doc(alias = "ProjectileConfirmHit")]
    pub fn confirm_projectile(
        &mut self,
        hit_character: Entity,
        path: &ProjectilePath,
        last_step: Option<u32>,
    ) -> Result<Verdict, Refusal> {
        let victims = [hit_character];
        self.past.check_victims(&victims)?;
        let Some(last_step) = last_step else {
            let steps = path.steps_near(u32::MAX, |run| self.past.is_near_anything(run));
            return Ok(judge(&self.past, self.colliders, &victims, steps));
        };
        let last = path.step(last_step).ok_or(Refusal::BadTrace)?;
        let wall = path.steps_near(last_step, |run| self.past.is_near_wall(run)).find_map(|step| {
            let mut nearest = Nearest::along(&step);
            self.past.meet_walls(&mut nearest, Solid::cast);
            nearest.impact()
        });
        Ok(match (self.judge(&victims, last), wall) {
            (Verdict::Hit(_) | Verdict::Blocked(_), Some(wall)) => Verdict::Blocked(wall),
            (verdict, _) => verdict,
        })
    }

    /// Moves the boxes of everyone within `radius` of `centre`, and runs your own rapier queries.
    ///
    /// ```
    /// use hitreg::rapier3d::prelude::{Ray, Vector};
    /// # use hitreg::{hecs::World, Hitbox, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, View, Viewpoint};
    /// # let (mut world, mut timeline) = (World::new(), Timeline::default());
    /// # let layout = Layout::new([Hitbox::sphere("head", 12.0)])?;
    /// # let (shooter, target) = (world.spawn(()), world.spawn((LagCompensation::new(&layout),)));
    /// # for tick in 0..10 {
    /// #     world.get::<&mut LagCompensation>(target)?.place([1000.0, tick as f32 * 10.0, 0.0])?;
    /// #     timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
    /// # }
    ///
    /// let mut rewind = timeline.rewind(Viewpoint::of(shooter, Tick(3)), Level::EMPTY)?;
    /// let found = rewind.with_rapier([1000.0, 0.0, 0.0].into(), 200.0, |queries| {
    ///     let (collider, _) = queries.hitboxes.cast_ray(&Ray::new(Vector::Y * 30.0, Vector::X), 2000.0, true)?;
    ///     queries.owner(collider).map(|(entity, _)| entity)
    /// });
    /// assert_eq!(found, Some(target));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_rapier<R>(&mut self, centre: Point3<f32>, radius: f32, query: impl FnOnce(RapierQueries) -> R) -> R {
        let reach = Bounds::of_sphere(&centre, radius.min(f32::MAX / 4.0));
        let is_near = |sample: &Sample| sample.outer_bounds().overlaps(&reach) && sample.bounds().overlaps(&reach);
        for sample in self.past.samples().filter(is_near) {
            self.colliders.move_boxes(&sample);
        }
        self.colliders.build_tree();
        let hitboxes = self.colliders.pipeline();
        let walls = self.past.level.pipeline();
        let is_wall =
            |handle: ColliderHandle, collider: &Collider| walls.is_some() && self.past.is_wall(handle, collider);
        let level = walls.unwrap_or(hitboxes).with_filter(QueryFilter::new().predicate(&is_wall));
        query(RapierQueries { hitboxes, level, rewind: self })
    }

    fn judge(&mut self, victims: &[Entity], trace: Trace) -> Verdict {
        judge(&self.past, self.colliders, victims, std::iter::once(trace))
    }
}

fn judge(
    past: &Past,
    colliders: &mut HitboxColliders,
    victims: &[Entity],
    mut path: impl Iterator<Item = Trace>,
) -> Verdict {
    match path.by_ref().find_map(|step| Some((step, past.trace_in(colliders, &step)?))) {
        None => Verdict::Miss,
        Some((_, Impact::Character(hit))) if victims.contains(&hit.victim) => Verdict::Hit(hit),
        Some((stopped, first)) => {
            let leads_to_victim = std::iter::once(stopped).chain(path).any(|step| past.reaches(victims, &step));
            if leads_to_victim { Verdict::Blocked(first) } else { Verdict::Miss }
        }
    }
}

impl Drop for Rewind<'_> {
    fn drop(&mut self) {
        self.colliders.reset();
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    use rapier3d::prelude::{Ray, Vector};

    use super::*;
    use crate::{LagCompensation, Layout, Level, ServerTime, Tick, Timeline};

    /// The colliders are the test's own, since any new guard would reset them before it could be asked.
    #[test]
    fn a_guard_takes_its_boxes_back_when_it_is_dropped_and_in_a_panic() {
        let mut component = LagCompensation::new(&Layout::new([Hitbox::sphere("head", 12.0)]).unwrap());
        component.place([100.0, 0.0, 0.0]).unwrap();
        let mut world = hecs::World::new();
        let target = world.spawn((component,));
        let mut timeline = Timeline::default();
        timeline.record(&mut world, Tick(0), ServerTime(0.0)).unwrap();

        for panics in [false, true] {
            let mut colliders = HitboxColliders::default();
            let mut head = ColliderHandle::invalid();
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                let mut rewind = Rewind::new(timeline.past(Tick(0), Level::EMPTY).unwrap(), &mut colliders);
                rewind.with_rapier(Point3::origin(), 200.0, |queries| {
                    head = queries.hitboxes.cast_ray(&Ray::new(Vector::ZERO, Vector::X), 200.0, true).unwrap().0;
                });
                assert_eq!(rewind.colliders.owner(head), Some((target, 0)));
                if panics {
                    resume_unwind(Box::new("on purpose"));
                }
            }));
            let payload = outcome.err().map(|payload| payload.downcast_ref::<&str>().copied());
            assert_eq!(payload, panics.then_some(Some("on purpose")));
            assert_eq!(colliders.owner(head), None, "panics: {panics}");
        }
    }
}
