//! What server and client both compute: the level, movement, poses and their history.

mod arena;
mod movement;
mod rig;
mod stage;

pub use arena::Arena;
pub(crate) use movement::{RUN_SPEED, Terrain, muzzle_of, standing_at};
pub(crate) use rig::{Animator, built_in_rig};
pub(crate) use stage::Stage;
