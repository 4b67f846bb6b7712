//! The cover that server code has spawned.

use std::collections::{BTreeMap, VecDeque};

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;

use super::game::Match;
use crate::protocol::{CoverId, CoverState};

const MAX_COVER: usize = 256;
/// Pieces that have been removed, and that a shot in the past can still be blocked by.
const NAMES_KEPT: usize = 1024;

#[derive(Default)]
pub(super) struct SpawnedCover {
    pieces: BTreeMap<CoverId, (CoverState, String)>,
    removed: VecDeque<(Entity, String)>,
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
        if let Some(((_, name), entity)) = self.cover.pieces.remove(&cover).zip(self.stage.cover.entity(cover)) {
            self.cover.removed.truncate(NAMES_KEPT - 1);
            self.cover.removed.push_front((entity, name));
        }
    }

    pub(super) fn name_of_cover(&self, entity: Entity) -> Option<&str> {
        let standing =
            self.cover.pieces.iter().filter_map(|(&id, (_, name))| Some((self.stage.cover.entity(id)?, name)));
        let removed = self.cover.removed.iter().map(|(entity, name)| (*entity, name));
        standing.chain(removed).find(|&(other, _)| other == entity).map(|(_, name)| name.as_str())
    }
}
