//! A projectile among things that move: where it is stuck or lies, and how it bounces off them.

use hecs::Entity;
use nalgebra::{Point3, Vector3};

use crate::frame::Life;
use crate::past::{Impact, Past};

/// A point that is fixed to a wall, or to one hitbox of a character or of cover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    /// With the position of that hitbox.
    host: Option<(Entity, Life, usize)>,
    /// In the hitbox's own frame, or else in the world.
    point: Point3<f32>,
}

fn hitbox_of(impact: &Impact) -> Option<(Entity, usize)> {
    match *impact {
        Impact::Character(ref hit) => Some((hit.victim, hit.hitbox_index)),
        Impact::Cover { entity, hitbox_index, .. } => Some((entity, hitbox_index)),
        Impact::Wall { .. } | Impact::HostWall { .. } => None,
    }
}

impl Anchor {
    /// Fixes `location` to what `impact` has met.
    pub(super) fn new(past: &Past, impact: &Impact, location: Point3<f32>) -> Self {
        let Some((sample, index)) = hitbox_of(impact).and_then(|(entity, index)| Some((past.sample(entity)?, index)))
        else {
            return Self { host: None, point: location };
        };
        let point = sample.blend(index).pose().inverse_transform_point(&location);
        Self { host: Some((sample.entity(), sample.life(), index)), point }
    }

    /// Returns `None` once its host has died or left.
    pub(super) fn location(&self, past: &Past) -> Option<Point3<f32>> {
        let Some((entity, life, index)) = self.host else { return Some(self.point) };
        let sample = past.sample(entity)?;
        let is_there = sample.life() == life && !sample.is_dead() && index < sample.layout().hitboxes().len();
        is_there.then(|| sample.blend(index).pose() * self.point)
    }
}

/// How far the cover of `impact` takes `point` in this step, and how fast. `None` if it stands still.
pub(super) fn motion_of(past: &Past, impact: &Impact, point: Point3<f32>) -> Option<[Vector3<f32>; 2]> {
    let &Impact::Cover { entity, hitbox_index, .. } = impact else { return None };
    let sample = past.sample(entity)?;
    let [from, to] = [past.before(&sample)?, sample].map(|sample| sample.blend(hitbox_index).pose());
    let way = to * from.inverse_transform_point(&point) - point;
    let seconds = past.time().0 - past.earlier()?.time.0;
    (from != to).then(|| [way, way / seconds as f32])
}
