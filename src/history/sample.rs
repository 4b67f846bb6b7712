//! Finding and blending one character's frames.

use hecs::Entity;
use nalgebra::{Isometry3, Point3};

use super::component::Frames;
use super::frame::{BoxInformation, FramePackage, Life, lerp, nlerp};
use super::layout::{Hitbox, Layout};
use super::moment::Moment;
use crate::geometry::Bounds;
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
}

impl<'a> Sample<'a> {
    /// `None` before the first frame.
    pub(super) fn find(entity: Entity, character: u64, frames: &'a Frames, moment: &Moment) -> Option<Self> {
        let index_at = |time: ServerTime| frames.partition_point(|frame| frame.time <= time).checked_sub(1);
        let (older, newer, fraction) = match moment.view {
            Some((older, newer, fraction)) => (&frames[index_at(older)?], &frames[index_at(newer)?], fraction),
            None => {
                let index = index_at(moment.time)?;
                let older = &frames[index];
                frames.get(index + 1).map_or((older, older, 0.0), |newer| {
                    (older, newer, ((moment.time.0 - older.time.0) / (newer.time.0 - older.time.0)) as f32)
                })
            }
        };
        let holding = |frame: &'a FramePackage| Self { entity, character, older: frame, newer: frame, fraction: 0.0 };
        Some(match moment.sampling {
            Sampling::Nearest => holding(if fraction < 0.5 { older } else { newer }),
            _ if fraction == 0.0 || older.time == newer.time || older.status.breaks != newer.status.breaks => {
                holding(older)
            }
            _ => Self { entity, character, older, newer, fraction },
        })
    }

    /// Whose it is.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The life that it was in.
    pub fn life(&self) -> Life {
        Life { character: self.character, respawns: self.older.status.respawns }
    }

    /// The frames that it is blended from.
    pub fn frames(&self) -> FramesUsed {
        FramesUsed { older: self.older.time, newer: self.newer.time, fraction: self.fraction }
    }

    /// Its position and facing.
    pub fn root(&self) -> Isometry3<f32> {
        let (older, newer) = (&self.older.root, &self.newer.root);
        let position = lerp(&older.translation.vector, &newer.translation.vector, self.fraction);
        Isometry3::from_parts(position.into(), nlerp(&older.rotation, &newer.rotation, self.fraction))
    }

    /// The hitbox called `name`, unless it was switched off.
    pub fn hitbox(&self, name: &str) -> Option<BoxInformation> {
        self.layout().index_of(name).filter(|&index| self.is_enabled(index)).map(|index| self.blend(index))
    }

    /// Every hitbox that was switched on.
    pub fn hitboxes(&self) -> impl Iterator<Item = (&'a Hitbox, BoxInformation)> {
        self.enabled().map(|(index, hitbox)| (hitbox, self.blend(index)))
    }

    pub(crate) fn layout(&self) -> &'a Layout {
        &self.older.layout
    }

    pub(crate) fn team(&self) -> Option<u8> {
        self.older.status.team
    }

    pub(crate) fn is_dead(&self) -> bool {
        self.older.status.dead
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.older.bounds.union(&self.newer.bounds)
    }

    pub(crate) fn enabled(&self) -> impl Iterator<Item = (usize, &'a Hitbox)> {
        self.layout().hitboxes().iter().enumerate().filter(|&(index, _)| self.is_enabled(index))
    }

    /// A sphere around one hitbox, which costs less than blending its rotation.
    pub(crate) fn sphere(&self, index: usize) -> (Point3<f32>, f32) {
        let (older, newer) = (&self.older.boxes[index], &self.newer.boxes[index]);
        let centre = lerp(&older.location.coords, &newer.location.coords, self.fraction);
        (centre.into(), self.layout().hitboxes()[index].reach(&older.extent.sup(&newer.extent)))
    }

    pub(crate) fn blend(&self, index: usize) -> BoxInformation {
        self.older.hitbox(index).blend(&self.newer.hitbox(index), self.fraction)
    }

    pub(crate) fn ends(&self) -> [&'a FramePackage; 2] {
        [self.older, self.newer]
    }

    fn is_enabled(&self, index: usize) -> bool {
        self.older.status.switched_off >> index & 1 == 0
    }
}
