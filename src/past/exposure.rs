//! How long a victim has been out of sight.

use nalgebra::Point3;

use super::impact::Hit;
use super::query::Past;

impl Past<'_> {
    /// For how many seconds, up to the newest frame, walls and cover have hidden the victim of `hit` from `from`.
    ///
    /// A victim is in sight at a tick if the spot that was hit is, or the centre of any hitbox. The answer is 0 if
    /// they are in sight now, and never more than the age of this view. Refuse a hit over some limit to spare
    /// victims from being shot long after they reached cover.
    pub fn time_behind_cover(&self, hit: &Hit, from: Point3<f32>) -> f64 {
        let (Some(now), Some(seen)) = (self.recording.now(), self.sample(hit.victim)) else { return 0.0 };
        let name = hit.hitbox().name();
        let spot = seen.hitbox(name).map(|placed| placed.pose().inverse_transform_point(&hit.location));
        let sees_victim = |later: &Past| {
            later.sample(hit.victim).is_none_or(|victim| {
                let spot = spot.zip(victim.hitbox(name)).map(|(spot, placed)| placed.pose() * spot);
                let mut points = spot.into_iter().chain(victim.hitboxes().map(|(_, placed)| placed.location));
                points.any(|point| later.is_in_sight(from.coords.cast(), point.coords.cast()))
            })
        };
        let seen_at = self.time();
        let later = self.recording.ticks().rev().take_while(|&(_, time)| time > seen_at);
        let last_seen = later.filter_map(|(tick, _)| self.at(tick.into()).ok()).find(sees_victim);
        now.0 - last_seen.map_or(seen_at, |later| later.time()).0
    }
}
