//! Hitboxes on a skeleton, for a server that has no animation system. It needs the feature `rig-file`.
//!
//! The manual's page `docs/rigs.md` gives the file's format.

mod clip;
mod file;
#[cfg(feature = "gltf")]
mod gltf;
mod posing;
mod reach;
mod skeleton;

#[cfg(feature = "gltf")]
pub use self::gltf::{Model, visit_triangles};
pub use posing::{Animation, ClipId, Rig};
#[cfg(feature = "gltf")]
pub use skeleton::mirrored;
