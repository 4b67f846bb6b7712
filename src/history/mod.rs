//! What is recorded: hitboxes, frames, the component that keeps them, and the index of all histories.

mod component;
mod culling;
mod deferred;
mod frame;
mod index;
mod layout;
mod moment;
mod recording;
mod sample;
mod storage;
mod track;

pub use component::{LagCompensation, PoseError};
#[cfg(feature = "rig-file")]
pub(crate) use deferred::{ClipTime, PoseInputs, Poser};
pub(crate) use frame::slerp;
pub use frame::{BoxInformation, FramePackage, Life};
pub(crate) use layout::{Geometry, is_pose};
pub use layout::{Hitbox, HitboxShape, Layout, LayoutError};
pub(crate) use moment::{Carry, Moment};
pub use recording::RecordError;
pub(crate) use recording::Recording;
pub use sample::{FramesUsed, Sample};
pub(crate) use storage::Form;
