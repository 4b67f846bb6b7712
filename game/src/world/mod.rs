//! What server and client both compute: movement and poses.

mod movement;
mod muzzle;
mod reference;
mod rig;

pub(crate) use movement::{Terrain, pushed, standing_at};
pub(crate) use muzzle::{MAX_MUZZLE_OFFSET, Socket};
pub(crate) use reference::{Prop, Reference};
pub(crate) use rig::{Animator, built_in_rig};
