//! "Nearest wins", for both the read-only past and the guard that moves colliders.

use rapier3d::prelude::ColliderHandle;

use super::impact::Impact;
use crate::geometry::{Solid, Trace};
use crate::history::Sample;

/// Where a query gets a character's posed hitboxes from.
pub(crate) trait Hitboxes {
    /// Calls `meet` with at least every enabled hitbox of `sample` that `trace` can touch.
    fn visit(&mut self, sample: &Sample, trace: &Trace, meet: impl FnMut(usize, Solid));
}

/// Blends hitboxes on the spot, and so changes nothing.
pub(super) struct Blended;

impl Hitboxes for Blended {
    fn visit(&mut self, sample: &Sample, trace: &Trace, mut meet: impl FnMut(usize, Solid)) {
        for (index, hitbox) in sample.enabled() {
            let (centre, radius) = sample.sphere(index);
            if trace.may_reach_sphere(&centre, radius) {
                let placed = sample.blend(index);
                hitbox.with_shape(&placed.extent, |shape| meet(index, Solid { shape, pose: placed.pose() }));
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Hitbox(Sample<'a>, usize),
    Wall(ColliderHandle),
}

/// The nearest contact along one trace so far.
pub(crate) struct Nearest<'a> {
    pub(super) trace: Trace,
    /// The distance, then the tie-breaker.
    rank: (f64, f64),
    target: Option<Target<'a>>,
}

impl<'a> Nearest<'a> {
    pub(crate) fn along(trace: &Trace) -> Self {
        Self { trace: *trace, rank: (trace.length, f64::INFINITY), target: None }
    }

    pub(super) fn distance(&self) -> f64 {
        self.rank.0
    }

    pub(super) fn offer(&mut self, target: Target<'a>, solid: &Solid, distance: Option<f64>) {
        let Some(distance) = distance else { return };
        // A trace can start inside several solids. Client and server visit them in different orders,
        // so the tie goes by geometry: a wall first, then the nearest centre.
        let tie_breaker = match target {
            Target::Wall(_) => -1.0,
            Target::Hitbox(..) => (solid.pose.translation.vector.cast() - self.trace.origin).norm_squared(),
        };
        if (distance, tie_breaker) < self.rank {
            self.rank = (distance, tie_breaker);
            self.target = Some(target);
        }
    }

    pub(crate) fn impact(&self) -> Option<Impact> {
        let location = self.trace.point_at(self.distance());
        Some(match self.target? {
            Target::Hitbox(sample, index) => Impact::on_hitbox(&sample, index, location),
            Target::Wall(collider) => Impact::Wall { collider, location },
        })
    }
}
