//! The lab: what runs the game in virtual time, and measures it.

pub(crate) mod harness;
pub mod range;
pub(crate) mod reading;
pub mod record;
