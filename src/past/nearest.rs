//! "Nearest wins", for both the read-only past and the guard that moves colliders.

use std::cmp::Ordering;

use nalgebra::Vector3;
use rapier3d::prelude::ColliderHandle;

use super::impact::{Impact, Spot};
use crate::geometry::{Contact, Solid, Trace};
use crate::history::Sample;

/// Where a query gets a character's posed hitboxes from.
pub(crate) trait Hitboxes {
    /// Lends one hitbox of `sample`.
    fn with_solid<R>(&mut self, sample: &Sample, index: usize, borrow: impl FnOnce(&Solid) -> R) -> R;
}

/// Blends hitboxes on the spot, and so changes nothing.
pub(crate) struct Blended;

impl Hitboxes for Blended {
    #[inline]
    fn with_solid<R>(&mut self, sample: &Sample, index: usize, borrow: impl FnOnce(&Solid) -> R) -> R {
        let placed = sample.blend(index);
        sample.layout().hitboxes()[index]
            .with_shape(&placed.extent, |shape| borrow(&Solid { shape, pose: placed.pose() }))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Hitbox(Sample<'a>, usize),
    Wall(ColliderHandle),
    HostWall(u64),
}

/// How near a contact is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    pub(super) distance: f64,
    tie_breaker: f64,
    character: u64,
}

/// The nearest contact along one trace so far.
pub(crate) struct Nearest<'a> {
    pub(super) trace: Trace,
    rank: Rank,
    found: Option<(Target<'a>, Contact)>,
}

impl Target<'_> {
    pub(super) fn impact(&self, spot: Spot) -> Impact {
        let Spot { location, normal, piece } = spot;
        match *self {
            Self::Hitbox(sample, index) => Impact::on_hitbox(&sample, index, spot),
            Self::Wall(collider) => Impact::Wall { collider, piece, location, normal },
            Self::HostWall(id) => Impact::HostWall { id, location, normal },
        }
    }
}

/// A query can start inside several solids. Client and server visit them in different orders,
/// so the tie goes by geometry: a wall first, then the nearest centre. Of two characters in the very same pose,
/// as on one spawn point, the one who was made first wins.
impl Rank {
    pub(super) fn of_wall(distance: f64) -> Self {
        Self { distance, tie_breaker: -1.0, character: 0 }
    }

    #[inline]
    pub(super) fn of_hitbox(distance: f64, sample: &Sample, solid: &Solid, origin: &Vector3<f64>) -> Self {
        Self { distance, tie_breaker: (solid.centre() - origin).norm_squared(), character: sample.character() }
    }

    pub(super) fn order(&self, other: &Self) -> Ordering {
        let by_geometry = self.distance.total_cmp(&other.distance).then(self.tie_breaker.total_cmp(&other.tie_breaker));
        by_geometry.then(self.character.cmp(&other.character))
    }
}

impl<'a> Nearest<'a> {
    #[inline]
    pub(crate) fn along(trace: &Trace) -> Self {
        let rank = Rank { distance: trace.length, tie_breaker: f64::INFINITY, character: 0 };
        Self { trace: *trace, rank, found: None }
    }

    pub(super) fn distance(&self) -> f64 {
        self.rank.distance
    }

    /// The distance, for a [`Probe`](crate::geometry::Probe), whose padding covers the rounding.
    #[inline]
    pub(super) fn within(&self) -> f32 {
        self.rank.distance as f32
    }

    #[inline]
    pub(super) fn offer(&mut self, target: Target<'a>, rank: Rank, contact: Contact) {
        if rank < self.rank {
            self.rank = rank;
            self.found = Some((target, contact));
        }
    }

    pub(crate) fn impact(&self) -> Option<Impact> {
        self.found.as_ref().map(|(target, contact)| target.impact(Spot::of(&self.trace, contact)))
    }
}
