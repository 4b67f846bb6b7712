//! The cover that a server has spawned, as entities of a stage.

use std::collections::{BTreeMap, VecDeque};

use hitreg::hecs::{Entity, World};
use hitreg::rapier3d::prelude::SharedShape;
use hitreg::{Hitbox, LagCompensation, Layout};

use crate::protocol::{CoverId, CoverState};

/// Pieces that are remembered after their removal.
pub(crate) const REMOVED_KEPT: usize = 1024;

#[derive(Default)]
pub(crate) struct ShownCover {
    standing: BTreeMap<CoverId, Entity>,
    /// The latest that were removed, which a view of the past still shows.
    removed: VecDeque<(CoverId, Entity)>,
}

impl ShownCover {
    /// Spawns, moves and despawns entities until they are `states`, which are in the order of their ids.
    pub(crate) fn show(&mut self, world: &mut World, states: &[CoverState]) {
        self.standing.retain(|id, entity| {
            let stays = states.binary_search_by_key(id, |state| state.id).is_ok();
            if !stays {
                world.despawn(*entity).expect("only this despawns it");
                self.removed.truncate(REMOVED_KEPT - 1);
                self.removed.push_front((*id, *entity));
            }
            stays
        });
        for state in states {
            let entity = *self.standing.entry(state.id).or_insert_with(|| world.spawn((component(state),)));
            let component = world.query_one_mut::<&mut LagCompensation>(entity).expect("it was spawned with one");
            component.place(state.pose()).expect("quantized numbers are in range");
        }
    }

    pub(crate) fn id_of(&self, entity: Entity) -> Option<CoverId> {
        let mut all = self.standing.iter().map(|(&id, &entity)| (id, entity)).chain(self.removed.iter().copied());
        all.find(|&(_, other)| other == entity).map(|(id, _)| id)
    }
}

fn component(state: &CoverState) -> LagCompensation {
    let half = state.extent.vector().abs();
    let layout = Layout::new([Hitbox::cover("cover", SharedShape::cuboid(half.x, half.y, half.z))]);
    LagCompensation::new(&layout.expect("quantized numbers are in range"))
}
