//! Where a trace first touches a solid.

use nalgebra::Vector3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub(crate) distance: f64,
    /// Out of the surface, towards the trace. It has any length, and may be zero.
    pub(crate) normal: Vector3<f64>,
    /// Which triangle, voxel or part, if the solid has several.
    pub(crate) piece: Option<u32>,
}

impl Contact {
    #[inline]
    pub(crate) fn new(distance: f64, normal: Vector3<f64>) -> Self {
        Self { distance, normal, piece: None }
    }

    pub(super) fn on_piece(self, piece: u32) -> Self {
        Self { piece: Some(piece), ..self }
    }

    pub(super) fn nearer(self, other: Self) -> Self {
        if other.distance < self.distance { other } else { self }
    }
}
