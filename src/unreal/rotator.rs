//! Pitch, yaw and roll.

use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

/// A rotation in degrees, of any magnitude. Its conversions give the same bits on every platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[doc(alias = "FRotator")]
pub struct Rotator {
    /// Upwards from the horizon.
    pub pitch: f32,
    /// From X towards Y.
    pub yaw: f32,
    /// About the forward axis; positive lowers the right side.
    pub roll: f32,
}

impl Rotator {
    /// In the order of Unreal's constructor.
    pub const fn new(pitch: f32, yaw: f32, roll: f32) -> Self {
        Self { pitch, yaw, roll }
    }

    /// The rotator, with no roll, that faces along `direction`.
    pub fn facing(direction: Vector3<f32>) -> Self {
        let direction: Vector3<f64> = direction.cast();
        Self::new(degrees(direction.z, direction.xy().norm()), degrees(direction.y, direction.x), 0.0)
    }

    /// The unit vector that it faces along.
    pub fn forward(self) -> Vector3<f32> {
        let ((sin_pitch, cos_pitch), (sin_yaw, cos_yaw)) = (sin_cos(self.pitch), sin_cos(self.yaw));
        Vector3::new(cos_pitch * cos_yaw, cos_pitch * sin_yaw, sin_pitch).cast()
    }
}

impl From<Rotator> for UnitQuaternion<f32> {
    fn from(rotator: Rotator) -> Self {
        let about = |axis: usize, angle: f32| {
            let (sin, cos) = sin_cos(angle * 0.5);
            Quaternion::from_parts(cos, Vector3::ith(axis, sin))
        };
        Self::new_unchecked((about(2, rotator.yaw) * about(1, -rotator.pitch) * about(0, -rotator.roll)).cast())
    }
}

impl From<UnitQuaternion<f32>> for Rotator {
    fn from(rotation: UnitQuaternion<f32>) -> Self {
        let rotation = UnitQuaternion::new_normalize(rotation.into_inner().cast::<f64>());
        let forward = rotation * Vector3::x();
        let right = rotation * Vector3::y();
        let up = rotation * Vector3::z();
        let level = forward.xy().norm();
        let pitch = degrees(forward.z, level);
        // Straight up or down, yaw and roll turn about one axis, so yaw takes it all.
        if level < 1e-5 {
            return Self::new(pitch, degrees(-right.x, right.y), 0.0);
        }
        Self::new(pitch, degrees(forward.y, forward.x), degrees(-right.z, up.z))
    }
}

fn sin_cos(degrees: f32) -> (f64, f64) {
    libm::sincos(f64::from(degrees).to_radians())
}

fn degrees(opposite: f64, adjacent: f64) -> f32 {
    libm::atan2(opposite, adjacent).to_degrees() as f32
}
