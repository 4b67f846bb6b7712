//! Axis-aligned bounds for culling.

use nalgebra::{Point3, Vector3};
use rapier3d::parry::bounding_volume::Aabb;

/// An axis-aligned box. Culling may keep too much but never too little, so its tests are padded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    min: Vector3<f32>,
    max: Vector3<f32>,
}

impl Bounds {
    pub(crate) const EMPTY: Self =
        Self { min: Vector3::new(f32::MAX, f32::MAX, f32::MAX), max: Vector3::new(f32::MIN, f32::MIN, f32::MIN) };

    pub(crate) fn of_sphere(centre: &Point3<f32>, radius: f32) -> Self {
        Self { min: centre.coords.add_scalar(-radius), max: centre.coords.add_scalar(radius) }
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// The centre and half size, grown by more than `f32` rounding can have moved what is inside.
    pub(crate) fn padded(&self) -> (Vector3<f64>, Vector3<f64>) {
        let (min, max) = (self.min.cast::<f64>(), self.max.cast::<f64>());
        let (centre, half) = ((min + max) * 0.5, (max - min) * 0.5);
        (centre, half * 1.001 + centre.abs() * 1e-6)
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let ((centre, half), (other_centre, other_half)) = (self.padded(), other.padded());
        (centre - other_centre).abs() <= half + other_half
    }
}

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self { min: aabb.mins.into(), max: aabb.maxs.into() }
    }
}
