//! The meshes that bones move, to fit hitboxes to.

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Skin};
use nalgebra::{Matrix4, Point3, Vector3};

use super::model::Model;
use super::space::Space;
use crate::reading::FileError;
use crate::rig::skeleton::Placed;

/// A vertex belongs to each bone that moves it at least this much, compared with the bone that moves it most.
const LEAST_INFLUENCE: f32 = 0.6;

impl Model {
    /// For each of the [`bones`](Self::bones), the vertices that mainly follow it, in the scene's rest pose.
    pub fn vertices(&self) -> Result<Vec<Vec<Point3<f32>>>, FileError> {
        let root = &self.document.root;
        let placed = self.place(None);
        let mut vertices = vec![Vec::new(); self.bones.len()];
        for (index, node) in root.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let broken = || {
                FileError::at(
                    format_args!("nodes[{index}]"),
                    "its mesh and skin do not exist, or do not fit each other",
                )
            };
            let mut add = || {
                let mut primitives = root.get(mesh).ok_or_else(broken)?.primitives.iter();
                let Some(skin) = node.skin else {
                    return primitives.try_for_each(|primitive| self.hang(primitive, index, &placed, &mut vertices));
                };
                let joints = self.joints(skin, &placed)?.ok_or_else(broken)?;
                primitives.try_for_each(|primitive| self.skin(primitive, &joints, &mut vertices)?.ok_or_else(broken))
            };
            add().map_err(|error| error.in_file(&self.path))?;
        }
        Ok(vertices)
    }

    /// A mesh with no skin follows the nearest bone above its `node`, if there is one.
    fn hang(
        &self,
        primitive: &Primitive,
        node: usize,
        placed: &[Placed],
        vertices: &mut [Vec<Point3<f32>>],
    ) -> Result<(), FileError> {
        let node = self.positions[node];
        let mut ancestors = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let bone = ancestors.find_map(|node| self.bones.binary_search(&node).ok());
        if let Some((bone, &positions)) = bone.zip(primitive.attributes.get(&Valid(Semantic::Positions))) {
            let joint = Joint { bone, unbind: Matrix4::identity(), placed: &placed[node], space: self.space };
            let carried = self.document.items::<3>(positions)?.into_iter().map(|position| joint.carry(position));
            vertices[bone].extend(carried.map(Point3::from));
        }
        Ok(())
    }

    fn joints<'a>(&self, skin: Index<Skin>, placed: &'a [Placed]) -> Result<Option<Vec<Joint<'a>>>, FileError> {
        let Some(skin) = self.document.root.get(skin) else { return Ok(None) };
        let matrices = skin.inverse_bind_matrices.map(|matrices| self.document.items::<16>(matrices)).transpose()?;
        let joint = |(index, joint): (usize, &Index<_>)| {
            let node = self.positions[joint.value()];
            let unbind = matrices
                .as_ref()
                .map_or(Some(Matrix4::identity()), |all| Some(Matrix4::from_column_slice(all.get(index)?)))?;
            Some(Joint {
                bone: self.bones.binary_search(&node).ok()?,
                unbind,
                placed: &placed[node],
                space: self.space,
            })
        };
        Ok(skin.joints.iter().enumerate().map(joint).collect())
    }

    fn skin(
        &self,
        primitive: &Primitive,
        joints: &[Joint],
        vertices: &mut [Vec<Point3<f32>>],
    ) -> Result<Option<()>, FileError> {
        let [Some(&positions), Some(&indices), Some(&weights)] =
            [Semantic::Positions, Semantic::Joints(0), Semantic::Weights(0)]
                .map(|name| primitive.attributes.get(&Valid(name)))
        else {
            return Ok(Some(()));
        };
        let indices = self.document.items::<4>(indices)?;
        let weights = self.document.items::<4>(weights)?;
        for ((position, indices), weights) in self.document.items::<3>(positions)?.into_iter().zip(indices).zip(weights)
        {
            let used = indices.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0);
            let used: Option<Vec<_>> =
                used.map(|(index, weight)| Some((joints.get(index as usize)?, weight))).collect();
            let Some(used) = used else { return Ok(None) };
            let (total, most) =
                used.iter().fold((0.0, 0.0), |(total, most), &(_, weight)| (total + weight, weight.max(most)));
            let vertex: Vector3<f32> =
                used.iter().map(|(joint, weight)| joint.carry(position) * (weight / total)).sum();
            for (joint, _) in used.iter().filter(|&&(_, weight)| weight >= most * LEAST_INFLUENCE) {
                vertices[joint.bone].push(vertex.into());
            }
        }
        Ok(Some(()))
    }
}

struct Joint<'a> {
    bone: usize,
    unbind: Matrix4<f32>,
    placed: &'a Placed,
    space: Space,
}

impl Joint<'_> {
    fn carry(&self, position: [f32; 3]) -> Vector3<f32> {
        let local = self.space.position(self.unbind.transform_point(&position.into()).into());
        self.placed.pose.translation.vector + self.placed.linear * local
    }
}
