//! The components, events and messages that both ends have.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hitreg::PlayerId;
use hitreg::protocol::Modifiers;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Your game's types.
pub trait Rules: Send + Sync + 'static {
    /// What a player does in one tick, besides aiming and firing. A client can send any value of it, so bound it.
    type Input: Clone + Default + Serialize + DeserializeOwned + Send + Sync;
    /// All that a [`Step`] changes besides the body's translation, such as its velocity. A player's client gets it too.
    type Motion: Component + Clone + Serialize + DeserializeOwned;

    /// The share of full speed, from 0 to 1, at which `input` moves a player.
    fn speed(input: &Self::Input) -> f32;
}

/// Makes an entity that has no parent the body of a character. The id is the same on every end.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Character(pub PlayerId);

/// A hitbox on the body or on an entity under it, such as a bone, in that entity's frame. Bevy's capsules lie
/// [along](hitreg::Hitbox::along) Y.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Hitbox(pub hitreg::Hitbox);

/// The entity under a player's body at which their shots start. Without one, they start at the body.
#[derive(Component, Default)]
#[require(Transform)]
pub struct Eye;

/// Has snapshots carry an entity under a body that moves no hitbox, such as a finger.
#[derive(Component, Default)]
#[require(Transform)]
pub struct Sent;

/// Insert it on the server to end a character's life, and remove it to respawn them. Clients follow.
#[derive(Component, Default)]
pub struct Dead;

/// Insert it on the server with a jump in position, so that no client draws the character on the way.
#[derive(Component, Default)]
pub struct Teleported;

/// Observe it, and move the body by one tick. The server triggers it for each command, and a player's client to predict.
#[derive(EntityEvent)]
pub struct Step<R: Rules> {
    /// The body.
    pub entity: Entity,
    /// What its player does.
    pub input: R::Input,
    /// The unit direction in which they look.
    pub aim: Vec3,
    /// What their sights, an ability or their own blast does to the movement.
    pub modifiers: Modifiers,
    /// Whether a client has run it before. Play no sound in such a step.
    pub is_replay: bool,
}

/// Write each datagram that your transport has received. On a client the player does not matter.
#[derive(Message, Clone, Debug)]
pub struct Incoming(pub PlayerId, pub Vec<u8>);

/// Send this to that player's client, or from a client to its server. It may be lost, repeated or reordered.
#[derive(Message, Clone, Debug)]
pub struct Outgoing(pub Option<PlayerId>, pub Vec<u8>);

impl<R: Rules> Step<R> {
    pub(crate) fn run(self, world: &mut World) {
        world.trigger(self);
        world.flush();
    }
}
