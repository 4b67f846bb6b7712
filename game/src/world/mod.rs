//! What server and client both compute: movement, poses and their history.

mod cover;
mod movement;
mod muzzle;
mod rig;
mod stage;

pub(crate) use cover::REMOVED_KEPT;
pub(crate) use movement::{Terrain, pushed, standing_at};
pub(crate) use muzzle::{MAX_MUZZLE_OFFSET, Socket};
pub(crate) use rig::{Animator, built_in_rig};
pub(crate) use stage::Stage;
