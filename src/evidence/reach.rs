//! How near a shot comes to a character.

use hecs::Entity;
use nalgebra::{Point3, Vector3};

use super::mark::Mark;
use super::region::{Gap, Region};
use crate::geometry::{Bounds, Solid, Trace};
use crate::history::Sample;
use crate::layout::Hitbox;
use crate::past::{Blended, Hitboxes, Past, relative_step};

/// All that a shot can strike with.
pub(super) struct Reach<'a> {
    pub(super) traces: &'a [Trace],
    pub(super) regions: Vec<Region>,
}

/// The hitbox that a shot comes nearest to.
#[derive(Clone, Copy)]
pub(super) struct Approach<'a> {
    pub(super) sample: Sample<'a>,
    pub(super) hitbox: &'a Hitbox,
    pub(super) gap: Gap,
}

impl Past<'_> {
    /// The least distance from a shot's `traces` and `marks` to a hitbox of `victim`, whatever stands between. Without
    /// a victim it is to anyone that the shot does not leave behind. Use it to find the step of a flight that best
    /// explains a miss.
    pub fn gap(&self, traces: &[Trace], marks: &[Mark], victim: Option<Entity>) -> Option<f32> {
        let reach = Reach::new(traces, marks);
        let approach = if victim.is_some() { reach.approach(self, victim) } else { reach.nearest(self, true) };
        approach.map(|approach| approach.gap.distance as f32)
    }

    /// A point of `victim` that is within the reach of `marks`, whatever stands between.
    pub(crate) fn touch(&self, marks: &[Mark], victim: Entity) -> Option<Point3<f32>> {
        let gap = Reach::new(&[], marks).approach(self, Some(victim))?.gap;
        (gap.distance == 0.0).then(|| gap.on_solid.cast().into())
    }
}

impl<'r> Reach<'r> {
    pub(super) fn new(traces: &'r [Trace], marks: &[Mark]) -> Self {
        Self { traces, regions: marks.iter().filter_map(Region::of).collect() }
    }

    /// Traces that hold all of it.
    pub(super) fn bounds(&self) -> impl Iterator<Item = Trace> {
        self.traces.iter().copied().chain(self.regions.iter().map(|region| region.bounds))
    }

    /// A `victim` is measured even if they were dead, since that is what explains the shot.
    pub(super) fn approach<'a>(&self, past: &Past<'a>, victim: Option<Entity>) -> Option<Approach<'a>> {
        if let Some(victim) = victim {
            let is_there = |sample: &Sample| sample.is_dead() || past.can_hit(sample);
            return self.nearer(None, past, past.sample(victim).filter(is_there)?);
        }
        self.nearest(past, true).or_else(|| self.nearest(past, false))
    }

    fn nearest<'a>(&self, past: &Past<'a>, only_ahead: bool) -> Option<Approach<'a>> {
        let is_ahead = |sample: &Sample| {
            let (centre, half) = sample.bounds().padded();
            let is_before =
                |trace: &Trace| (centre - trace.origin).dot(&trace.direction) > -half.dot(&trace.direction.abs());
            !self.regions.is_empty() || self.traces.iter().any(is_before)
        };
        let least_gap = |bounds: Bounds| {
            let (centre, half) = bounds.padded();
            self.distance_to(&centre) - half.norm()
        };
        let mut samples = Vec::from_iter(past.samples().map(|sample| (least_gap(past.swept_bounds(&sample)), sample)));
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = None;
        for (least, sample) in samples {
            if least <= distance_of(&best) && (!only_ahead || is_ahead(&sample)) {
                best = self.nearer(best, past, sample);
            }
        }
        best
    }

    /// The hitbox of `victim` that it strikes. Of several that an area reaches, that is the `preferred` one if it can be.
    pub(super) fn struck<'a>(&self, past: &Past<'a>, victim: Entity, preferred: &str) -> Option<&'a Hitbox> {
        let sample = past.sample(victim).filter(|sample| past.can_hit(sample))?;
        let leading_there = self.traces.iter().filter(|trace| past.reaches(&[victim], trace));
        let mut hits = leading_there.filter_map(|trace| past.trace(trace)?.into_hit());
        if let Some(hit) = hits.find(|hit| hit.victim == victim) {
            return sample.layout().hitboxes().get(hit.hitbox_index);
        }
        if self.regions.is_empty() {
            return None;
        }
        let covered =
            sample.enabled().filter(|&(index, hitbox)| !hitbox.is_cover() && self.covers(past, &sample, index));
        covered.map(|(_, hitbox)| hitbox).min_by_key(|hitbox| hitbox.name() != preferred)
    }

    fn covers(&self, past: &Past, sample: &Sample, index: usize) -> bool {
        self.regions.iter().any(|region| {
            let (centre, reach) = sample.sphere(index);
            if region.distance_to(&centre.coords.cast()) > reach.into() {
                return false;
            }
            let gap = Blended.with_solid(sample, index, |solid| region.gap_to(solid));
            gap.distance == 0.0 && past.is_in_sight(region.bounds.origin, gap.on_solid)
        })
    }

    fn distance_to(&self, point: &Vector3<f64>) -> f64 {
        let from_traces = self.traces.iter().map(|trace| trace.distance_to(point));
        from_traces.chain(self.regions.iter().map(|region| region.distance_to(point))).fold(f64::INFINITY, f64::min)
    }

    /// Among the hitboxes that it touches, the one that it comes to first is nearest.
    fn rank(&self, gap: &Gap) -> (f64, f64) {
        (gap.distance, self.bounds().next().map_or(0.0, |first| (gap.on_shot - first.origin).norm()))
    }

    fn nearer<'a>(&self, mut best: Option<Approach<'a>>, past: &Past<'a>, sample: Sample<'a>) -> Option<Approach<'a>> {
        let before = past.before(&sample);
        for (index, hitbox) in sample.enabled().filter(|(_, hitbox)| !hitbox.is_cover()) {
            let (centre, reach) = sample.sphere(index);
            let mut offer = |to_centre: f64, measure: &dyn Fn(&Solid) -> Option<Gap>| {
                if to_centre - f64::from(reach) <= distance_of(&best)
                    && let Some(gap) = Blended.with_solid(&sample, index, measure)
                    && best.is_none_or(|best| self.rank(&gap) < self.rank(&best.gap))
                {
                    best = Some(Approach { sample, hitbox, gap });
                }
            };
            for trace in self.traces {
                let trace = &relative_step(trace, &centre, before.as_ref(), index);
                offer(trace.distance_to(&centre.coords.cast()), &|solid| {
                    let contact = solid.cast(trace);
                    let is_left_out = contact.is_some_and(|contact| past.is_behind_start(trace, &sample, &contact));
                    (!is_left_out).then(|| gap_of_trace(trace, solid, reach.into()))
                });
            }
            for region in &self.regions {
                offer(region.distance_to(&centre.coords.cast()), &|solid| Some(region.gap_to(solid)));
            }
        }
        best
    }
}

fn distance_of(best: &Option<Approach>) -> f64 {
    best.map_or(f64::INFINITY, |best| best.gap.distance)
}

fn gap_of_trace(trace: &Trace, solid: &Solid, reach: f64) -> Gap {
    if let Some(contact) = solid.cast(trace) {
        let point = trace.origin + trace.direction * contact.distance;
        return Gap { distance: 0.0, on_shot: point, on_solid: solid.nearest_to(&point) };
    }
    let point = solid.nearest_on(trace, reach);
    let gap = Gap::around(point, trace.radius, solid.nearest_to(&point));
    Gap { distance: gap.distance.max(f64::EPSILON), ..gap }
}
