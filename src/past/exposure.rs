//! How long a victim has been out of sight.

use nalgebra::Point3;
use serde::{Deserialize, Serialize};

use super::impact::Hit;
use super::query::Past;
use crate::history::Sample;
use crate::time::ServerTime;

/// What a victim has done between the moment that was hit and the newest frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exposure {
    /// For how long they have been hidden, as far back as the history goes.
    pub(crate) seconds: f64,
    /// The part of that which came after the moment that was hit.
    pub(crate) seconds_since_hit: f64,
    /// How far they are from where they last showed.
    pub(crate) distance: f32,
    /// With a jump, the rest is as it was just before that.
    pub(crate) jump: Option<Jump>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Jump {
    Teleport,
    Respawn,
}

impl Past<'_> {
    /// For how many seconds, up to the newest frame, walls and cover have hidden the victim of `hit` from `from`.
    ///
    /// A victim is in sight at a tick if the spot that was hit is, or the centre of any hitbox. The answer is 0 if
    /// they are in sight now, and never more than the age of this view. Nothing after a teleport or a respawn counts.
    /// Refuse a hit over some limit to spare victims from being shot long after they reached cover.
    pub fn time_behind_cover(&self, hit: &Hit, from: Point3<f32>) -> f64 {
        self.exposure(hit, from).seconds_since_hit
    }

    pub(crate) fn exposure(&self, hit: &Hit, from: Point3<f32>) -> Exposure {
        let mut exposure = Exposure::default();
        let Some(seen) = self.sample(hit.victim) else { return exposure };
        let name = hit.hitbox().name();
        let spot = seen.hitbox(name).map(|placed| placed.pose().inverse_transform_point(&hit.location));
        let shows = |past: &Past, victim: &Sample| {
            let spot = spot.zip(victim.hitbox(name)).map(|(spot, placed)| placed.pose() * spot);
            let mut points = spot.into_iter().chain(victim.hitboxes().map(|(_, placed)| placed.location));
            points.any(|point| past.is_in_sight(from.coords.cast(), point.coords.cast()))
        };
        let mut last: Option<(ServerTime, Sample)> = None;
        for past in self.newest_first() {
            let Some(victim) = past.sample(hit.victim) else { break };
            match jump_between(&seen, &victim) {
                Some(jump) if past.time() > self.time() => {
                    exposure.jump.get_or_insert(jump);
                    continue;
                }
                Some(_) => break,
                None => {}
            }
            let (end, at_end) = *last.get_or_insert((past.time(), victim));
            exposure.seconds = end.0 - past.time().0;
            exposure.seconds_since_hit = exposure.seconds.min(end.0 - self.time().0);
            exposure.distance = (at_end.root().translation.vector - victim.root().translation.vector).norm();
            if shows(&past, &victim) {
                break;
            }
        }
        exposure
    }

    /// Every recorded tick, with this moment in its place among them.
    fn newest_first(&self) -> impl Iterator<Item = Self> {
        let ticks = |is_wanted: fn(&ServerTime, &ServerTime) -> bool| {
            let ticks = self.recording.ticks().rev().filter(move |(_, time)| is_wanted(time, &self.time()));
            ticks.filter_map(|(tick, _)| self.at(tick.into()).ok())
        };
        ticks(ServerTime::gt).chain(std::iter::once_with(|| self.clone())).chain(ticks(ServerTime::lt))
    }
}

fn jump_between(one: &Sample, other: &Sample) -> Option<Jump> {
    if one.life() != other.life() {
        return Some(Jump::Respawn);
    }
    (one.form().jumps != other.form().jumps).then_some(Jump::Teleport)
}
