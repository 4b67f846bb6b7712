//! What server and client both compute: movement and poses.

mod ability;
mod movement;
mod muzzle;
mod reference;
mod rig;
mod stance;
mod target;

pub use ability::{Ability, Runner};
pub(crate) use movement::{Terrain, pushed, standing_at};
pub(crate) use muzzle::{MAX_MUZZLE_OFFSET, Socket};
pub(crate) use reference::{Prop, Reference};
pub(crate) use rig::{Animator, built_in_rig};
pub use target::TargetKind;
