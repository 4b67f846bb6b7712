//! The cover that a server has spawned, as entities of a stage.

use std::collections::BTreeMap;

use hitreg::hecs::{Entity, World};
use hitreg::rapier3d::prelude::SharedShape;
use hitreg::{Hitbox, LagCompensation, Layout};

use crate::protocol::{CoverId, CoverState};

#[derive(Default)]
pub(crate) struct ShownCover(BTreeMap<CoverId, Entity>);

impl ShownCover {
    /// Spawns, moves and despawns entities until they are `states`, which are in the order of their ids.
    pub(crate) fn show(&mut self, world: &mut World, states: &[CoverState]) {
        self.0.retain(|id, entity| {
            let stays = states.binary_search_by_key(id, |state| state.id).is_ok();
            if !stays {
                world.despawn(*entity).expect("only this despawns it");
            }
            stays
        });
        for state in states {
            let entity = *self.0.entry(state.id).or_insert_with(|| world.spawn((component(state),)));
            let component = world.query_one_mut::<&mut LagCompensation>(entity).expect("it was spawned with one");
            component.place(state.pose()).expect("quantized numbers are in range");
        }
    }

    pub(crate) fn entity(&self, id: CoverId) -> Option<Entity> {
        self.0.get(&id).copied()
    }
}

fn component(state: &CoverState) -> LagCompensation {
    let half = state.extent.vector().abs();
    let layout = Layout::new([Hitbox::cover("cover", SharedShape::cuboid(half.x, half.y, half.z))]);
    LagCompensation::new(&layout.expect("quantized numbers are in range"))
}
