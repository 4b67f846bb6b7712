//! What a query met.

use std::fmt;
use std::sync::Arc;

use hecs::{Entity, World};
use nalgebra::Point3;
use rapier3d::prelude::ColliderHandle;

use crate::history::{Form, FramesUsed, Hitbox, LagCompensation, Life, Sample};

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
        /// Where the trace stopped.
        location: Point3<f32>,
    },
    /// A collider of the level.
    #[non_exhaustive]
    Wall {
        /// Its handle in your rapier world.
        collider: ColliderHandle,
        /// Where the trace stopped.
        location: Point3<f32>,
    },
}

impl Impact {
    /// Where the trace stopped.
    pub fn location(&self) -> Point3<f32> {
        match self {
            Self::Character(Hit { location, .. }) | Self::Cover { location, .. } | Self::Wall { location, .. } => {
                *location
            }
        }
    }

    /// The hit, if this is a character.
    pub fn into_hit(self) -> Option<Hit> {
        match self {
            Self::Character(hit) => Some(hit),
            _ => None,
        }
    }

    pub(crate) fn on_hitbox(sample: &Sample, hitbox_index: usize, location: Point3<f32>) -> Self {
        let (victim, layout) = (sample.entity(), sample.layout());
        if layout.hitboxes()[hitbox_index].is_cover() {
            return Self::Cover { entity: victim, location };
        }
        let (life, frames) = (sample.life(), sample.frames());
        Self::Character(Hit { victim, life, location, frames, hitbox_index, form: Arc::clone(sample.form()) })
    }
}
