//! The recording system, and the index through which queries reach every history.

use std::sync::Arc;

use hecs::{Entity, World};
use rapier3d::prelude::ColliderHandle;

use super::index::Index;
use super::moment::{Moment, Ticks};
use super::sample::Sample;
use super::track::Track;
use crate::component::LagCompensation;
use crate::frame::Life;
use crate::geometry::{Bounds, Probe};
use crate::layout::Layout;
use crate::life::{Lifeline, Vitals};
use crate::refusal::Refusal;
use crate::settings::Settings;
use crate::time::{HitTime, ServerTime, Tick};

/// Why a tick was not recorded. The history is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The time is not finite, or not later than the previous tick's.
    #[error("the time {} is not finite, or not later than the previous tick's", .0.0)]
    BadTime(ServerTime),
    /// The tick's number is not greater than the previous one's.
    #[error("tick {} is not later than the previous tick", .0.0)]
    BadTick(Tick),
}

#[derive(Debug, Default)]
pub(crate) struct Recording {
    ticks: Ticks,
    tracks: Vec<Option<Track>>,
    free_slots: Vec<usize>,
    index: Index,
    /// The bounds of the tick being recorded, by slot.
    bounds: Vec<Bounds>,
    /// The slots that the index does not cover.
    off_ticks: Vec<usize>,
    /// Sorted. An entity has several slots for a while after its component is replaced.
    slots: Vec<(Entity, usize)>,
    /// Sorted, each with whether it stands only for itself.
    meshes: Vec<((u32, u32), bool)>,
    /// Whether those two are out of date.
    has_changed: bool,
}

impl Recording {
    pub(crate) fn new(settings: Settings) -> Self {
        Self { ticks: Ticks::new(settings), ..Self::default() }
    }

    pub(crate) fn record(&mut self, world: &mut World, tick: Tick, time: ServerTime) -> Result<(), RecordError> {
        let previous = self.ticks.newest();
        if !time.0.is_finite() || previous.is_some_and(|(_, previous)| time <= previous) {
            return Err(RecordError::BadTime(time));
        }
        if previous.is_some_and(|(previous, _)| tick <= previous) {
            return Err(RecordError::BadTick(tick));
        }
        let horizon = self.ticks.push(tick, time);
        let sampling = self.ticks.settings.sampling;
        self.bounds.fill(Bounds::EMPTY);
        self.tracks.iter_mut().flatten().for_each(|track| track.absent += 1);
        for (entity, component) in world.query_mut::<(Entity, &mut LagCompensation)>() {
            let has_new_meshes = std::mem::take(&mut component.has_new_meshes);
            self.has_changed |= has_new_meshes;
            let (slot, track) = self.track_of(entity, component);
            if has_new_meshes {
                track.meshes.clone_from(&component.meshes);
                track.meshes_are_alone = component.meshes_are_alone;
            }
            track.draw_group = component.draw_group;
            track.lifeline.update(component.vitals(), time);
            // Letting go first means that the component changes its frames in place, without a copy.
            track.frames = None;
            let bounds = component.record(time, horizon, sampling);
            (track.frames, track.is_on_ticks, track.absent) =
                (Some(Arc::clone(&component.frames)), component.is_on_ticks(), 0);
            self.bounds[slot] = bounds;
        }
        self.retire(time, horizon);
        self.index.push(&self.bounds, self.ticks.len());
        Ok(())
    }

    fn track_of(&mut self, entity: Entity, component: &mut LagCompensation) -> (usize, &mut Track) {
        let continues =
            |track: &Track| track.character == component.id && track.entity == entity && track.left_at.is_none();
        let slot = match component.slot {
            Some(slot) if self.tracks.get(slot).and_then(Option::as_ref).is_some_and(continues) => slot,
            earlier => {
                // Its frames so far belong to another entity, or end before a gap.
                if earlier.is_some() {
                    component.start_over();
                }
                if let Some(loaded) = component.frames.front() {
                    self.ticks.note_frame(loaded.time);
                }
                self.has_changed = true;
                self.free_slots.pop().unwrap_or_else(|| {
                    self.tracks.push(None);
                    self.bounds.push(Bounds::EMPTY);
                    self.tracks.len() - 1
                })
            }
        };
        component.slot = Some(slot);
        let track = self.tracks[slot].get_or_insert_with(|| Track {
            character: component.id,
            entity,
            frames: None,
            meshes: component.meshes.clone(),
            meshes_are_alone: component.meshes_are_alone,
            draw_group: component.draw_group,
            lifeline: Lifeline::new(component.vitals()),
            shared_vitals: component.shared_vitals.clone(),
            is_on_ticks: true,
            absent: 0,
            left_at: None,
        });
        (slot, track)
    }

    /// Notes who has left, and forgets those whom no request can reach any more.
    fn retire(&mut self, time: ServerTime, horizon: ServerTime) {
        self.off_ticks.clear();
        for (slot, entry) in self.tracks.iter_mut().enumerate() {
            if entry.take_if(|track| track.absent > 0 && *track.left_at.get_or_insert(time) <= horizon).is_some() {
                self.free_slots.push(slot);
                self.has_changed = true;
            } else if entry.as_ref().is_some_and(|track| !track.is_on_ticks) {
                self.off_ticks.push(slot);
            }
        }
        if std::mem::take(&mut self.has_changed) {
            let tracks = || self.tracks.iter().enumerate().filter_map(|(slot, track)| Some((slot, track.as_ref()?)));
            self.slots = tracks().map(|(slot, track)| (track.entity, slot)).collect();
            self.slots.sort_unstable();
            let meshes = tracks().flat_map(|(_, track)| track.meshes.iter().map(|mesh| (mesh, track.meshes_are_alone)));
            self.meshes = meshes.map(|(mesh, is_alone)| (mesh.into_raw_parts(), is_alone)).collect();
            self.meshes.sort_unstable();
        }
    }

    pub(crate) fn now(&self) -> Option<ServerTime> {
        self.ticks.newest().map(|(_, time)| time)
    }

    /// The ticks that a request can still reach, oldest first.
    pub(crate) fn ticks(&self) -> impl DoubleEndedIterator<Item = (Tick, ServerTime)> {
        self.ticks.iter()
    }

    #[inline]
    pub(crate) fn resolve(&self, hit_time: HitTime) -> Result<Moment, Refusal> {
        self.ticks.resolve(hit_time)
    }

    pub(crate) fn resolve_earlier(&self, hit_time: HitTime, now: &Moment) -> Option<Moment> {
        self.ticks.resolve_earlier(hit_time, now)
    }

    /// Whether `collider` is an entity's own, or is on a body with one that stands for its `siblings` too.
    pub(crate) fn is_mesh(&self, collider: ColliderHandle, siblings: &[ColliderHandle]) -> bool {
        let has = |mesh: ColliderHandle, is_alone: bool| {
            self.meshes.binary_search(&(mesh.into_raw_parts(), is_alone)).is_ok()
        };
        has(collider, true) || siblings.iter().chain([&collider]).any(|&part| has(part, false))
    }

    pub(crate) fn knows(&self, entity: Entity) -> bool {
        self.tracks_of(entity).next().is_some()
    }

    /// The lives of `entity` up to this very call. A change since the newest frame is taken to be at `now`.
    pub(crate) fn lifeline(&self, entity: Entity, now: ServerTime) -> Option<Lifeline> {
        let track = self.tracks_of(entity).find(|track| track.left_at.is_none())?;
        let mut lifeline = track.lifeline;
        lifeline.update(track.shared_vitals.get()?, now);
        Some(lifeline)
    }

    /// Whether a life of `entity` goes on at this very call.
    pub(crate) fn is_living(&self, entity: Entity, life: Life) -> bool {
        let track = self.tracks_of(entity).find(|track| track.character == life.character && track.left_at.is_none());
        track.and_then(|track| track.shared_vitals.get()) == Some(Vitals { respawns: life.respawns, is_dead: false })
    }

    /// The hitboxes of `entity` in its newest frame.
    pub(crate) fn layout_of(&self, entity: Entity) -> Option<&Layout> {
        self.tracks_of(entity).find_map(|track| Some(&track.frames.as_ref()?.back()?.form.layout))
    }

    fn tracks_of(&self, entity: Entity) -> impl Iterator<Item = &Track> {
        let later = &self.slots[self.slots.partition_point(|&(other, _)| other < entity)..];
        later.iter().take_while(move |&&(other, _)| other == entity).filter_map(|&(_, slot)| self.tracks[slot].as_ref())
    }

    /// `entity` as it was drawn, if it existed. `moment_of` is given an entity and its draw group.
    pub(crate) fn sample<'m>(
        &self,
        entity: Entity,
        moment_of: impl Fn(Entity, u8) -> &'m Moment,
    ) -> Option<Sample<'_>> {
        self.tracks_of(entity).find_map(|track| track.sample(&self.ticks, moment_of(entity, track.draw_group)))
    }

    /// Each entity that existed at the moment in which it was drawn.
    pub(crate) fn samples<'m>(&self, moment_of: impl Fn(Entity, u8) -> &'m Moment) -> impl Iterator<Item = Sample<'_>> {
        let tracks = self.tracks.iter().flatten();
        tracks.filter_map(move |track| track.sample(&self.ticks, moment_of(track.entity, track.draw_group)))
    }

    /// Calls `meet` with each `wanted` entity that `probe` may reach at any time from `earlier` to `moment`: as it is
    /// at `moment`, and as it was at `earlier` unless it has jumped since.
    pub(crate) fn search_since<'a>(
        &'a self,
        [earlier, moment]: [&Moment; 2],
        wanted: impl Fn(Entity, u8) -> bool,
        probe: &Probe,
        within: f32,
        mut meet: impl FnMut(Sample<'a>, Option<Sample<'a>>),
    ) {
        let mut meet_slot = |slot: usize| {
            let track = self.tracks[slot].as_ref().filter(|track| wanted(track.entity, track.draw_group))?;
            let sample = track.sample(&self.ticks, moment)?;
            let before = track.sample(&self.ticks, earlier).filter(|before| sample.follows(before));
            let bounds = before.unwrap_or(sample).outer_bounds().union(&sample.outer_bounds());
            probe.may_reach(&bounds, within).then(|| meet(sample, before))
        };
        match earlier.span.zip(moment.span) {
            Some((from, to)) if earlier.is_indexed() && moment.is_indexed() => {
                self.off_ticks.iter().for_each(|&slot| _ = meet_slot(slot));
                self.index.search([to.rows[0], to.rows[1], from.rows[0], from.rows[1]], probe, within, |slot| {
                    meet_slot(slot);
                    within
                });
            }
            _ => (0..self.tracks.len()).for_each(|slot| _ = meet_slot(slot)),
        }
    }

    /// Calls `meet` with each `wanted` entity that `probe` may reach at `moment`.
    /// `meet` returns how far the search must still go.
    #[inline]
    pub(crate) fn search<'a>(
        &'a self,
        (moment, wanted): (&Moment, impl Fn(Entity, u8) -> bool),
        probe: &Probe,
        mut within: f32,
        mut meet: impl FnMut(Sample<'a>) -> f32,
    ) {
        if !moment.is_indexed() {
            self.search_slots(0..self.tracks.len(), (moment, &wanted), probe, within, &mut meet);
            return;
        }
        if !self.off_ticks.is_empty() {
            within = self.search_slots(self.off_ticks.iter().copied(), (moment, &wanted), probe, within, &mut meet);
        }
        let Some(span) = moment.span else { return };
        self.index.search(span.rows, probe, within, |slot| {
            if let Some(track) = &self.tracks[slot]
                && wanted(track.entity, track.draw_group)
                && let Some(sample) = track.sample_on_ticks(&self.ticks, span, moment.sampling)
            {
                within = meet(sample);
            }
            within
        });
    }

    /// As [`search`](Self::search), without the index. Returns how far the search must still go.
    fn search_slots<'a>(
        &'a self,
        slots: impl Iterator<Item = usize>,
        (moment, wanted): (&Moment, &dyn Fn(Entity, u8) -> bool),
        probe: &Probe,
        mut within: f32,
        meet: &mut dyn FnMut(Sample<'a>) -> f32,
    ) -> f32 {
        let tracks = slots.filter_map(|slot| self.tracks[slot].as_ref());
        for track in tracks.filter(|track| wanted(track.entity, track.draw_group)) {
            if let Some(sample) = track.sample(&self.ticks, moment)
                && probe.may_reach(&sample.outer_bounds(), within)
            {
                within = meet(sample);
            }
        }
        within
    }
}
