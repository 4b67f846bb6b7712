//! Finding and blending one character's frames.

use std::sync::Arc;

use hecs::Entity;
use nalgebra::{Isometry3, Point3};

use super::culling::Blend;
use crate::frame::{BoxInformation, Form, FramePackage, Life};
use crate::geometry::{Bounds, Probe, Sphere, lerp, nlerp, slerp};
use crate::layout::{Hitbox, Layout};
use crate::settings::Sampling;
use crate::time::ServerTime;

/// The two frames that a pose was blended from. They are one frame where nothing was blended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FramesUsed {
    /// The time of the older frame, which also gives all that is not blended.
    pub older: ServerTime,
    /// The time of the newer frame.
    pub newer: ServerTime,
    /// How far from the older to the newer, from 0 to 1.
    pub fraction: f32,
}

/// One entity as it was seen. Each hitbox is blended when it is asked for.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "GetFrameToCheck", alias = "FrameInterpolation")]
pub struct Sample<'a> {
    entity: Entity,
    character: u64,
    older: &'a FramePackage,
    newer: &'a FramePackage,
    fraction: f32,
    is_in_root_frame: bool,
    /// From where its frames put it to where it is drawn.
    shift: Option<Isometry3<f32>>,
}

impl<'a> Sample<'a> {
    #[inline]
    pub(super) fn new(
        entity: Entity,
        character: u64,
        [older, newer]: [&'a FramePackage; 2],
        fraction: f32,
        sampling: Sampling,
    ) -> Self {
        let blended = Self { entity, character, older, newer, fraction, is_in_root_frame: false, shift: None };
        let holding = |frame: &'a FramePackage| Self { older: frame, newer: frame, fraction: 0.0, ..blended };
        match sampling {
            Sampling::Nearest => holding(if fraction < 0.5 { older } else { newer }),
            _ if fraction == 0.0 || older.time == newer.time || older.form.breaks != newer.form.breaks => {
                holding(older)
            }
            Sampling::InRootFrame => Self { is_in_root_frame: true, ..blended },
            Sampling::Interpolate => blended,
        }
    }

    /// Moves a held frame on by `share` of the way that its root has come since `earlier`, unless that was a jump.
    pub(super) fn going_on_from(self, earlier: &Self, share: f32) -> Self {
        if earlier.older.form.breaks != self.older.form.breaks {
            return self;
        }
        let way = self.older.root.translation.vector - earlier.older.root.translation.vector;
        self.moved_by((way * share).into())
    }

    pub(super) fn moved_by(self, shift: Isometry3<f32>) -> Self {
        Self { shift: Some(self.shift.map_or(shift, |earlier| shift * earlier)), ..self }
    }

    pub(super) fn vehicle(&self) -> Option<Entity> {
        self.older.form.vehicle
    }

    /// Whether it has come from `earlier` without a jump, and with the same hitboxes.
    pub(crate) fn follows(&self, earlier: &Self) -> bool {
        self.character == earlier.character && self.older.form.breaks == earlier.older.form.breaks
    }

    /// Whose it is.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The life that it was in.
    pub fn life(&self) -> Life {
        Life { character: self.character, respawns: self.older.form.respawns }
    }

    /// The frames that it is blended from.
    pub fn frames(&self) -> FramesUsed {
        FramesUsed { older: self.older.time, newer: self.newer.time, fraction: self.fraction }
    }

    /// The character's position and facing.
    pub fn root(&self) -> Isometry3<f32> {
        self.shift.map_or_else(|| self.blended_root(), |shift| shift * self.blended_root())
    }

    fn blended_root(&self) -> Isometry3<f32> {
        let (older, newer) = (&self.older.root, &self.newer.root);
        let position = lerp(&older.translation.vector, &newer.translation.vector, self.fraction);
        let blend = if self.is_in_root_frame { slerp } else { nlerp };
        Isometry3::from_parts(position.into(), blend(&older.rotation, &newer.rotation, self.fraction))
    }

    /// The hitbox called `name`, unless it was switched off.
    pub fn hitbox(&self, name: &str) -> Option<BoxInformation> {
        self.layout().index_of(name).filter(|&index| self.is_enabled(index)).map(|index| self.blend(index))
    }

    /// Every hitbox that was switched on.
    pub fn hitboxes(&self) -> impl Iterator<Item = (&'a Hitbox, BoxInformation)> {
        self.enabled().map(|(index, hitbox)| (hitbox, self.blend(index)))
    }

    /// The names and shapes that its hitboxes had.
    #[inline]
    pub fn layout(&self) -> &'a Layout {
        &self.older.form.layout
    }

    /// Larger for one whose component was made later.
    pub(crate) fn character(&self) -> u64 {
        self.character
    }

    pub(crate) fn form(&self) -> &'a Arc<Form> {
        &self.older.form
    }

    pub(crate) fn team(&self) -> Option<u8> {
        self.older.form.team
    }

    pub(crate) fn is_dead(&self) -> bool {
        self.older.form.dead
    }

    pub(crate) fn has_cover(&self) -> bool {
        self.older.form.has_cover
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.bounds_by(FramePackage::bounds)
    }

    /// This poses nothing, and so may be larger than [`bounds`](Self::bounds).
    pub(crate) fn outer_bounds(&self) -> Bounds {
        self.bounds_by(FramePackage::outer_bounds)
    }

    fn bounds_by(&self, of: impl Fn(&FramePackage, Sampling) -> Bounds) -> Bounds {
        let sampling = if self.is_in_root_frame { Sampling::InRootFrame } else { Sampling::Interpolate };
        let bounds = of(self.older, sampling).union(&of(self.newer, sampling));
        self.shift.map_or(bounds, |shift| bounds.moved_by(&shift))
    }

    /// A sphere that holds every hitbox that is blended in the world. It poses nothing.
    fn reach(&self) -> Sphere {
        let [older, newer] = self.ends().map(FramePackage::reach);
        let centre = lerp(&older.centre.coords, &newer.centre.coords, self.fraction).into();
        Sphere { centre, radius: older.radius.max(newer.radius) }
    }

    /// Whether each hitbox is the plain blend of its two frames.
    #[inline]
    pub(crate) fn is_blended_in_world(&self) -> bool {
        !self.is_in_root_frame && self.shift.is_none()
    }

    pub(crate) fn enabled(&self) -> impl Iterator<Item = (usize, &'a Hitbox)> {
        self.layout().hitboxes().iter().enumerate().filter(|&(index, _)| self.is_enabled(index))
    }

    /// A sphere around one hitbox.
    pub(crate) fn sphere(&self, index: usize) -> (Point3<f32>, f32) {
        let placed = self.blend(index);
        (placed.location, self.layout().hitboxes()[index].reach(&placed.extent))
    }

    /// Calls `meet` with each enabled hitbox that `probe` may reach, roughly nearest first.
    /// `meet` returns how far the search must still go.
    #[inline]
    pub(crate) fn search(&self, probe: &Probe, within: f32, mut meet: impl FnMut(usize) -> f32) {
        if !self.is_blended_in_world() {
            return self.search_one_by_one(probe, within, &mut meet);
        }
        if self.older.is_posed() && self.newer.is_posed() || probe.may_reach_sphere(&self.reach(), within) {
            Blend::new(self.ends(), self.fraction).search(probe, within, meet);
        }
    }

    fn search_one_by_one(&self, probe: &Probe, mut within: f32, meet: &mut dyn FnMut(usize) -> f32) {
        for (index, _) in self.enabled() {
            let (centre, reach) = self.sphere(index);
            if probe.may_reach(&Bounds::of_sphere(&centre, reach * 1.001), within) {
                within = meet(index);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn blend(&self, index: usize) -> BoxInformation {
        let (older, newer) = (self.older.hitbox(index), self.newer.hitbox(index));
        if self.is_blended_in_world() { older.blend(&newer, self.fraction) } else { self.blend_apart(&older, &newer) }
    }

    #[inline(never)]
    fn blend_apart(&self, older: &BoxInformation, newer: &BoxInformation) -> BoxInformation {
        let blended = if self.is_in_root_frame {
            self.blend_in_root_frame(older, newer)
        } else {
            older.blend(newer, self.fraction)
        };
        self.shift.map_or(blended, |shift| BoxInformation::new(shift * blended.pose(), blended.extent))
    }

    fn blend_in_root_frame(&self, older: &BoxInformation, newer: &BoxInformation) -> BoxInformation {
        let older = BoxInformation::new(self.older.root.inv_mul(&older.pose()), older.extent);
        let newer = BoxInformation::new(self.newer.root.inv_mul(&newer.pose()), newer.extent);
        let relative = older.blend(&newer, self.fraction);
        BoxInformation::new(self.blended_root() * relative.pose(), relative.extent)
    }

    pub(crate) fn ends(&self) -> [&'a FramePackage; 2] {
        [self.older, self.newer]
    }

    pub(crate) fn is_enabled(&self, index: usize) -> bool {
        self.older.form.enabled >> index & 1 == 1
    }
}
