//! What an engine says that it drew for a shot.

use nalgebra::{Isometry3, Point3};
use serde::{Deserialize, Serialize};

use crate::frame::BoxInformation;
use crate::layout::{is_pose, is_size};
use crate::limits::in_range;

/// One character as your engine drew them for a shot, to [report](crate::ClientEnd::report_drawing).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// Their position and facing.
    pub root: Isometry3<f32>,
    /// Each of their hitboxes in the world, in the layout's order.
    pub boxes: Vec<BoxInformation>,
    /// What the engine's own ray met first, if that was one of those or a wall.
    pub stop: Option<Stop>,
}

/// Where an engine's own ray has ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    /// On the hitbox that has this position in the layout.
    Hitbox(usize, Point3<f32>),
    /// On a wall.
    Wall(Point3<f32>),
}

impl Stop {
    pub(super) fn location(self) -> Point3<f32> {
        let (Self::Hitbox(_, location) | Self::Wall(location)) = self;
        location
    }
}

impl Drawing {
    /// Whether every number is finite and in range, and the stop is on one of the boxes.
    pub(crate) fn is_sound(&self) -> bool {
        is_pose(&self.root)
            && self.boxes.iter().all(|placed| is_pose(&placed.pose()) && is_size(&placed.extent))
            && self.stop.is_none_or(|stop| in_range(&stop.location().coords))
            && !matches!(self.stop, Some(Stop::Hitbox(index, _)) if index >= self.boxes.len())
    }
}
