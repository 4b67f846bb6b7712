//! Between rapier's numbers and ours.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use rapier3d::math::{Pose, Vector};

#[inline]
pub(super) fn widen(vector: Vector) -> Vector3<f64> {
    Vector3::<f32>::from(vector).cast()
}

pub(super) fn narrow(vector: Vector3<f64>) -> Vector {
    vector.cast::<f32>().into()
}

/// Copied part by part: `.into()` would normalize the rotation again, and change its last bits.
#[inline]
pub(super) fn isometry_of(pose: &Pose) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_unchecked(pose.rotation.to_array().into());
    Isometry3::from_parts(pose.translation.to_array().into(), rotation)
}
