//! A server, its clients and their clock, in one value.

mod driver;
mod expecting;

pub use driver::Harness;
pub(crate) use driver::Pilot;
