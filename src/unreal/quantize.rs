//! Vectors rounded for the wire.

use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

/// A vector rounded to `1 / STEPS` of a unit, ties away from zero.
///
/// It is always finite: values saturate at `i32::MAX` steps, and NaN becomes 0. Quantize first, then use the
/// result on both ends, so that the client traces what the server will.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quantized<const STEPS: u32>([i32; 3]);

/// Whole units.
#[doc(alias = "FVector_NetQuantize")]
pub type NetQuantize = Quantized<1>;
/// Tenths.
#[doc(alias = "FVector_NetQuantize10")]
pub type NetQuantize10 = Quantized<10>;
/// Hundredths.
#[doc(alias = "FVector_NetQuantize100")]
pub type NetQuantize100 = Quantized<100>;
/// For unit vectors.
#[doc(alias = "FVector_NetQuantizeNormal")]
pub type NetQuantizeNormal = Quantized<32_767>;

impl<const STEPS: u32> Quantized<STEPS> {
    /// From its whole steps on each axis, as a wire format of your own carries them.
    pub fn from_steps(steps: [i32; 3]) -> Self {
        Self(steps)
    }

    /// The point's whole steps on each axis.
    pub fn steps(self) -> [i32; 3] {
        self.0
    }

    /// The rounded vector.
    pub fn vector(self) -> Vector3<f32> {
        self.0.map(|steps| (f64::from(steps) / f64::from(STEPS)) as f32).into()
    }

    /// The rounded point.
    pub fn point(self) -> Point3<f32> {
        self.vector().into()
    }
}

impl<const STEPS: u32> From<Vector3<f32>> for Quantized<STEPS> {
    fn from(vector: Vector3<f32>) -> Self {
        <[f32; 3]>::from(vector).into()
    }
}

impl<const STEPS: u32> From<Point3<f32>> for Quantized<STEPS> {
    fn from(point: Point3<f32>) -> Self {
        point.coords.into()
    }
}

impl<const STEPS: u32> From<[f32; 3]> for Quantized<STEPS> {
    fn from(parts: [f32; 3]) -> Self {
        Self(parts.map(|value| (f64::from(value) * f64::from(STEPS)).round() as i32))
    }
}
