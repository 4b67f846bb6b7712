//! Traces and the solids that they meet.
//!
//! Rays and balls are intersected here, in `f64` with plain arithmetic, so that every machine agrees, a shot from
//! 300 m is as exact as one from 3 m, and none slips through a seam. Casts of other shapes go to parry.

mod area;
mod blend;
mod bounds;
mod composite;
mod contact;
mod convex;
mod passage;
mod precision;
mod primitives;
mod probe;
mod projectile;
mod shape_cast;
mod solid;
mod trace;
mod triangle;
mod turning;

pub use area::Area;
pub(crate) use blend::{lerp, nlerp, slerp};
pub(crate) use bounds::{Bounds, Sphere};
pub(crate) use composite::{Composite, Piece};
pub(crate) use contact::Contact;
pub(crate) use probe::{FourBounds, FourBoxes, Probe, take_nearest};
pub use projectile::{Ballistics, ProjectilePath};
pub(crate) use solid::Solid;
pub use trace::Trace;
pub(crate) use turning::{Touch, Turning};
