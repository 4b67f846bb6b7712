//! The cover that server code has spawned.

use std::collections::{BTreeMap, VecDeque};

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;
use hitreg::{HitTime, Impact, Level, Trace};

use super::state::Match;
use crate::protocol::{CoverId, CoverState};
use crate::world::REMOVED_KEPT;

const MAX_COVER: usize = 256;

#[derive(Default)]
pub(super) struct SpawnedCover {
    pieces: BTreeMap<CoverId, (CoverState, String)>,
    removed: VecDeque<(CoverId, String)>,
    spawned: u32,
}

impl SpawnedCover {
    pub(super) fn states(&self) -> Vec<CoverState> {
        self.pieces.values().map(|&(state, _)| state).collect()
    }
}

impl Match {
    /// Spawns a box that stops shots as it was seen, but not players. `extent` is its half sizes, and explanations call
    /// it by `name`. Returns `None` if the match already has 256.
    pub fn spawn_cover(
        &mut self,
        name: &str,
        centre: impl Into<Point3<f32>>,
        extent: impl Into<Vector3<f32>>,
        rotation: Rotator,
    ) -> Option<CoverId> {
        if self.cover.pieces.len() == MAX_COVER {
            return None;
        }
        let id = CoverId(self.cover.spawned);
        self.cover.spawned = id.0.wrapping_add(1);
        let state =
            CoverState { id, extent: extent.into().into(), centre: Default::default(), degrees: Default::default() };
        self.cover.pieces.insert(id, (state, name.to_owned()));
        self.move_cover(id, centre, rotation);
        Some(id)
    }

    /// Moves and turns cover for the coming tick. Clients blend across the move.
    pub fn move_cover(&mut self, cover: CoverId, centre: impl Into<Point3<f32>>, rotation: Rotator) {
        if let Some((state, _)) = self.cover.pieces.get_mut(&cover) {
            state.centre = centre.into().into();
            state.degrees = [rotation.pitch, rotation.yaw, rotation.roll].map(|degrees| degrees % 360.0).into();
        }
    }

    /// Removes cover. It still blocks the shots of those who see it yet.
    pub fn remove_cover(&mut self, cover: CoverId) {
        if let Some((_, name)) = self.cover.pieces.remove(&cover) {
            self.cover.removed.truncate(REMOVED_KEPT - 1);
            self.cover.removed.push_front((cover, name));
        }
    }

    /// The first spawned cover on the line between two points, in the newest tick and not as anyone saw it.
    pub fn cover_between(&self, from: Point3<f32>, to: Point3<f32>) -> Option<CoverId> {
        let present = self.stage.timeline.past(HitTime::Present, Level::EMPTY).ok()?;
        present.trace_all(&Trace::ray(from, to).ok()?).into_iter().find_map(|impact| match impact {
            Impact::Cover { entity, .. } => self.stage.cover.id_of(entity),
            _ => None,
        })
    }

    pub(super) fn name_of_cover(&self, entity: Entity) -> Option<&str> {
        let id = self.stage.cover.id_of(entity)?;
        let removed = || self.cover.removed.iter().find(|&&(other, _)| other == id).map(|(_, name)| name);
        self.cover.pieces.get(&id).map(|(_, name)| name).or_else(removed).map(String::as_str)
    }
}
