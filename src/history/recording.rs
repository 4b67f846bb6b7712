//! The recording system, and the index through which queries reach every history.

use std::collections::HashSet;
use std::sync::Arc;

use hecs::{Entity, World};
use rapier3d::prelude::ColliderHandle;

use super::component::{Frames, LagCompensation};
use super::moment::{Moment, Ticks};
use super::sample::Sample;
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

/// The timeline's handle on one component's frames.
#[derive(Debug)]
struct Track {
    character: u64,
    entity: Entity,
    frames: Option<Arc<Frames>>,
    meshes: Vec<ColliderHandle>,
    draw_group: u8,
    last_seen: Tick,
    /// The first tick at which the component was missing.
    left_at: Option<ServerTime>,
}

#[derive(Debug, Default)]
pub(crate) struct Recording {
    ticks: Ticks,
    tracks: Vec<Option<Track>>,
    free_slots: Vec<usize>,
    meshes: HashSet<ColliderHandle>,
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
        for (entity, component) in world.query_mut::<(Entity, &mut LagCompensation)>() {
            let track = self.track_of(entity, component);
            // Letting go first means that the component changes its frames in place, without a copy.
            track.frames = None;
            component.trim(horizon);
            // It fails only for a component that is not posed yet or was loaded up to this time.
            component.save_frame(time).ok();
            track.frames = Some(Arc::clone(&component.frames));
            track.last_seen = tick;
        }
        self.retire(tick, time, horizon);
        Ok(())
    }

    fn track_of(&mut self, entity: Entity, component: &mut LagCompensation) -> &mut Track {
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
                self.meshes.extend(&component.meshes);
                self.free_slots.pop().unwrap_or_else(|| {
                    self.tracks.push(None);
                    self.tracks.len() - 1
                })
            }
        };
        component.slot = Some(slot);
        self.tracks[slot].get_or_insert_with(|| Track {
            character: component.id,
            entity,
            frames: None,
            meshes: component.meshes.clone(),
            draw_group: component.draw_group,
            last_seen: Tick(0),
            left_at: None,
        })
    }

    /// Notes who has left, and forgets those whom no request can reach any more.
    fn retire(&mut self, tick: Tick, time: ServerTime, horizon: ServerTime) {
        let free_before = self.free_slots.len();
        for (slot, entry) in self.tracks.iter_mut().enumerate() {
            if entry.take_if(|track| track.last_seen != tick && *track.left_at.get_or_insert(time) <= horizon).is_some()
            {
                self.free_slots.push(slot);
            }
        }
        // Rebuilt, because a replaced component can share its mesh with its successor.
        if self.free_slots.len() > free_before {
            self.meshes.clear();
            self.meshes.extend(self.tracks.iter().flatten().flat_map(|track| &track.meshes));
        }
    }

    pub(crate) fn clear(&mut self, world: &mut World, entity: Entity) {
        for track in self.tracks.iter_mut().flatten().filter(|track| track.entity == entity) {
            track.frames = None;
        }
        if let Ok(component) = world.query_one_mut::<&mut LagCompensation>(entity) {
            component.frames = Arc::default();
        }
    }

    pub(crate) fn now(&self) -> Option<ServerTime> {
        self.ticks.newest().map(|(_, time)| time)
    }

    /// The ticks that a request can still reach, oldest first.
    pub(crate) fn ticks(&self) -> impl DoubleEndedIterator<Item = (Tick, ServerTime)> {
        self.ticks.iter()
    }

    pub(crate) fn resolve(&self, hit_time: HitTime) -> Result<Moment, Refusal> {
        self.ticks.resolve(hit_time)
    }

    pub(crate) fn is_mesh(&self, collider: ColliderHandle) -> bool {
        self.meshes.contains(&collider)
    }

    pub(crate) fn knows(&self, entity: Entity) -> bool {
        self.tracks.iter().flatten().any(|track| track.entity == entity)
    }

    /// Each `wanted` entity that existed at the moment of its draw group.
    pub(crate) fn samples<'a>(
        &'a self,
        wanted: impl Fn(Entity) -> bool,
        moment_of: impl Fn(u8) -> Moment,
    ) -> impl Iterator<Item = Sample<'a>> {
        self.tracks.iter().flatten().filter(move |track| wanted(track.entity)).filter_map(move |track| {
            let moment = moment_of(track.draw_group);
            // A client draws whoever is in the older snapshot of its view.
            let drawn_from = moment.view.map_or(moment.time, |(older, ..)| older);
            if track.left_at.is_some_and(|left_at| left_at <= drawn_from) {
                return None;
            }
            Sample::find(track.entity, track.character, track.frames.as_deref()?, &moment)
        })
    }
}
