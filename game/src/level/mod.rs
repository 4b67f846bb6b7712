//! The level: what it is made of, the files that it is read from, and where in it a player can stand.

mod arena;
mod block;
mod doubts;
mod file;
mod mesh;
mod mesh_file;
mod mover;
mod paths;

pub use arena::Arena;
pub(crate) use arena::Landmarks;
pub(crate) use mesh::{Mesh, MeshBuilder, REACH};
pub(crate) use mover::Mover;
pub(crate) use paths::Paths;
