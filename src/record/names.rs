//! What a record calls things.

use hecs::Entity;

use crate::past::{Hit, Impact};

/// The names that a record gives to what a shot meets. A closure from an entity to its name is enough.
pub trait Names {
    /// A character or a piece of cover, as in `alice` or `the door`. It may be asked about one that has left.
    fn entity(&self, entity: Entity) -> String;

    /// A wall, if you have a better name for it than `wall` and its number.
    fn wall(&self, _impact: &Impact) -> Option<String> {
        None
    }
}

impl<F: Fn(Entity) -> String> Names for F {
    fn entity(&self, entity: Entity) -> String {
        self(entity)
    }
}

pub(super) fn name_of(impact: &Impact, names: &impl Names) -> String {
    let wall = |number: u64| names.wall(impact).unwrap_or_else(|| format!("wall {number}"));
    match *impact {
        Impact::Character(Hit { victim: entity, .. }) | Impact::Cover { entity, .. } => names.entity(entity),
        Impact::Wall { collider, .. } => wall(collider.into_raw_parts().0.into()),
        Impact::HostWall { id, .. } => wall(id),
    }
}
