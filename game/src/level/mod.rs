//! The level: what it is made of, the files that it is read from, and how a player walks in it.

mod arena;
mod block;
mod doubts;
mod file;
mod mesh;
mod mesh_file;
mod movement_settings;
mod mover;
mod obj;
mod obstacles;
mod paths;
mod regions;
mod scenery;
mod walking;

pub use arena::Arena;
pub(crate) use arena::Landmarks;
pub(crate) use mesh::{MeshBuilder, REACH};
pub use movement_settings::MovementSettings;
pub(crate) use mover::Mover;
pub(crate) use obstacles::Obstacles;
pub(crate) use paths::Paths;
pub(crate) use walking::{Walker, Walkway};
