//! Judging what players gain from the server's true state. Nothing here asks the referee, or uses its code.

mod breach;
mod dossier;
mod driver;
mod equipment;
mod gunfire;
mod motion;
mod walls;
mod whereabouts;

pub(super) use breach::{Breach, Invariant};
pub(in crate::lab::range) use driver::Oracle;
