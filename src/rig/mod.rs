//! Hitboxes on a skeleton, for a server that has no animation system. `docs/rigs.md` gives the file's format.

mod clip;
mod file;
#[cfg(feature = "gltf")]
mod gltf;
mod posing;
mod skeleton;

#[cfg(feature = "gltf")]
pub use self::gltf::Model;
pub use posing::{Animation, ClipId, Rig};
