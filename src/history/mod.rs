//! The frames of every component, and the index that finds them by time and place.
//!
//! # Why it is fast
//!
//! The characters' bounds in each tick are kept as a four-way tree. The trees of the newest 40 ticks have the same
//! shape, so a trace searches its view's two ticks together, one level at a time. Older ticks keep the shape that they
//! had, and a view across a change of shape tests everyone's bounds. Only recording writes the tree, so it always
//! matches the history.
//!
//! Within a character, a trace culls four hitboxes at a time, first as spheres and then as oriented boxes. Only those
//! that remain are tested exactly. Frame packages share their sizes and status, and the buffer of a trimmed one takes
//! the next pose.
//!
//! For a character on a rig, a frame package holds only the animation and a sphere that contains every pose of that
//! rig. Its boxes are computed once, by whichever thread first needs them.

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
