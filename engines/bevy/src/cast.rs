//! The characters in the world, and the game that they make for the two ends.

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use hitreg::rapier3d::prelude::PhysicsWorld;
use hitreg::referee::Rulebook;
use hitreg::{Game, Level, PlayerId, PoseError, Puppet, Sampling, Stage, Stance};

use crate::figure::Figure;
use crate::parts::{Character, Rules};

/// What stops shots and stands still. Both ends need the same.
pub enum Walls {
    /// The colliders of a world that has been stepped.
    Rapier(Box<PhysicsWorld>),
    /// Your own trace.
    Hosted(Box<dyn hitreg::Walls + Send>),
}

pub(crate) struct Cast<R> {
    pub(crate) figures: BTreeMap<PlayerId, Figure>,
    /// By their digests. They outlast their figures, whom a snapshot may still hold.
    puppets: HashMap<u32, Puppet>,
    walls: Walls,
    rules: PhantomData<R>,
}

/// A character that turns between two snapshots is then drawn turning, and not shrinking.
pub(crate) fn for_puppets(rulebook: &Rulebook) -> Rulebook {
    let mut rulebook = rulebook.clone();
    rulebook.history.sampling = Sampling::InRootFrame;
    rulebook
}

impl<R> Cast<R> {
    pub(crate) fn new(walls: Walls) -> Self {
        Self { figures: BTreeMap::new(), puppets: HashMap::new(), walls, rules: PhantomData }
    }

    pub(crate) fn refresh(&mut self, world: &mut World) -> Result {
        let mut known = std::mem::take(&mut self.figures);
        for (body, &Character(id)) in world.query::<(Entity, &Character)>().iter(world) {
            let figure = Figure::of(world, body, known.remove(&id))?;
            self.puppets.entry(figure.puppet.digest()).or_insert_with(|| figure.puppet.clone());
            if self.figures.insert(id, figure).is_some() {
                return Err(format!("two characters have the id {}", id.0).into());
            }
        }
        Ok(())
    }

    /// Returns `None` if an observer has despawned it.
    pub(crate) fn figure(&self, world: &World, id: PlayerId) -> Option<&Figure> {
        self.figures.get(&id).filter(|figure| world.get_entity(figure.body).is_ok())
    }
}

impl<R: Rules> Game for Cast<R> {
    type Input = R::Input;
    type Snapshot = BTreeMap<PlayerId, Stance>;
    type Own = Option<R::Motion>;

    /// A client that has yet to spawn a character's model neither draws nor traces them.
    fn pose(&self, stances: &Self::Snapshot, stage: &mut Stage) -> Result<(), PoseError> {
        for (&id, stance) in stances {
            if let Some(puppet) = self.puppets.get(&stance.puppet()) {
                puppet.pose(stance, stage, id)?;
            }
        }
        Ok(())
    }

    fn walls(&self) -> Level<'_> {
        match &self.walls {
            Walls::Rapier(physics) => Level::from(&**physics),
            Walls::Hosted(walls) => Level::hosted(&**walls),
        }
    }

    fn speed(&self, input: &R::Input) -> f32 {
        R::speed(input)
    }
}
