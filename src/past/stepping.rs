//! One step of a projectile, against hitboxes that move while it flies.

use hecs::Entity;
use nalgebra::Point3;

use super::nearest::{Blended, Hitboxes, Nearest, Rank, Target};
use super::query::Past;
use crate::geometry::{Bounds, Contact, Probe, Solid, Trace};
use crate::history::{Carry, Moment, Sample};
use crate::time::HitTime;

impl<'a> Past<'a> {
    /// As [`Viewpoint::stepping_from`](super::Viewpoint::stepping_from).
    pub(crate) fn step_from(&mut self, earlier: Option<HitTime>) {
        self.viewpoint.since = earlier;
    }

    #[inline]
    pub(crate) fn earlier(&self) -> Option<Moment> {
        let mut earlier = self.recording.resolve_earlier(self.viewpoint.since?, &self.moment)?;
        let Some((Carry { vehicle, .. }, drawn)) = earlier.carry.zip(self.viewpoint.ride_before) else {
            return Some(earlier);
        };
        // A vehicle is drawn ahead of the view, so it starts and stops before its history does.
        earlier.carry = None;
        let seen = self.recording.sample(vehicle, |_, _| &earlier)?.root();
        earlier.carry = Some(Carry { vehicle, shift: drawn * seen.inverse() });
        Some(earlier)
    }

    /// Where `sample` was when the step began, if it is met as it moves.
    pub(crate) fn before(&self, sample: &Sample) -> Option<Sample<'a>> {
        let earlier = self.earlier()?;
        let choose = |entity: Entity, group: u8| match self.moment_of(entity, group) {
            usual if std::ptr::eq(usual, &self.moment) => &earlier,
            own => own,
        };
        self.recording.sample(sample.entity(), choose).filter(|before| sample.follows(before))
    }

    /// Around all the way that `sample` comes during the step.
    pub(crate) fn swept_bounds(&self, sample: &Sample) -> Bounds {
        let bounds = sample.outer_bounds();
        self.before(sample).map_or(bounds, |before| before.outer_bounds().union(&bounds))
    }

    pub(super) fn meet_moving_hitboxes(
        &self,
        earlier: &Moment,
        nearest: &mut Nearest<'a>,
        hitboxes: &mut impl Hitboxes,
    ) {
        let step = nearest.trace;
        let within = nearest.within();
        let mut meet = |sample: Sample<'a>, before: Option<Sample<'a>>| {
            if !self.viewpoint.can_hit(&sample) {
                return;
            }
            for (index, _) in sample.enabled() {
                if let Some((rank, contact)) = meet_moving(hitboxes, &step, &sample, before.as_ref(), index) {
                    nearest.offer(Target::Hitbox(sample, index), rank, contact);
                }
            }
        };
        let probe = Probe::new(&step);
        let is_usual = |entity: Entity, group: u8| std::ptr::eq(self.moment_of(entity, group), &self.moment);
        self.recording.search_since([earlier, &self.moment], is_usual, &probe, within, &mut meet);
        if !self.viewpoint.own_times.is_empty() {
            self.search(&probe, within, |sample| {
                meet(sample, self.before(&sample));
                within
            });
        }
    }

    pub(super) fn reaches_moving(&self, victims: &[Entity], step: &Trace) -> bool {
        let mut samples = victims.iter().filter_map(|&victim| self.sample(victim));
        samples.any(|sample| {
            let before = self.before(&sample);
            let mut boxes =
                sample.enabled().filter(|(_, hitbox)| self.viewpoint.can_hit(&sample) && !hitbox.is_cover());
            boxes.any(|(index, _)| meet_moving(&mut Blended, step, &sample, before.as_ref(), index).is_some())
        })
    }
}

/// `step` as it is seen from a hitbox that has come to `centre` from where it is in `before`.
pub(crate) fn relative_step(step: &Trace, centre: &Point3<f32>, before: Option<&Sample>, index: usize) -> Trace {
    let Some(before) = before else { return *step };
    let moved = (centre - before.blend(index).location).cast();
    Trace::between(step.origin + moved, step.origin + step.direction * step.length, step.radius)
}

/// Traces `step` as the hitbox sees it, and gives the contact as far along the true step. The hitbox does not turn.
fn meet_moving(
    hitboxes: &mut impl Hitboxes,
    step: &Trace,
    sample: &Sample,
    before: Option<&Sample>,
    index: usize,
) -> Option<(Rank, Contact)> {
    let (centre, reach) = sample.sphere(index);
    let relative = relative_step(step, &centre, before, index);
    let meet = |solid: &Solid| {
        let contact = solid.cast(&relative)?;
        let distance = step.length * (contact.distance / relative.length.max(f64::MIN_POSITIVE)).min(1.0);
        Some((Rank::of_hitbox(distance, sample, solid, &relative.origin), Contact { distance, ..contact }))
    };
    relative.may_reach_sphere(&centre, reach).then(|| hitboxes.with_solid(sample, index, meet))?
}
