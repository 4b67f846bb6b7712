//! The rewind that moves real colliders, and the verdicts that it gives.

mod colliders;
mod guard;
mod verdict;

pub(crate) use colliders::HitboxColliders;
pub use guard::{RapierQueries, Rewind};
pub use verdict::{PelletCount, ShotgunVerdict, Verdict};
