//! The parts of a level that come from a file.

use std::path::PathBuf;

use hitreg::FileError;
use hitreg::nalgebra::Point3;

use super::mesh::Mesh;
use super::mover::Mover;

/// What comes from a file.
#[derive(Debug)]
pub(super) struct Scenery {
    pub(super) mesh: Option<Mesh>,
    pub(super) movers: Vec<Mover>,
    pub(super) spawns: Vec<Spawn>,
    pub(super) has_floor: bool,
    pub(super) sources: Vec<PathBuf>,
    /// Probable mistakes in the file.
    pub(super) doubts: Vec<FileError>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Spawn {
    /// On its mover, if it has one.
    pub(super) feet: Point3<f32>,
    pub(super) mover: Option<usize>,
}

impl Default for Scenery {
    fn default() -> Self {
        Self {
            mesh: None,
            movers: Vec::new(),
            spawns: Vec::new(),
            has_floor: true,
            sources: Vec::new(),
            doubts: Vec::new(),
        }
    }
}
