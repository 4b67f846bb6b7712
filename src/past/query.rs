//! The world at one moment, and the traces through it.

use std::cell::Cell;
use std::fmt;

use hecs::Entity;
use nalgebra::Isometry3;
use rapier3d::prelude::{Collider, ColliderHandle};

use super::impact::{Hit, Impact};
use super::level::Level;
use super::nearest::{Blended, Hitboxes, Nearest, Rank, Target};
use super::viewpoint::{Viewpoint, Whose};
use super::walls;
use crate::geometry::{Bounds, Contact, Probe, Solid, Trace};
use crate::history::{Carry, Moment, Recording, Sample};
use crate::layout::is_pose;
use crate::refusal::Refusal;
use crate::time::{HitTime, ServerTime};

/// The world as one shooter saw it, read-only.
///
/// Making one moves nothing and blends nothing, so any number can exist at once, nested or on many threads.
/// It borrows the timeline and the level, but not the hecs world.
///
/// ```
/// use hitreg::{Area, Impact, Trace};
/// # use hitreg::{hecs::World, Hitbox, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, View, Viewpoint};
/// # let (mut world, mut timeline) = (World::new(), Timeline::default());
/// # let layout = Layout::new([Hitbox::sphere("head", 12.0)])?;
/// # let (shooter, target) = (world.spawn(()), world.spawn((LagCompensation::new(&layout),)));
/// # for tick in 0..10 {
/// #     world.get::<&mut LagCompensation>(target)?.place([1000.0, tick as f32 * 10.0, 0.0])?;
/// #     timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
/// # }
///
/// // The target ran along Y, and was drawn at y = 30.
/// let past = timeline.past(Viewpoint::of(shooter, View::between(Tick(2), Tick(4), 0.5)), Level::EMPTY)?;
/// assert_eq!(past.sample(target).unwrap().root().translation.y, 30.0);
///
/// let ray = Trace::ray([0.0, 30.0, 0.0].into(), [2000.0, 30.0, 0.0].into())?;
/// assert!(matches!(past.trace(&ray), Some(Impact::Character(hit)) if hit.victim == target));
///
/// let blast = Area::sphere([1000.0, -50.0, 0.0].into(), 100.0)?.in_line_of_sight();
/// assert_eq!(past.sweep(&blast).len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Past<'a> {
    pub(crate) recording: &'a Recording,
    pub(crate) viewpoint: Viewpoint<'a>,
    pub(super) moment: Moment,
    own_moments: Vec<(Whose, Moment)>,
    pub(crate) level: Level<'a>,
}

impl fmt::Debug for Past<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Past")
            .field("time", &self.time())
            .field("viewpoint", &self.viewpoint)
            .finish_non_exhaustive()
    }
}

impl<'a> Past<'a> {
    /// Inlined, so that it is built in its caller's place. Copying it would cost a tenth of a trace.
    #[inline(always)]
    pub(crate) fn new(recording: &'a Recording, viewpoint: Viewpoint<'a>, level: Level<'a>) -> Result<Self, Refusal> {
        if !viewpoint.own_times.is_empty() || viewpoint.ride.is_some() {
            return Self::with_exceptions(recording, viewpoint, level);
        }
        let moment = recording.resolve(viewpoint.hit_time)?;
        Ok(Self { recording, viewpoint, moment, own_moments: Vec::new(), level })
    }

    /// For a viewpoint in which some are drawn at another time or place than the rest.
    #[cold]
    fn with_exceptions(recording: &'a Recording, viewpoint: Viewpoint<'a>, level: Level<'a>) -> Result<Self, Refusal> {
        let mut moment = recording.resolve(viewpoint.hit_time)?;
        let mut own_moments = Vec::new();
        for &(whose, time) in &viewpoint.own_times {
            own_moments.push((whose, recording.resolve(time)?));
        }
        if let Some((vehicle, pose)) = viewpoint.ride {
            if !is_pose(&pose) {
                return Err(Refusal::BadTrace);
            }
            for moment in own_moments.iter_mut().map(|(_, moment)| moment).chain([&mut moment]) {
                let seen = recording.sample(vehicle, |_, _| moment).map(|seen| seen.root());
                moment.carry = seen.map(|seen| Carry { vehicle, shift: pose * seen.inverse() });
            }
        }
        Ok(Self { recording, viewpoint, moment, own_moments, level })
    }

    /// The same shooter's world at another time, for everyone in it.
    pub(crate) fn at(&self, hit_time: HitTime) -> Result<Self, Refusal> {
        let mut viewpoint = self.viewpoint.clone();
        viewpoint.hit_time = hit_time;
        viewpoint.own_times.clear();
        viewpoint.since = None;
        Self::new(self.recording, viewpoint, self.level)
    }

    /// The time that it shows.
    pub fn time(&self) -> ServerTime {
        self.moment.time
    }

    /// Whether it shows an end of the window in place of the time that was asked for.
    pub fn is_clamped(&self) -> bool {
        self.moment.clamped || self.own_moments.iter().any(|(_, moment)| moment.clamped)
    }

    /// One entity as it was then, if it existed. This answers for any entity, even the shooter.
    pub fn sample(&self, entity: Entity) -> Option<Sample<'a>> {
        self.recording.sample(entity, |entity, group| self.moment_of(entity, group))
    }

    /// An entity's position and facing as they were seen. That is `present` for one with no history at that time,
    /// and for the shooter, who predicts itself. [`sample`](Self::sample) gives the shooter's own past.
    pub fn root_or(&self, entity: Entity, present: impl Into<Isometry3<f32>>) -> Isometry3<f32> {
        match self.sample(entity) {
            Some(sample) if self.viewpoint.shooter != Some(entity) => sample.root(),
            _ => present.into(),
        }
    }

    /// Every entity that the viewpoint can hit.
    pub fn samples(&self) -> impl Iterator<Item = Sample<'a>> {
        self.recording
            .samples(|entity, group| self.moment_of(entity, group))
            .filter(|sample| self.viewpoint.can_hit(sample))
    }

    pub(crate) fn shooter(&self) -> Option<Entity> {
        self.viewpoint.shooter
    }

    /// Turns a hit on a life that has ended since into cover, which stops a shot and takes no damage.
    pub(crate) fn spare_the_departed(&self, impact: Impact) -> Impact {
        match impact {
            Impact::Character(hit) if !self.recording.is_living(hit.victim, hit.life) => {
                let Hit { victim: entity, hitbox_index, location, normal, .. } = hit;
                Impact::Cover { entity, hitbox_index, piece: None, location, normal }
            }
            impact => impact,
        }
    }

    pub(crate) fn can_hit(&self, sample: &Sample) -> bool {
        self.viewpoint.can_hit(sample)
    }

    /// The first thing that `trace` meets: a character, cover or a wall.
    #[inline]
    pub fn trace(&self, trace: &Trace) -> Option<Impact> {
        self.trace_in(&mut Blended, trace)
    }

    pub(crate) fn trace_in(&self, hitboxes: &mut impl Hitboxes, trace: &Trace) -> Option<Impact> {
        let mut nearest = Nearest::along(trace);
        self.meet_walls(&mut nearest, Solid::cast);
        match self.earlier() {
            None => self.meet_hitboxes(&mut nearest, hitboxes, |solid| solid.cast(trace)),
            Some(earlier) => self.meet_moving_hitboxes(&earlier, &mut nearest, hitboxes),
        }
        nearest.impact().map(|impact| self.past_limb(trace, impact))
    }

    /// `cast` is given the part of the trace that is still open.
    #[inline]
    pub(crate) fn meet_walls(&self, nearest: &mut Nearest<'a>, cast: impl Fn(&Solid<'a>, &Trace) -> Option<Contact>) {
        if self.level.is_empty() {
            return;
        }
        let trace = nearest.trace;
        let within = Cell::new(nearest.distance());
        if let Some((hit, contact)) = self.level.host.and_then(|host| walls::first(host, &trace)) {
            nearest.offer(Target::HostWall(hit.id), Rank::of_wall(contact.distance), contact);
        }
        for (handle, collider) in self.walls(|bounds| trace.may_reach(bounds, within.get())) {
            if let Some(contact) = cast(&Solid::from(collider), &Trace { length: within.get(), ..trace }) {
                nearest.offer(Target::Wall(handle), Rank::of_wall(contact.distance), contact);
                within.set(nearest.distance());
            }
        }
    }

    pub(crate) fn walls(&self, near: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = (ColliderHandle, &'a Collider)> {
        self.level.colliders(near).filter(|&(handle, collider)| self.is_wall(handle, collider))
    }

    #[inline]
    pub(crate) fn meet_hitboxes(
        &self,
        nearest: &mut Nearest<'a>,
        hitboxes: &mut impl Hitboxes,
        cast: impl Fn(&Solid) -> Option<Contact>,
    ) {
        let probe = Probe::new(&nearest.trace);
        self.search(&probe, nearest.within(), |sample| {
            sample.search(&probe, nearest.within(), |index| self.meet_hitbox(nearest, hitboxes, &sample, index, &cast));
            nearest.within()
        });
    }

    /// Returns how far the search must still go.
    #[inline]
    pub(super) fn meet_hitbox(
        &self,
        nearest: &mut Nearest<'a>,
        hitboxes: &mut impl Hitboxes,
        sample: &Sample<'a>,
        index: usize,
        cast: impl Fn(&Solid) -> Option<Contact>,
    ) -> f32 {
        hitboxes.with_solid(sample, index, |solid| {
            if let Some(contact) = cast(solid)
                && (sample.layout().hitboxes()[index].is_cover()
                    || !self.is_behind_start(&nearest.trace, sample, &contact))
            {
                let rank = Rank::of_hitbox(contact.distance, sample, solid, &nearest.trace.origin);
                nearest.offer(Target::Hitbox(*sample, index), rank, contact);
            }
        });
        nearest.within()
    }

    /// Calls `meet` with each entity that the viewpoint can hit and `probe` may reach.
    /// `meet` returns how far the search must still go.
    #[inline]
    pub(crate) fn search(&self, probe: &Probe, mut within: f32, mut meet: impl FnMut(Sample<'a>) -> f32) {
        for moment in std::iter::once(&self.moment).chain(self.own_moments.iter().map(|(_, moment)| moment)) {
            let is_drawn_then = |entity: Entity, group: u8| std::ptr::eq(self.moment_of(entity, group), moment);
            self.recording.search((moment, is_drawn_then), probe, within, |sample| {
                within = if self.viewpoint.can_hit(&sample) { meet(sample) } else { within };
                within
            });
        }
    }

    pub(crate) fn is_near_wall(&self, trace: &Trace) -> bool {
        self.walls(|bounds| trace.may_reach(bounds, trace.length)).next().is_some()
            || self.level.host.is_some_and(|host| host.trace(trace).is_some())
    }

    pub(crate) fn is_near_anything(&self, trace: &Trace) -> bool {
        let mut is_near = self.is_near_wall(trace) || self.viewpoint.since.is_some();
        self.search(&Probe::new(trace), if is_near { f32::MIN } else { trace.length as f32 }, |_| {
            is_near = true;
            f32::MIN
        });
        is_near
    }

    /// A test that is false only for a trace that cannot [reach](Self::reaches) any of `victims`.
    pub(crate) fn sieve(&self, victims: &[Entity]) -> impl Fn(&Trace) -> bool + use<'a> {
        let samples = victims.iter().filter_map(|&victim| self.sample(victim));
        let victims: Vec<(Bounds, Sample)> = samples.map(|sample| (sample.outer_bounds(), sample)).collect();
        let are_moving = self.viewpoint.since.is_some();
        move |trace| {
            let probe = Probe::new(trace);
            let length = trace.length as f32;
            let mut is_reached = are_moving;
            for (_, sample) in victims.iter().filter(|(bounds, _)| probe.may_reach(bounds, length)) {
                sample.search(&probe, length, |_| {
                    is_reached = true;
                    f32::MIN
                });
            }
            is_reached
        }
    }

    /// Whether `trace` leads to a hitbox of one of `victims`, whatever stands before it.
    pub(crate) fn reaches(&self, victims: &[Entity], trace: &Trace) -> bool {
        if self.earlier().is_some() {
            return self.reaches_moving(victims, trace);
        }
        let probe = Probe::new(trace);
        let mut is_reached = false;
        for sample in
            victims.iter().filter_map(|&victim| self.sample(victim)).filter(|sample| self.viewpoint.can_hit(sample))
        {
            sample.search(&probe, trace.length as f32, |index| {
                is_reached |= !sample.layout().hitboxes()[index].is_cover()
                    && Blended.with_solid(&sample, index, |solid| solid.cast(trace).is_some());
                if is_reached { f32::MIN } else { trace.length as f32 }
            });
        }
        is_reached
    }

    /// Mesh collision is turned off by this filter, because switching a live collider would wake bodies.
    pub(crate) fn is_wall(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        self.level.blocks(handle, collider) && !self.recording.is_mesh(handle, self.level.siblings(collider))
    }

    /// Refuses a claim on `victims` that cannot be judged.
    pub(crate) fn check_victims(&self, victims: &[Entity]) -> Result<(), Refusal> {
        if !victims.iter().all(|&victim| self.recording.knows(victim)) {
            return Err(Refusal::UnknownCharacter);
        }
        if self.viewpoint.shooter.is_some_and(|shooter| victims.contains(&shooter)) {
            return Err(Refusal::SelfHit);
        }
        if !victims.is_empty() && victims.iter().all(|&victim| self.sample(victim).is_none()) {
            return Err(Refusal::NoHistory);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn moment_of(&self, entity: Entity, draw_group: u8) -> &Moment {
        let own = |whose: Whose| self.own_moments.iter().find(|(other, _)| *other == whose);
        own(Whose::Entity(entity)).or_else(|| own(Whose::Group(draw_group))).map_or(&self.moment, |(_, moment)| moment)
    }
}
