//! From glTF's space to the one that is asked for.

use gltf::json::Node;
use nalgebra::{Matrix3, Matrix4, Rotation3, UnitQuaternion, Vector3, Vector4};

use crate::rig::skeleton::Local;

/// Converts as Unreal's exporter does, in reverse, or not at all.
#[derive(Clone, Copy)]
pub(in crate::rig) struct Space {
    pub(in crate::rig) is_unreal: bool,
    /// What every length is multiplied by besides.
    pub(in crate::rig) scale: f32,
}

impl Space {
    pub(super) fn scale(self, [x, y, z]: [f32; 3]) -> Vector3<f32> {
        if self.is_unreal { Vector3::new(x, z, y) } else { Vector3::new(x, y, z) }
    }

    pub(super) fn position(self, position: [f32; 3]) -> Vector3<f32> {
        self.scale(position) * (self.scale * if self.is_unreal { 100.0 } else { 1.0 })
    }

    pub(super) fn quaternion(self, [x, y, z, w]: [f32; 4]) -> Vector4<f32> {
        if self.is_unreal { Vector4::new(-x, -z, -y, w) } else { Vector4::new(x, y, z, w) }
    }

    /// `None` unless it is finite and has a rotation.
    pub(super) fn rest(self, node: &Node) -> Option<Local> {
        let parts =
            (node.translation.unwrap_or_default(), node.rotation.unwrap_or_default().0, node.scale.unwrap_or([1.0; 3]));
        let (translation, rotation, scale) = node.matrix.map_or(parts, decompose);
        let rotation = UnitQuaternion::try_new(self.quaternion(rotation).into(), 1e-6)?;
        let local = Local { translation: self.position(translation), rotation, scale: self.scale(scale) };
        local
            .translation
            .iter()
            .chain(&local.scale)
            .chain(&rotation.coords)
            .all(|part| part.is_finite())
            .then_some(local)
    }
}

fn decompose(columns: [f32; 16]) -> ([f32; 3], [f32; 4], [f32; 3]) {
    let matrix = Matrix4::from_column_slice(&columns);
    let linear: Matrix3<f32> = matrix.fixed_view::<3, 3>(0, 0).into();
    let mut scale = Vector3::from_fn(|axis, _| linear.column(axis).norm());
    scale.x = scale.x.copysign(linear.determinant());
    let rotation = match scale.iter().all(|&part| part != 0.0) {
        true => Rotation3::from_matrix_unchecked(linear * Matrix3::from_diagonal(&scale.map(f32::recip))).into(),
        false => UnitQuaternion::identity(),
    };
    (matrix.column(3).xyz().into(), rotation.coords.into(), scale.into())
}
