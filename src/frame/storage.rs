//! How a frame is laid out in memory.

use std::sync::Arc;

use hecs::Entity;
use nalgebra::{Point3, UnitQuaternion, Vector3};
use wide::f32x4;

use super::poser::Poser;
use crate::geometry::Bounds;
use crate::layout::{Hitbox, Layout};

/// What seldom changes, and so is shared by a run of frames.
///
/// Aligned so that its count of references, which each hit writes, does not share a cache line with it.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Form {
    pub(crate) layout: Layout,
    pub(crate) sizes: Vec<Size>,
    /// A bit for each hitbox.
    pub(crate) enabled: u128,
    pub(crate) has_cover: bool,
    /// Set while the extents are those of its layout.
    pub(crate) poser: Option<Arc<dyn Poser>>,
    /// Counted, not flagged, because the two frames of a view need not be neighbours.
    pub(crate) breaks: u32,
    /// The breaks that the game has declared, by a teleport or a respawn.
    pub(crate) jumps: u32,
    pub(crate) respawns: u32,
    pub(crate) team: Option<u8>,
    /// The shooter and the team whose shots pass through it.
    pub(crate) lets_through: (Option<Entity>, Option<u8>),
    pub(crate) dead: bool,
    pub(crate) vehicle: Option<Entity>,
}

/// How large one hitbox is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub(crate) extent: Vector3<f32>,
    /// The radius of a sphere around it.
    reach: f32,
    /// The half sizes of a box around it, in its own frame.
    pub(crate) half: f32x4,
}

impl Size {
    /// Both are padded by more than rounding can move the hitbox.
    fn new(hitbox: &Hitbox, extent: Vector3<f32>) -> Self {
        let half = hitbox.half_sizes(&extent);
        let reach = hitbox.reach(&extent);
        let padding = reach * 0.001 + f32::MIN_POSITIVE;
        Self { extent, reach: reach + padding, half: f32x4::from_array(half.add_scalar(padding).push(0.0).into()) }
    }
}

impl Form {
    pub(crate) fn new(layout: &Layout) -> Self {
        let mut form = Self {
            layout: layout.clone(),
            sizes: Vec::new(),
            enabled: 0,
            has_cover: false,
            poser: None,
            breaks: 0,
            jumps: 0,
            respawns: 0,
            team: None,
            lets_through: (None, None),
            dead: false,
            vehicle: None,
        };
        form.enable_all();
        form
    }

    pub(crate) fn enable_all(&mut self) {
        self.enabled = u128::MAX.checked_shr(u128::BITS - self.layout.hitboxes().len() as u32).unwrap_or(0);
    }

    pub(crate) fn resize(&mut self, extents: impl Iterator<Item = Vector3<f32>>) {
        self.poser = None;
        self.has_cover = self.layout.hitboxes().iter().any(Hitbox::is_cover);
        self.sizes.clear();
        self.sizes.extend(self.layout.hitboxes().iter().zip(extents).map(|(hitbox, extent)| Size::new(hitbox, extent)));
    }
}

/// Where a frame's hitboxes are, in one allocation, so that all of it can be fetched at once. Their bounds come first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places(Box<[Place]>);

/// A hitbox's centre and reach, and then its rotation.
pub(crate) type Place = [f32x4; 2];

impl Places {
    /// Makes room for `count` hitboxes.
    pub(crate) fn fit(&mut self, count: usize) {
        if self.0.len() != count + 1 {
            self.0 = vec![[f32x4::ZERO; 2]; count + 1].into();
        }
    }

    /// Reuses its allocation if it can.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, centre: &Point3<f32>, rotation: &UnitQuaternion<f32>, size: &Size) {
        self.0[index + 1] =
            [centre.coords.push(size.reach), rotation.coords].map(|part| f32x4::from_array(part.into()));
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> (Point3<f32>, UnitQuaternion<f32>) {
        let [[x, y, z, _], rotation] = self.0[index + 1].map(f32x4::to_array);
        (Point3::new(x, y, z), UnitQuaternion::new_unchecked(rotation.into()))
    }

    #[inline]
    pub(crate) fn all(&self) -> &[Place] {
        &self.0[1..]
    }

    /// Finds bounds that hold the boxes however they are turned, so that the union of two holds any blend.
    #[inline]
    pub(crate) fn measure(&mut self) {
        let around = |[sphere, _]: &Place| {
            let reach = f32x4::splat(sphere.as_array()[3]);
            Bounds { corners: [*sphere - reach, *sphere + reach] }
        };
        self.0[0] = self.all().iter().map(around).fold(Bounds::EMPTY, |all, one| all.union(&one)).corners;
    }

    /// As they were last measured.
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { corners: self.0[0] }
    }
}
