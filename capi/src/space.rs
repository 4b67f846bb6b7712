//! The host's doubles, and the library's floats about an origin.

use hitreg::Units;
use hitreg::nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use hitreg::referee::Terms;

use crate::status::{Error, Fallible};

/// A point or a vector, laid out as Unreal's FVector.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
#[expect(missing_docs)]
pub struct HitregVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation, in the order of Unreal's FQuat and Godot's Quaternion. Its length must be within 1% of 1.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregQuat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// A position and a facing.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregTransform {
    pub location: HitregVec3,
    pub rotation: HitregQuat,
}

impl HitregVec3 {
    pub(crate) const ZERO: Self = Self { x: 0.0, y: 0.0, z: 0.0 };

    #[inline]
    fn exact(self) -> Vector3<f64> {
        Vector3::new(self.x, self.y, self.z)
    }

    #[inline]
    pub(crate) fn vector(self) -> Vector3<f32> {
        self.exact().cast()
    }
}

impl From<Vector3<f64>> for HitregVec3 {
    #[inline]
    fn from(vector: Vector3<f64>) -> Self {
        Self { x: vector.x, y: vector.y, z: vector.z }
    }
}

impl From<Vector3<f32>> for HitregVec3 {
    #[inline]
    fn from(vector: Vector3<f32>) -> Self {
        vector.cast::<f64>().into()
    }
}

impl HitregQuat {
    /// One that is far from unit length stays so, and the library refuses it by name.
    fn rotation(self) -> UnitQuaternion<f32> {
        let given = Quaternion::new(self.w, self.x, self.y, self.z);
        let length = given.norm();
        let rotation = if (length - 1.0).abs() <= 0.01 { given / length } else { given };
        UnitQuaternion::new_unchecked(rotation.cast())
    }
}

impl HitregTransform {
    pub(crate) const IDENTITY: Self =
        Self { location: HitregVec3::ZERO, rotation: HitregQuat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 } };
}

/// The point of the host's world that is the library's zero.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Origin(Vector3<f64>);

pub(crate) fn units(name: &str, centimetres: f64, up: HitregVec3, is_right_handed: bool) -> Fallible<Units> {
    let units = Units::new(name, centimetres as f32, up.vector());
    let units = units.ok_or_else(|| Error::bad("`centimetres` must be from 0.001 to 100000, and `up` a direction"))?;
    Ok(if is_right_handed { units } else { units.left_handed() })
}

impl Origin {
    /// Points on the wire are relative to it, so both ends must have the same.
    pub(crate) fn digest(self) -> u64 {
        Terms::digest(self.0.iter().flat_map(|part| part.to_le_bytes()))
    }

    pub(crate) fn new(origin: HitregVec3) -> Fallible<Self> {
        if !origin.exact().iter().all(|part| part.is_finite()) {
            return Err(Error::bad("`origin` is not finite"));
        }
        Ok(Self(origin.exact()))
    }

    #[inline]
    pub(crate) fn point(self, point: HitregVec3) -> Point3<f32> {
        (point.exact() - self.0).cast().into()
    }

    /// For a point of the host's own, as opposed to a client's, which is refused.
    pub(crate) fn checked_point(self, point: HitregVec3, name: &str) -> Fallible<Point3<f32>> {
        let point = self.point(point);
        if !point.iter().all(|part| part.abs() <= hitreg::limits::MAX_COORDINATE) {
            return Err(Error::bad(format_args!("`{name}` is not finite, or is too far from the origin")));
        }
        Ok(point)
    }

    pub(crate) fn pose(self, transform: &HitregTransform) -> Isometry3<f32> {
        Isometry3::from_parts(self.point(transform.location).into(), transform.rotation.rotation())
    }

    #[inline]
    pub(crate) fn host_point(self, point: Point3<f32>) -> HitregVec3 {
        (point.coords.cast() + self.0).into()
    }

    pub(crate) fn host_pose(self, pose: &Isometry3<f32>) -> HitregTransform {
        let [x, y, z, w] = pose.rotation.coords.cast::<f64>().into();
        HitregTransform {
            location: self.host_point(pose.translation.vector.into()),
            rotation: HitregQuat { x, y, z, w },
        }
    }
}
