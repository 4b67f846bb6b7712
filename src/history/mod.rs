//! The frames of every component, and the index that finds them by time and place.

mod culling;
mod index;
mod moment;
mod recording;
mod sample;
mod track;

pub(crate) use moment::{Carry, Moment};
pub use recording::RecordError;
pub(crate) use recording::Recording;
pub use sample::{FramesUsed, Sample};
