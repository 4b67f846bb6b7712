//! What a query met.

use std::fmt;
use std::sync::Arc;

use hecs::{Entity, World};
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::ColliderHandle;

use crate::component::LagCompensation;
use crate::frame::{Form, Life};
use crate::geometry::{Contact, Trace};
use crate::history::{FramesUsed, Sample};
use crate::layout::Hitbox;

/// A hitbox that was hit.
#[derive(Clone)]
#[doc(alias = "FServerSideRewindResult")]
pub struct Hit {
    /// Whose it is. The entity may have died, respawned or left since: see [`Hit::is_on_current_life`].
    pub victim: Entity,
    /// The life that was hit.
    pub life: Life,
    /// Where, in the rewound world. For a swept sphere or shape, this is its centre at contact.
    pub location: Point3<f32>,
    /// As [`Impact::normal`].
    pub normal: Vector3<f32>,
    /// The frames that the victim's pose was blended from.
    pub frames: FramesUsed,
    /// The hitbox's position in the victim's layout.
    pub hitbox_index: usize,
    /// The victim's own, so that threads do not contend for one count.
    form: Arc<Form>,
}

impl Hit {
    /// The hitbox, with its name and hit group.
    pub fn hitbox(&self) -> &Hitbox {
        &self.form.layout.hitboxes()[self.hitbox_index]
    }

    /// The victim's team at the time seen.
    pub fn team(&self) -> Option<u8> {
        self.form.team
    }

    /// Whether the life that was hit goes on: the victim is still in `world`, and has neither died nor respawned.
    pub fn is_on_current_life(&self, world: &World) -> bool {
        LagCompensation::is_living(world, self.victim, self.life)
    }
}

impl fmt::Debug for Hit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut hit = formatter.debug_struct("Hit");
        hit.field("victim", &self.victim).field("hitbox", &self.hitbox().name());
        hit.field("location", &self.location).field("frames", &self.frames).finish_non_exhaustive()
    }
}

impl PartialEq for Hit {
    fn eq(&self, other: &Self) -> bool {
        let key = |hit: &Self| (hit.victim, hit.life, hit.location, hit.frames, hit.hitbox_index);
        key(self) == key(other)
    }
}

/// What a trace met.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Impact {
    /// A character's hitbox.
    Character(Hit),
    /// Recorded [cover](Hitbox::cover), where it was seen.
    #[non_exhaustive]
    Cover {
        /// The entity that carries it.
        entity: Entity,
        /// The piece of cover, by its position in the entity's layout.
        hitbox_index: usize,
        /// As in [`Wall`](Self::Wall).
        piece: Option<u32>,
        /// Where the trace stopped.
        location: Point3<f32>,
        /// As [`Impact::normal`].
        normal: Vector3<f32>,
    },
    /// A collider of the level.
    #[non_exhaustive]
    Wall {
        /// The wall's handle in your rapier world.
        collider: ColliderHandle,
        /// By parry's numbers: the triangle of a mesh or heightfield, the voxel, or the part of a compound.
        piece: Option<u32>,
        /// Where the trace stopped.
        location: Point3<f32>,
        /// As [`Impact::normal`].
        normal: Vector3<f32>,
    },
    /// One of your own [`Walls`](crate::Walls).
    #[non_exhaustive]
    HostWall {
        /// What you called it.
        id: u64,
        /// Where the trace stopped.
        location: Point3<f32>,
        /// As [`Impact::normal`].
        normal: Vector3<f32>,
    },
}

/// A contact as it is reported.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) location: Point3<f32>,
    pub(super) normal: Vector3<f32>,
    pub(super) piece: Option<u32>,
}

impl Spot {
    #[inline]
    pub(super) fn of(trace: &Trace, contact: &Contact) -> Self {
        let normal = match contact.normal.try_normalize(0.0) {
            Some(normal) if contact.distance > 0.0 => normal,
            _ => -trace.direction,
        };
        Self { location: trace.point_at(contact.distance), normal: normal.cast(), piece: contact.piece }
    }
}

impl Impact {
    /// Where the trace stopped.
    pub fn location(&self) -> Point3<f32> {
        match *self {
            Self::Character(Hit { location, .. })
            | Self::Cover { location, .. }
            | Self::Wall { location, .. }
            | Self::HostWall { location, .. } => location,
        }
    }

    /// The unit vector out of the surface, on the side that the trace came from. For a trace that starts inside, and
    /// for an [`Area`](crate::Area), it points back the way that they came.
    pub fn normal(&self) -> Vector3<f32> {
        match *self {
            Self::Character(Hit { normal, .. })
            | Self::Cover { normal, .. }
            | Self::Wall { normal, .. }
            | Self::HostWall { normal, .. } => normal,
        }
    }

    /// The hit, if this is a character.
    pub fn into_hit(self) -> Option<Hit> {
        match self {
            Self::Character(hit) => Some(hit),
            _ => None,
        }
    }

    pub(super) fn on_hitbox(sample: &Sample, hitbox_index: usize, spot: Spot) -> Self {
        let Spot { location, normal, piece } = spot;
        let victim = sample.entity();
        if sample.layout().hitboxes()[hitbox_index].is_cover() {
            return Self::Cover { entity: victim, hitbox_index, piece, location, normal };
        }
        let life = sample.life();
        let frames = sample.frames();
        Self::Character(Hit { victim, life, location, normal, frames, hitbox_index, form: Arc::clone(sample.form()) })
    }
}
