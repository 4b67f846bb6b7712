//! One character at one time.

mod deferred;
mod poser;
mod storage;

use std::sync::Arc;

use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Sphere, lerp, nlerp};
use crate::layout::{Hitbox, Layout};
use crate::settings::Sampling;
use crate::time::ServerTime;

pub(crate) use deferred::Deferred;
#[cfg(feature = "rig-file")]
pub(crate) use poser::ClipTime;
pub(crate) use poser::{PoseInputs, Poser};
pub(crate) use storage::{Form, Place, Places, Size};

/// Where one hitbox is in the world, and how large.
///
/// It serializes as ten numbers: the location, the quaternion (x, y, z, w) and the extent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 10]", into = "[f32; 10]")]
#[doc(alias = "FBoxInformation")]
pub struct BoxInformation {
    /// The box's centre.
    pub location: Point3<f32>,
    /// The box's orientation.
    pub rotation: UnitQuaternion<f32>,
    /// The box's half sizes. A sphere's radius is `x`; a capsule's radius is `x` and its half height `z`.
    /// Cover keeps the size of its shape.
    #[doc(alias = "BoxExtent")]
    pub extent: Vector3<f32>,
}

impl BoxInformation {
    /// A hitbox at `pose` with half sizes `extent`.
    pub fn new(pose: Isometry3<f32>, extent: Vector3<f32>) -> Self {
        Self { location: pose.translation.vector.into(), rotation: pose.rotation, extent }
    }

    /// The box's location and rotation together.
    #[inline]
    pub fn pose(&self) -> Isometry3<f32> {
        Isometry3::from_parts(self.location.into(), self.rotation)
    }

    /// Returns the same solid of `hitbox`, turned so that a capsule lies along Z. Records and scenes have it so.
    #[must_use]
    pub fn along_z(self, hitbox: &Hitbox) -> Self {
        Self { rotation: hitbox.rotation_along_z(self.rotation), ..self }
    }

    #[inline]
    pub(crate) fn blend(&self, newer: &Self, fraction: f32) -> Self {
        Self {
            location: lerp(&self.location.coords, &newer.location.coords, fraction).into(),
            rotation: nlerp(&self.rotation, &newer.rotation, fraction),
            extent: lerp(&self.extent, &newer.extent, fraction),
        }
    }
}

impl From<[f32; 10]> for BoxInformation {
    fn from([x, y, z, i, j, k, w, length, width, height]: [f32; 10]) -> Self {
        let rotation = UnitQuaternion::new_unchecked([i, j, k, w].into());
        Self { location: Point3::new(x, y, z), rotation, extent: Vector3::new(length, width, height) }
    }
}

impl From<BoxInformation> for [f32; 10] {
    fn from(BoxInformation { location, rotation, extent }: BoxInformation) -> Self {
        [
            location.x, location.y, location.z, rotation.i, rotation.j, rotation.k, rotation.w, extent.x, extent.y,
            extent.z,
        ]
    }
}

/// One life of one character. No two are equal, even where an entity's id is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Life {
    pub(crate) character: u64,
    pub(crate) respawns: u32,
}

/// A time and the hitboxes of one character at that time. Those of an animated rig are made when they are first read.
#[derive(Clone, Debug)]
#[doc(alias = "FFramePackage")]
pub struct FramePackage {
    pub(crate) time: ServerTime,
    pub(crate) root: Isometry3<f32>,
    pub(crate) form: Arc<Form>,
    pub(crate) pose: Pose,
}

#[derive(Clone, Debug)]
pub(crate) enum Pose {
    Placed(Places),
    Deferred(Deferred),
}

impl FramePackage {
    /// When it was recorded.
    pub fn time(&self) -> ServerTime {
        self.time
    }

    /// The entity's position and facing.
    pub fn root(&self) -> Isometry3<f32> {
        self.root
    }

    /// The names and shapes of its hitboxes.
    pub fn layout(&self) -> &Layout {
        &self.form.layout
    }

    /// The frame's hitboxes, in the layout's order.
    #[doc(alias = "HitBoxInfo")]
    pub fn boxes(&self) -> impl ExactSizeIterator<Item = BoxInformation> {
        (0..self.form.sizes.len()).map(|index| self.hitbox(index))
    }

    #[inline]
    pub(crate) fn places(&self) -> &Places {
        match &self.pose {
            Pose::Placed(places) => places,
            Pose::Deferred(deferred) => deferred.places(&self.root, &self.form),
        }
    }

    /// Whether its boxes can be read without posing it.
    #[inline]
    pub(crate) fn is_posed(&self) -> bool {
        match &self.pose {
            Pose::Placed(_) => true,
            Pose::Deferred(deferred) => deferred.is_posed(),
        }
    }

    /// A sphere that holds its hitboxes. It poses nothing.
    pub(crate) fn reach(&self) -> Sphere {
        match &self.pose {
            Pose::Placed(_) => self.reach_about_root(),
            Pose::Deferred(_) => Deferred::reach(&self.root, &self.form),
        }
    }

    /// The union of two frames' bounds holds any blend of them by `sampling`.
    pub(crate) fn bounds(&self, sampling: Sampling) -> Bounds {
        if sampling == Sampling::InRootFrame { self.reach_about_root().bounds() } else { self.places().bounds() }
    }

    /// As [`bounds`](Self::bounds), but it poses nothing, and so may be larger.
    #[inline]
    pub(crate) fn outer_bounds(&self, sampling: Sampling) -> Bounds {
        if let Pose::Placed(_) = self.pose {
            return self.bounds(sampling);
        }
        let reach = self.reach();
        if sampling != Sampling::InRootFrame {
            return reach.bounds();
        }
        let root = Point3::from(self.root.translation.vector);
        Bounds::of_sphere(&root, (reach.centre - root).norm() + reach.radius)
    }

    /// A sphere that holds the hitboxes however the root is turned.
    fn reach_about_root(&self) -> Sphere {
        let centre = Point3::from(self.root.translation.vector);
        let hitboxes = self.boxes().zip(self.layout().hitboxes());
        let reaches = hitboxes.map(|(placed, hitbox)| (placed.location - centre).norm() + hitbox.reach(&placed.extent));
        Sphere { centre, radius: reaches.fold(0.0, f32::max) * 1.001 }
    }

    #[inline]
    pub(crate) fn hitbox(&self, index: usize) -> BoxInformation {
        let (location, rotation) = self.places().get(index);
        BoxInformation { location, rotation, extent: self.form.sizes[index].extent }
    }
}
