//! The game's input for one tick. Every field is an integer or is checked, so no value of it is dangerous.
//!
//! Leaning takes 0.15 s and lying down 0.4 s. Both tilt the whole character, so they work with any rig, and the muzzle
//! moves with the hitboxes. The capsule that meets walls does not change.

use hitreg::nalgebra::{Point3, Vector2};
use hitreg::protocol::Modifiers;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Movement {
    Stride(Stride),
    /// In place of the first stride that goes nowhere.
    Stop(Stop),
}

/// All that moves a body in one command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Move {
    pub(crate) movement: Movement,
    pub(crate) modifiers: Modifiers,
}

impl From<Movement> for Move {
    fn from(movement: Movement) -> Self {
        Self { movement, modifiers: Modifiers::default() }
    }
}

/// Where a client believes that it has come to rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub(crate) feet: Point3<f32>,
    /// Only its stance counts.
    pub(crate) stride: Stride,
    /// The count that it has heard of, so that a stop cannot undo a teleport or a push.
    pub(crate) jolts: u8,
}

impl Default for Movement {
    fn default() -> Self {
        Self::Stride(Stride::default())
    }
}

impl Movement {
    pub(crate) fn stride(self) -> Stride {
        match self {
            Self::Stride(stride) => stride,
            Self::Stop(stop) => Stride { walk: [0; 2], jump: false, ..stop.stride },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stride {
    walk: [i8; 2],
    pub(crate) jump: bool,
    pub(crate) crouch: bool,
    pub(crate) prone: bool,
    /// The lean, whose sign says which way, with the right positive.
    pub(crate) lean: i8,
}

impl Stride {
    pub(crate) fn new(walk: Vector2<f32>, jump: bool, crouch: bool) -> Self {
        Self {
            walk: <[f32; 2]>::from(walk.cap_magnitude(1.0)).map(|part| (part * 127.0).round() as i8),
            jump,
            crouch,
            ..Self::default()
        }
    }

    pub(crate) fn tilting(self, prone: bool, lean: i8) -> Self {
        Self { prone, lean, ..self }
    }

    /// At most 1 long, whatever was sent.
    pub(crate) fn walk(self) -> Vector2<f32> {
        Vector2::from(self.walk.map(|part| f32::from(part) / 127.0)).cap_magnitude(1.0)
    }

    pub(crate) fn is_walking(self) -> bool {
        self.walk != [0, 0]
    }
}
