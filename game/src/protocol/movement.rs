//! The game's input for one tick. Every field is an integer or is checked, so no value of it is dangerous.

use hitreg::nalgebra::{Point3, Vector2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Movement {
    Stride(Stride),
    /// In place of the first stride that goes nowhere.
    Stop(Stop),
}

/// Where a client believes that it has come to rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub(crate) feet: Point3<f32>,
    pub(crate) crouch: bool,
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
            Self::Stop(stop) => Stride { crouch: stop.crouch, ..Stride::default() },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stride {
    walk: [i8; 2],
    pub(crate) jump: bool,
    pub(crate) crouch: bool,
}

impl Stride {
    pub(crate) fn new(walk: Vector2<f32>, jump: bool, crouch: bool) -> Self {
        Self { walk: <[f32; 2]>::from(walk.cap_magnitude(1.0)).map(|part| (part * 127.0).round() as i8), jump, crouch }
    }

    /// At most 1 long, whatever was sent.
    pub(crate) fn walk(self) -> Vector2<f32> {
        Vector2::from(self.walk.map(|part| f32::from(part) / 127.0)).cap_magnitude(1.0)
    }

    pub(crate) fn is_walking(self) -> bool {
        self.walk != [0, 0]
    }
}
