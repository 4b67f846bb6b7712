//! The cover that server code has spawned.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;
use hitreg::{HitTime, Impact, Level, Trace};

use super::state::Match;
use crate::protocol::{CoverId, CoverState, PlayerId};
use crate::world::Prop;

const MAX_COVER: usize = 256;
/// Pieces whose names are remembered after their removal.
const REMOVED_KEPT: usize = 1024;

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
        if self.cover.len() == MAX_COVER {
            return None;
        }
        let id = CoverId(self.cover_spawned);
        self.cover_spawned = id.0.wrapping_add(1);
        let state = CoverState {
            id,
            extent: extent.into().into(),
            centre: Default::default(),
            degrees: Default::default(),
            owner: None,
            team: None,
        };
        self.cover.insert(id, state);
        self.world.cover_names.insert(id, name.to_owned());
        self.move_cover(id, centre, rotation);
        Some(id)
    }

    /// Moves and turns cover for the coming tick. Clients blend across the move.
    pub fn move_cover(&mut self, cover: CoverId, centre: impl Into<Point3<f32>>, rotation: Rotator) {
        if let Some(state) = self.cover.get_mut(&cover) {
            state.centre = centre.into().into();
            state.degrees = [rotation.pitch, rotation.yaw, rotation.roll].map(|degrees| degrees % 360.0).into();
        }
    }

    /// Lets the shots of `owner` through cover, and those of the team that they are on now.
    pub fn set_cover_owner(&mut self, cover: CoverId, owner: PlayerId) {
        let team = self.state(owner).team();
        if let Some(state) = self.cover.get_mut(&cover) {
            state.owner = Some(owner);
            state.team = team;
        }
    }

    /// Removes cover. It still blocks the shots of those who see it yet.
    pub fn remove_cover(&mut self, cover: CoverId) {
        self.removed_cover.extend(self.cover.remove(&cover).map(|state| state.id));
        for forgotten in self.removed_cover.drain(..self.removed_cover.len().saturating_sub(REMOVED_KEPT)) {
            self.world.cover_names.remove(&forgotten);
        }
    }

    /// The first spawned cover on the line between two points, in the newest tick and not as anyone saw it.
    pub fn cover_between(&self, from: Point3<f32>, to: Point3<f32>) -> Option<CoverId> {
        let stage = self.end.stage();
        let present = stage.timeline().past(HitTime::Present, Level::EMPTY).ok()?;
        present.trace_all(&Trace::ray(from, to).ok()?).into_iter().find_map(|impact| {
            let Impact::Cover { entity, .. } = impact else { return None };
            if let Prop::Cover(id) = Prop::of(stage.actor(entity)?, &self.rules.arena)? { Some(id) } else { None }
        })
    }
}
