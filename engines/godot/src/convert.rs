//! Between Godot's types and hitreg's.

use std::path::Path;

use godot::classes::FileAccess;
use godot::prelude::*;
use hitreg::FileError;
use hitreg::nalgebra::{self, Isometry3, Point3, UnitQuaternion};

pub(crate) type Vector = nalgebra::Vector3<f32>;

pub(crate) fn vector(vector: Vector3) -> Vector {
    vector.to_array().into()
}

pub(crate) fn point(point: Vector3) -> Point3<f32> {
    point.to_array().into()
}

pub(crate) fn in_godot(vector: impl Into<[f32; 3]>) -> Vector3 {
    Vector3::from_array(vector.into())
}

pub(crate) fn pose(position: Vector3, Quaternion { x, y, z, w }: Quaternion) -> Isometry3<f32> {
    let rotation = UnitQuaternion::try_new(nalgebra::Quaternion::new(w, x, y, z), 0.0).unwrap_or_default();
    Isometry3::from_parts(vector(position).into(), rotation)
}

/// The result leaves out the scale.
pub(crate) fn rigid(transform: Transform3D) -> Isometry3<f32> {
    let [x, y, z] = transform.basis.to_cols().map(|axis| vector(axis).try_normalize(0.0));
    let rotation = match (x, y, z) {
        (Some(x), Some(y), Some(z)) => UnitQuaternion::from_basis_unchecked(&[x, y, z]),
        _ => UnitQuaternion::identity(),
    };
    Isometry3::from_parts(vector(transform.origin).into(), UnitQuaternion::new_normalize(*rotation))
}

pub(crate) fn rotation(pose: &Isometry3<f32>) -> Quaternion {
    Quaternion::new(pose.rotation.i, pose.rotation.j, pose.rotation.k, pose.rotation.w)
}

pub(crate) fn transform(pose: &Isometry3<f32>, scale: Vector3) -> Transform3D {
    let basis = Basis::from_quaternion(rotation(pose)) * Basis::from_scale(scale);
    Transform3D::new(basis, in_godot(pose.translation.vector))
}

/// Returns `None` unless it is positive, and within 1% of the same on every axis.
pub(crate) fn even_scale(basis: Basis) -> Option<f32> {
    let scale = vector(basis.get_scale());
    (scale.min() > 0.0 && scale.max() < scale.min() * 1.01).then_some(scale.x)
}

/// Reads through Godot, since an exported game has its files in a pack.
pub(crate) fn load<T>(path: &GString, parse: impl FnOnce(&str) -> Result<T, FileError>) -> Result<T, FileError> {
    let parsed = if FileAccess::file_exists(path) {
        hitreg::files::text_of(FileAccess::get_file_as_bytes(path).as_slice()).and_then(|text| parse(&text))
    } else {
        Err(FileError::new(
            "there is no such file; an export needs *.toml in its filter for files that are not resources",
        ))
    };
    parsed.map_err(|error| error.in_file(Path::new(&path.to_string())))
}
