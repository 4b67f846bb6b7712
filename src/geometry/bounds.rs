//! Axis-aligned bounds for culling.

use nalgebra::{Isometry3, Point3, Vector3};
use rapier3d::parry::bounding_volume::Aabb;
use wide::f32x4;

/// An axis-aligned box. Culling may keep too much but never too little, so its tests are padded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The lower, then the upper. The fourth lane is unused.
    pub(crate) corners: [f32x4; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sphere {
    pub(crate) centre: Point3<f32>,
    pub(crate) radius: f32,
}

impl Sphere {
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of_sphere(&self.centre, self.radius)
    }
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { corners: [f32x4::splat(f32::MAX), f32x4::splat(f32::MIN)] };

    fn new(corners: [[f32; 3]; 2]) -> Self {
        Self { corners: corners.map(|[x, y, z]| f32x4::from_array([x, y, z, 0.0])) }
    }

    pub(crate) fn of_sphere(centre: &Point3<f32>, radius: f32) -> Self {
        Self::new([-radius, radius].map(|offset| centre.coords.add_scalar(offset).into()))
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { corners: [self.corners[0].fast_min(other.corners[0]), self.corners[1].fast_max(other.corners[1])] }
    }

    pub(crate) fn moved_by(&self, shift: &Isometry3<f32>) -> Self {
        let (centre, half) = self.padded();
        if half.min() < 0.0 {
            return *self;
        }
        let shift: Isometry3<f64> = shift.cast();
        let rounding = 1e-6 * (centre.amax() + shift.translation.vector.amax());
        let half = (shift.rotation.to_rotation_matrix().matrix().abs() * half).add_scalar(rounding);
        let centre = (shift * Point3::from(centre)).coords;
        Self::new([centre - half, centre + half].map(|corner| corner.cast().into()))
    }

    pub(crate) fn middle(&self, axis: usize) -> f32 {
        self.corners[0].as_array()[axis] * 0.5 + self.corners[1].as_array()[axis] * 0.5
    }

    /// The centre and half size, grown by more than `f32` rounding can have moved what is inside.
    pub(crate) fn padded(&self) -> (Vector3<f64>, Vector3<f64>) {
        let [min, max] = self.corners.map(|corner| Vector3::from_column_slice(&corner.as_array()[..3]).cast::<f64>());
        let centre = (min + max) * 0.5;
        let half = (max - min) * 0.5;
        (centre, half * 1.001 + centre.abs() * 1e-6)
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let ((centre, half), (other_centre, other_half)) = (self.padded(), other.padded());
        (centre - other_centre).abs() <= half + other_half
    }
}

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self::new([aabb.mins.into(), aabb.maxs.into()])
    }
}
