//! Traces and the solids that they meet.
//!
//! Boxes, spheres and capsules are intersected here, in `f64` with plain arithmetic, so that every
//! machine agrees and a shot from 300 m is as exact as one from 3 m. Other shapes go to parry.

mod area;
mod bounds;
mod primitives;
mod probe;
mod projectile;
mod solid;
mod trace;

pub use area::Area;
pub(crate) use bounds::Bounds;
pub(crate) use probe::{FourBounds, Probe, take_nearest};
pub use projectile::{Ballistics, ProjectilePath};
pub(crate) use solid::Solid;
pub use trace::Trace;
