//! What makes a pose from its inputs.

use std::fmt;

use nalgebra::Isometry3;

use crate::geometry::Sphere;

/// Makes the boxes of a pose from its inputs.
pub(crate) trait Poser: fmt::Debug + Send + Sync {
    /// Calls `place` with the index and the place in the world of each hitbox.
    fn pose(&self, root: &Isometry3<f32>, inputs: &PoseInputs, place: &mut dyn FnMut(usize, Isometry3<f32>));

    /// A sphere that holds every hitbox in every pose, relative to the root.
    fn reach(&self) -> Sphere;
}

/// All that a pose depends on but its root.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "rig-file"), allow(dead_code))]
pub(crate) struct PoseInputs {
    pub(crate) playing: ClipTime,
    /// What played before, and how much of it is mixed in.
    pub(crate) fading: Option<(ClipTime, f32)>,
    pub(crate) pitch: f32,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "rig-file"), allow(dead_code))]
pub(crate) struct ClipTime {
    /// One that the rig does not have is the rest pose.
    pub(crate) clip: u32,
    pub(crate) seconds: f32,
}
