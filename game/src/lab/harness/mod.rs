//! A server, its clients and their clock, in one value.

mod driver;
mod expecting;
mod frame_times;

pub use driver::Harness;
pub(crate) use driver::Pilot;
pub(crate) use frame_times::{FRAME_RATES, FrameTimes};
