//! A box in a level.

use hitreg::nalgebra::{Isometry3, Point3, Translation3, Vector3};
use hitreg::rapier3d::prelude::SharedShape;
use hitreg::unreal::Rotator;

use super::mesh::{Mesh, MeshBuilder, REACH, Triangle};

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub(super) pose: Isometry3<f32>,
    pub(super) extent: Vector3<f32>,
}

impl Block {
    pub(super) fn new(centre: Point3<f32>, extent: Vector3<f32>, rotation: Rotator) -> Self {
        Self { pose: Isometry3::from_parts(centre.into(), rotation.into()), extent }
    }

    pub(super) fn is_sound(&self) -> bool {
        let mut numbers = self.pose.translation.vector.iter().chain(&self.pose.rotation.coords).chain(&self.extent);
        numbers.all(|number| number.abs() <= REACH) && self.extent.min() >= 0.0
    }

    pub(super) fn shape(&self) -> SharedShape {
        SharedShape::cuboid(self.extent.x, self.extent.y, self.extent.z)
    }

    /// Stairs that fill it, and rise along its X.
    pub(super) fn steps(self, count: u32) -> impl Iterator<Item = Self> {
        (0..count).map(move |step| {
            let [tread, rise] = [self.extent.x, self.extent.z].map(|half| half / count as f32);
            let extent = Vector3::new(tread, self.extent.y, rise * (step + 1) as f32);
            let centre =
                Translation3::new(tread * (2 * step + 1) as f32 - self.extent.x, 0.0, extent.z - self.extent.z);
            Self { pose: self.pose * centre, extent }
        })
    }

    /// `blocks` as players meet them. `None` if they have no area.
    pub(super) fn mesh_of(blocks: &[Self]) -> Option<Mesh> {
        let mut builder = MeshBuilder::default();
        let within_reach = |corner: Point3<f32>| corner.map(|part| part.clamp(-REACH, REACH));
        for triangle in blocks.iter().flat_map(|block| block.triangles()) {
            builder.add("", triangle.map(within_reach)).ok()?;
        }
        builder.build()
    }

    /// Each faces outwards.
    pub(super) fn triangles(self) -> impl Iterator<Item = Triangle> {
        let faces = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]);
        faces.flat_map(move |(axis, side): (usize, f32)| {
            let corner = |(across, along): (f32, f32)| {
                let signs = Vector3::ith(axis, side)
                    + Vector3::ith((axis + 1) % 3, across * side)
                    + Vector3::ith((axis + 2) % 3, along);
                self.pose * Point3::from(self.extent.component_mul(&signs))
            };
            let [a, b, c, d] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner);
            [[a, b, c], [a, c, d]]
        })
    }
}
