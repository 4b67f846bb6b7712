//! Hitboxes on a skeleton, for a server that has no animation system. It needs the feature `rig-file`.
//!
//! The manual's page `docs/rigs.md` gives the file's format.

mod clip;
pub(crate) mod file;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
mod posing;
mod reach;
pub(crate) mod skeleton;

pub use posing::{Animation, ClipId, Rig};
