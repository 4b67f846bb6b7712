//! Characters by a game's own ids.

use std::fmt;
use std::hash::Hash;

use foldhash::HashMap;
use hecs::{Entity, World};

use crate::component::LagCompensation;
use crate::history::RecordError;
use crate::time::{ServerTime, Tick};
use crate::timeline::Timeline;

/// Keeps the components of a game that does not use hecs, by that game's own ids.
///
/// A character who has left keeps their id for as long as a shot can still meet them. If the id is used again in that
/// time it names the newcomer, and a hit on the one who left is not [on a current life](crate::Hit::is_on_current_life).
///
/// ```
/// use hitreg::{Hitbox, LagCompensation, Layout, Level, Roster, ServerTime, Tick, Timeline, Trace};
///
/// let (mut roster, mut timeline) = (Roster::default(), Timeline::default());
/// roster.insert("bob", LagCompensation::new(&Layout::new([Hitbox::sphere("head", 0.12)])?));
/// roster.get_mut(&"bob").ok_or("he has left")?.place([0.0, 1.7, -10.0])?;
/// roster.record(&mut timeline, Tick(0), ServerTime(0.0))?;
///
/// let ray = Trace::ray([0.0, 1.7, 0.0].into(), [0.0, 1.7, -20.0].into())?;
/// let hit = timeline.past(Tick(0), Level::EMPTY)?.trace(&ray).and_then(|impact| impact.into_hit()).ok_or("a miss")?;
/// assert_eq!(roster.id(hit.victim), Some(&"bob"));
/// assert!(hit.is_on_current_life(roster.world()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Roster<Id> {
    world: World,
    entities: HashMap<Id, Entity>,
    ids: HashMap<Entity, Id>,
    /// Those who have left, and whom the timeline may still know.
    departed: Vec<Entity>,
}

impl<Id> Default for Roster<Id> {
    fn default() -> Self {
        Self { world: World::new(), entities: HashMap::default(), ids: HashMap::default(), departed: Vec::new() }
    }
}

impl<Id> fmt::Debug for Roster<Id> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Roster").field("characters", &self.world.len()).finish_non_exhaustive()
    }
}

impl<Id: Clone + Eq + Hash> Roster<Id> {
    /// Adds a character. Any other who has this id leaves.
    pub fn insert(&mut self, id: Id, component: LagCompensation) -> Entity {
        self.remove(&id);
        let entity = self.world.spawn((component,));
        self.entities.insert(id.clone(), entity);
        self.ids.insert(entity, id);
        entity
    }

    /// Has a character leave. Returns false if there was none with this id.
    pub fn remove(&mut self, id: &Id) -> bool {
        let despawned = self.entity(id).filter(|&entity| self.world.despawn(entity).is_ok());
        self.departed.extend(despawned);
        despawned.is_some()
    }

    /// The component of a character who has not left, to pose it.
    pub fn get_mut(&mut self, id: &Id) -> Option<&mut LagCompensation> {
        let entity = self.entity(id)?;
        self.world.query_one_mut::<&mut LagCompensation>(entity).ok()
    }

    /// The entity to name in a [`Viewpoint`](crate::Viewpoint) or a claim.
    pub fn entity(&self, id: &Id) -> Option<Entity> {
        self.entities.get(id).copied()
    }

    /// The id of an entity that a query has given.
    pub fn id(&self, entity: Entity) -> Option<&Id> {
        self.ids.get(&entity)
    }

    /// The world that holds the components, for [`Hit::is_on_current_life`](crate::Hit::is_on_current_life).
    pub fn world(&self) -> &World {
        &self.world
    }

    /// As [`Timeline::record`]. It also forgets the ids of those whom `timeline` has forgotten.
    pub fn record(&mut self, timeline: &mut Timeline, tick: Tick, time: ServerTime) -> Result<(), RecordError> {
        timeline.record(&mut self.world, tick, time)?;
        for entity in self.departed.extract_if(.., |entity| !timeline.recording.knows(*entity)) {
            if let Some(id) = self.ids.remove(&entity)
                && self.entities.get(&id) == Some(&entity)
            {
                self.entities.remove(&id);
            }
        }
        Ok(())
    }
}
