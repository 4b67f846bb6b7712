//! The characters that have no client: dummies, monsters and props.

use hitreg::Layout;
use hitreg::nalgebra::Point3;
use hitreg::unreal::Rotator;

use super::character::Character;
use super::state::{Match, Notice};
use crate::protocol::{MAX_CHARACTERS, PlayerId};

/// The match has as many players and targets as it can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a match holds at most {MAX_CHARACTERS} characters")]
#[non_exhaustive]
pub struct ServerFull;

/// Why a monster or a prop was not spawned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpawnError {
    /// There is no room.
    #[error(transparent)]
    Full(#[from] ServerFull),
    /// [`Rules::targets`](crate::Rules::targets) has no kind of this name.
    #[error("there is no kind of target named {0:?}")]
    UnknownKind(String),
}

impl Match {
    /// Spawns a dummy with a player's rig, which stands wherever [`move_target`](Self::move_target) puts it. It respawns as
    /// a player does.
    pub fn add_target(&mut self, feet: impl Into<Point3<f32>>) -> Result<PlayerId, ServerFull> {
        let id = self.spawn()?;
        self.teleport(id, feet);
        self.notify(Notice::Spawned(id));
        Ok(id)
    }

    /// Spawns a monster or a prop of one of [`Rules::targets`](crate::Rules::targets). If it dies, it is removed at the end
    /// of that tick.
    pub fn spawn_target(&mut self, kind: &str, feet: impl Into<Point3<f32>>) -> Result<PlayerId, SpawnError> {
        let index = self.rules.targets.iter().position(|other| other.name.eq_ignore_ascii_case(kind));
        let index = index.ok_or_else(|| SpawnError::UnknownKind(kind.to_owned()))?;
        let mut character = Character::new(self.body_at(feet.into()), self.rules.targets[index].health);
        character.kind = Some(index as u8);
        let id = self.insert(character)?;
        self.notify(Notice::Spawned(id));
        Ok(id)
    }

    /// Moves and turns a target for the next tick. Clients blend across the move. Does nothing to a player.
    pub fn move_target(&mut self, target: PlayerId, feet: impl Into<Point3<f32>>, facing: Rotator) {
        if let (false, Some(character)) = (self.is_player(target), self.characters.get_mut(&target)) {
            character.glide(feet.into(), facing.into());
        }
    }

    /// Removes a target. It takes no more hits, but blocks the shots of those who see it yet. Does nothing to a player.
    pub fn remove_target(&mut self, target: PlayerId) {
        if !self.is_player(target) && self.characters.remove(&target).is_some() {
            self.end.die(target);
            self.properties.remove(target);
        }
    }

    /// Whether a character has a client.
    pub fn is_player(&self, character: PlayerId) -> bool {
        self.peers.contains_key(&character)
    }

    /// A player's, for one that has been removed.
    pub(crate) fn layout_of(&self, character: PlayerId) -> &Layout {
        let kind = self.characters.get(&character).and_then(|character| character.kind);
        kind.map_or(self.rules.rig.layout(), |kind| &self.rules.targets[usize::from(kind)].layout)
    }

    /// Spawns a character with a player's rig, at the next spawn point.
    pub(super) fn spawn(&mut self) -> Result<PlayerId, ServerFull> {
        let feet = self.next_spawn_point();
        self.insert(Character::new(self.body_at(feet), self.rules.health))
    }

    fn insert(&mut self, character: Character) -> Result<PlayerId, ServerFull> {
        if self.characters.len() == MAX_CHARACTERS {
            return Err(ServerFull);
        }
        let id = PlayerId(self.characters_spawned);
        self.characters_spawned = id.0.wrapping_add(1);
        self.characters.insert(id, character);
        Ok(id)
    }
}
