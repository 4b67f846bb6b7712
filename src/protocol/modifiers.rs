//! What a player's weapons and abilities do to their movement.

use nalgebra::Vector3;

use super::command::Facing;

/// What bears on the movement of one command besides its input. The server's [turn](crate::server::Turn::modifiers) has
/// the same as its [client had](crate::ClientEnd::modifiers), so a game that moves by them on both ends needs no correction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modifiers {
    /// The share of their usual speed that the player has, which is less behind [sights](crate::weapons::Sights).
    pub speed: f32,
    /// The velocity that their own blast has just added.
    pub push: Vector3<f32>,
    /// The position in the [rulebook](crate::referee::Rulebook::abilities) of an ability that they use, and that is ready.
    pub ability: Option<usize>,
    /// Where they looked in the command before, for an ability that needs a direction.
    pub facing: Facing,
}

impl Default for Modifiers {
    fn default() -> Self {
        Self { speed: 1.0, push: Vector3::zeros(), ability: None, facing: Facing::default() }
    }
}
