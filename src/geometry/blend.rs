//! Blending places and rotations, with the same bits on every machine.

use nalgebra::{UnitQuaternion, Vector3};

#[inline]
pub(crate) fn lerp(older: &Vector3<f32>, newer: &Vector3<f32>, fraction: f32) -> Vector3<f32> {
    older + (newer - older) * fraction
}

/// The shortest arc, without the trigonometry of a slerp, on which platforms disagree.
#[inline]
pub(crate) fn nlerp(older: &UnitQuaternion<f32>, newer: &UnitQuaternion<f32>, fraction: f32) -> UnitQuaternion<f32> {
    let newer = if older.dot(newer) < 0.0 { -newer.coords } else { newer.coords };
    UnitQuaternion::new_normalize((older.coords + (newer - older.coords) * fraction).into())
}

/// The shortest arc at an even rate. `libm` gives the same bits on every platform.
pub(crate) fn slerp(older: &UnitQuaternion<f32>, newer: &UnitQuaternion<f32>, fraction: f32) -> UnitQuaternion<f32> {
    let angle = libm::acosf(older.dot(newer).abs().min(1.0));
    let toward_newer = libm::sinf(angle * fraction);
    let total = toward_newer + libm::sinf(angle * (1.0 - fraction));
    nlerp(older, newer, if total > 0.0 { toward_newer / total } else { fraction })
}
