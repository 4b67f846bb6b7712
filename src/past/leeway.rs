//! Hitboxes that a ray all but hits.

use hecs::Entity;
use nalgebra::Vector3;

use super::impact::{Hit, Impact, Spot};
use super::nearest::{Blended, Hitboxes};
use super::query::Past;
use crate::geometry::{Contact, Solid, Trace};
use crate::history::Sample;

impl Past<'_> {
    /// The hit of a `ray` that comes within `leeway` of the `named` hitbox of `victim`, or else of any of theirs.
    ///
    /// Nothing may stand before it, except for another hitbox of theirs that it enters by less than `leeway`.
    pub(crate) fn graze(&self, ray: &Trace, victim: Entity, named: Option<usize>, leeway: f32) -> Option<Hit> {
        let sample = self.sample(victim).filter(|sample| self.can_hit(sample))?;
        let widened = Trace { radius: leeway.into(), ..*ray };
        let candidates =
            sample.enabled().filter(|&(index, hitbox)| !hitbox.is_cover() && named.unwrap_or(index) == index);
        let contacts = candidates.filter_map(|(index, _)| Some((index, cast(&sample, index, &widened, 0.0)?)));
        let (index, contact) = contacts.min_by(|(_, one), (_, other)| one.distance.total_cmp(&other.distance))?;

        let approach = Trace { length: contact.distance, ..*ray };
        let passing: Vector3<f64> = approach.end().coords.cast();
        let surface = Blended.with_solid(&sample, index, |solid| solid.nearest_to(&passing));
        let is_obstacle = |impact: &Impact| !matches!(impact, Impact::Character(hit) if hit.victim == victim);
        let is_hidden = |leg: &Trace| self.trace_all(leg).iter().any(is_obstacle);
        let is_shielded = sample.enabled().any(|(other, _)| cast(&sample, other, &approach, leeway).is_some());
        if is_shielded || [approach, Trace::between(passing, surface, 0.0)].iter().any(is_hidden) {
            return None;
        }
        let spot = Spot { location: surface.cast().into(), ..Spot::of(ray, &contact) };
        Impact::on_hitbox(&sample, index, spot).into_hit()
    }
}

fn cast(sample: &Sample, index: usize, trace: &Trace, shrunk_by: f32) -> Option<Contact> {
    let placed = sample.blend(index);
    let extent = placed.extent.map(|half| (half - shrunk_by).max(0.0));
    sample.layout().hitboxes()[index].with_shape(&extent, |shape| Solid { shape, pose: placed.pose() }.cast(trace))
}
