//! How a frame is laid out in memory.

use std::sync::Arc;

use hecs::Entity;
use nalgebra::{Point3, UnitQuaternion, Vector3};
use wide::f32x4;

use super::deferred::Poser;
use super::layout::{Hitbox, Layout};
use crate::geometry::{Bounds, FourBounds};

/// What seldom changes, and so is shared by a run of frames.
///
/// Aligned so that its count of references, which each hit writes, does not share a cache line with it.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Form {
    pub(crate) layout: Layout,
    pub(super) extents: Vec<Vector3<f32>>,
    /// The radius of a sphere around each hitbox, four to an item.
    pub(super) reaches: Vec<f32x4>,
    /// A bit for each hitbox.
    pub(super) enabled: u128,
    pub(super) has_cover: bool,
    /// Set while the extents are those of its layout.
    pub(super) poser: Option<Arc<dyn Poser>>,
    /// Counted, not flagged, because the two frames of a view need not be neighbours.
    pub(super) breaks: u32,
    pub(super) respawns: u32,
    pub(super) team: Option<u8>,
    pub(super) dead: bool,
    pub(super) vehicle: Option<Entity>,
}

impl Form {
    pub(super) fn new(layout: &Layout) -> Self {
        let mut form = Self {
            layout: layout.clone(),
            extents: Vec::new(),
            reaches: Vec::new(),
            enabled: 0,
            has_cover: false,
            poser: None,
            breaks: 0,
            respawns: 0,
            team: None,
            dead: false,
            vehicle: None,
        };
        form.enable_all();
        form
    }

    pub(super) fn enable_all(&mut self) {
        self.enabled = u128::MAX.checked_shr(u128::BITS - self.layout.hitboxes().len() as u32).unwrap_or(0);
    }

    pub(super) fn resize(&mut self, extents: impl Iterator<Item = Vector3<f32>>) {
        self.poser = None;
        self.has_cover = self.layout.hitboxes().iter().any(Hitbox::is_cover);
        self.extents.clear();
        self.extents.extend(extents);
        self.reaches.clear();
        // Unused lanes make empty bounds.
        self.reaches.resize(self.extents.len().div_ceil(4), f32x4::splat(f32::MIN));
        for (index, (hitbox, extent)) in self.layout.hitboxes().iter().zip(&self.extents).enumerate() {
            self.reaches[index / 4].as_mut_array()[index % 4] = hitbox.reach(extent) * 1.001;
        }
    }
}

/// The places of a frame's hitboxes in one allocation: their bounds, the x, y and z of each four centres, and then
/// each rotation.
#[derive(Clone, Debug, Default)]
pub(super) struct Places(Box<[f32x4]>);

impl Places {
    const CENTRES: usize = 2;

    /// Makes room for `count` hitboxes.
    pub(super) fn fit(&mut self, count: usize) {
        let length = Self::CENTRES + count.div_ceil(4) * 3 + count;
        if self.0.len() != length {
            self.0 = vec![f32x4::ZERO; length].into();
        }
    }

    /// Reuses its allocation if it can.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// Rotations are counted from the end, so that the number of hitboxes need not be known.
    #[inline]
    pub(super) fn set(&mut self, index: usize, location: &Point3<f32>, rotation: &UnitQuaternion<f32>) {
        (0..3).for_each(|axis| self.0[Self::CENTRES + index / 4 * 3 + axis].as_mut_array()[index % 4] = location[axis]);
        self.0[self.0.len() - 1 - index] = f32x4::from_array(rotation.coords.into());
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> (Point3<f32>, UnitQuaternion<f32>) {
        let location = self.centres()[index / 4].map(|axis| axis.as_array()[index % 4]);
        (location.into(), UnitQuaternion::new_unchecked(self.0[self.0.len() - 1 - index].to_array().into()))
    }

    /// In fours. It runs on into the rotations, so zip it with [`Form::reaches`].
    #[inline]
    pub(super) fn centres(&self) -> &[[f32x4; 3]] {
        self.0[Self::CENTRES..].as_chunks().0
    }

    /// Finds bounds that hold the boxes however they are turned, so that the union of two holds any blend.
    #[inline]
    pub(super) fn measure(&mut self, form: &Form) {
        let spheres =
            self.centres().iter().zip(&form.reaches).map(|(centres, &radii)| FourBounds::of_spheres(centres, radii));
        let bounds = spheres.fold(FourBounds::EMPTY, |all, four| all.union(&four)).whole();
        self.0[..Self::CENTRES].copy_from_slice(&bounds.corners);
    }

    /// As they were last measured.
    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        Bounds { corners: [self.0[0], self.0[1]] }
    }
}
