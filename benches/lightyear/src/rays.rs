//! lightyear's `cast_ray` returns any box on the ray, so these are two ways to get the nearest from it.

use std::cell::{Cell};

use avian3d::prelude::*;
use bevy::prelude::*;
use lightyear_avian3d::prelude::*;
use hitreg::{ServerTime};
use lightyear_core::time::{PositiveTickDelta};
use lightyear_interpolation::plugin::{InterpolationDelay};

use crate::workload::{RATE, Shot, timed};

const RANGE: f32 = 100.0;
/// Metres by which a ray stops short of its last hit.
const SHORT_OF_HIT: f32 = 2e-5;

pub(crate) struct PastRay {
    delay: InterpolationDelay,
    start: Vec3,
    direction: Dir3,
}

/// Nanoseconds, and how far each ray went before it hit.
pub(crate) type Timed = (f64, Vec<Option<f32>>);

impl PastRay {
    pub(crate) fn new(shot: &Shot, now: ServerTime) -> Self {
        let ticks_ago = (now.0 - shot.time.0) * RATE;
        Self {
            delay: InterpolationDelay { delay: PositiveTickDelta::lit(&format!("{ticks_ago:.6}")) },
            start: Vec3::from_array(shot.start.into()),
            direction: Dir3::new(Vec3::from_array((shot.end - shot.start).into())).unwrap(),
        }
    }
}

/// Casts a shorter ray after each hit, until one misses.
pub(crate) fn by_shortening(In(rays): In<Vec<PastRay>>, past: LagCompensationSpatialQuery) -> Timed {
    let mut filter = SpatialQueryFilter::default();
    let nearest = |ray: &PastRay| {
        let mut distance = None;
        loop {
            let range = distance.map_or(RANGE, |distance| distance - SHORT_OF_HIT);
            let hit = past.cast_ray(ray.delay, ray.start, ray.direction, range, true, &mut filter);
            match hit.filter(|_| range > 0.0) {
                Some(hit) => distance = Some(hit.distance),
                None => return distance,
            }
        }
    };
    timed(|| rays.iter().map(nearest).collect())
}

/// Declines each hit, and so hears of them all.
pub(crate) fn by_declining(
    In(rays): In<Vec<PastRay>>,
    past: LagCompensationSpatialQuery,
    shapes: Query<&Collider>,
) -> Timed {
    let mut filter = SpatialQueryFilter::default();
    let nearest = |ray: &PastRay| {
        let least = Cell::new(None);
        let decline = |hitbox: Entity| {
            let then = past.sample_collider(ray.delay, hitbox).unwrap();
            let range = least.get().unwrap_or(RANGE);
            let shape = shapes.get(hitbox).unwrap();
            let hit = shape.cast_ray(then.position, then.rotation, ray.start, *ray.direction, range, true);
            least.set(hit.map(|(distance, _)| distance).or(least.get()));
            false
        };
        past.cast_ray_predicate(ray.delay, ray.start, ray.direction, RANGE, true, &decline, &mut filter);
        least.get()
    };
    timed(|| rays.iter().map(nearest).collect())
}
