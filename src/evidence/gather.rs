//! Finding what bears on a shot.

use hecs::Entity;

use super::data::{Body, Closest, Evidence, Posture};
use super::mark::Mark;
use super::reach::{Approach, Reach};
use crate::frame::FramePackage;
use crate::geometry::{Bounds, Probe, Trace};
use crate::history::Sample;
use crate::layout::{Hitbox, Part};
use crate::past::Past;
use crate::time::ServerTime;

const SHIFT_STEP: f64 = 0.004;
const SHIFT_STEPS: u32 = 62;
/// The times of the subject's motion, as shares of the way from the rewound time to the newest frame.
const MOTION: [f64; 3] = [-0.4, 0.5, 1.0];

impl<'a> Past<'a> {
    /// Gathers what a shot along `traces` was judged on, and how near it came. `named` are the victims that it claims.
    ///
    /// Nothing is kept for this until it is called, and then it costs tens of microseconds.
    pub fn evidence(&self, traces: &[Trace], named: &[Entity]) -> Evidence {
        self.evidence_with(traces, &[], named, ServerTime(f64::INFINITY))
    }

    /// For a shot that also strikes with its cones, arcs and blasts. It leaves out all since the shot `arrived`.
    pub(crate) fn evidence_with(
        &self,
        traces: &[Trace],
        marks: &[Mark],
        named: &[Entity],
        arrived: ServerTime,
    ) -> Evidence {
        let now = ServerTime(self.recording.now().unwrap_or_default().0.min(arrived.0.max(self.time().0)));
        let reach = Reach::new(traces, marks);
        let approach = reach.approach(self, named.first().copied());
        let subject = approach.map(|approach| approach.sample);
        let closest = approach.map(|approach| {
            let shifted = self.shift_that_hits(&reach, &approach, now);
            Closest {
                hitbox: approach.hitbox.name().to_owned(),
                distance: approach.gap.distance as f32,
                shift: shifted.map(|(shift, _)| shift),
                shifted_hitbox: shifted.filter(|&(shift, _)| shift != 0.0).map(|(_, hitbox)| hitbox.name().to_owned()),
                between: Some([approach.gap.on_shot, approach.gap.on_solid].map(|point| point.cast().into())),
            }
        });

        let mut others = self.bystanders(&reach);
        others.extend(named.iter().filter_map(|&entity| self.sample(entity)).filter(|sample| self.can_hit(sample)));
        others.retain(|sample| subject.is_none_or(|subject| subject.entity() != sample.entity()));
        others.sort_by_key(Sample::character);
        others.dedup_by_key(|sample| sample.character());
        let mut bodies: Vec<Body> = subject.into_iter().chain(others).map(|sample| self.body(&sample)).collect();
        if let Some((closest, body)) = closest.as_ref().zip(bodies.first_mut()) {
            body.motion = self.motion(body, closest.shift, now);
        }

        let sight = approach.map(|approach| approach.gap.on_solid);
        let sights = reach.regions.iter().zip(sight).map(|(region, to)| Trace::between(region.bounds.origin, to, 0.0));
        let lines: Vec<Trace> = traces.iter().copied().chain(sights).collect();
        let (walls, triangles) = self.surroundings(&lines, subject.map(|subject| subject.bounds()));
        Evidence { time: self.time(), now, bodies, walls, triangles, closest }
    }

    /// Everyone who is near a shot before it ends.
    fn bystanders(&self, reach: &Reach) -> Vec<Sample<'a>> {
        let flown = reach.traces.iter().map(|trace| {
            let ended_at = self.trace(trace).map(|impact| (impact.location().coords.cast() - trace.origin).norm());
            Trace { length: ended_at.unwrap_or(trace.length), ..*trace }
        });
        let ways: Vec<Trace> = flown.chain(reach.regions.iter().map(|region| region.bounds)).collect();
        let touches = |bounds: Bounds| ways.iter().any(|way| way.may_reach(&bounds, way.length));
        if self.earlier().is_some() {
            let is_near = |sample: &Sample| {
                self.before(sample).is_some_and(|before| touches(before.bounds().union(&sample.bounds())))
            };
            let candidates = self.samples().filter(|sample| touches(self.swept_bounds(sample)));
            return candidates.filter(|sample| is_near(sample) || touches(sample.bounds())).collect();
        }
        let mut near: Vec<Sample> = Vec::new();
        for way in &ways {
            self.search(&Probe::new(way), way.length as f32, |sample| {
                near.extend(touches(sample.bounds()).then_some(sample));
                way.length as f32
            });
        }
        near
    }

    fn body(&self, sample: &Sample) -> Body {
        let mut body = body(sample, self.time());
        let before = self.before(sample).zip(self.earlier());
        body.before = before.and_then(|(before, earlier)| posture(&body.parts, earlier.time, &before));
        body
    }

    /// The motion includes the `shift` at which the shot hits, so that a picture can show that.
    fn motion(&self, subject: &Body, shift: Option<f64>, ServerTime(now): ServerTime) -> Vec<Posture> {
        let then = self.time().0;
        // On a tick, since a blend would have two frames posed.
        let on_tick = |share: &f64| {
            let time = (then + (now - then).max(0.1) * share).min(now);
            self.recording.ticks().rev().find(|(_, tick)| tick.0 <= time).map_or(time, |(_, tick)| tick.0)
        };
        let times = MOTION.iter().map(on_tick).chain(shift.filter(|&shift| shift != 0.0).map(|shift| then + shift));
        let pasts = times.filter_map(|time| self.at(ServerTime(time).into()).ok());
        let postures = pasts.filter_map(|past| posture(&subject.parts, past.time(), &past.sample(subject.entity())?));
        let mut motion: Vec<Posture> = postures.collect();
        motion.sort_by(|a, b| a.time.0.total_cmp(&b.time.0));
        motion.dedup_by_key(|posture| posture.time);
        motion
    }

    fn shift_that_hits(&self, reach: &Reach, approach: &Approach, now: ServerTime) -> Option<(f64, &'a Hitbox)> {
        let struck = |past: &Self| reach.struck(past, approach.sample.entity(), approach.hitbox.name());
        let mut shifts =
            (1..=SHIFT_STEPS).flat_map(|steps| [-SHIFT_STEP, SHIFT_STEP].map(|step| step * f64::from(steps)));
        let hit_at = |shift: f64| {
            let time = Some(ServerTime(self.time().0 + shift)).filter(|&time| time <= now)?;
            Some((shift, struck(&self.at(time.into()).ok().filter(|past| !past.is_clamped())?)?))
        };
        struck(self).map(|hitbox| (0.0, hitbox)).or_else(|| shifts.find_map(hit_at))
    }
}

fn body(sample: &Sample, time: ServerTime) -> Body {
    let frame = |frame: &FramePackage| Posture {
        time: frame.time(),
        position: frame.root().translation.into(),
        boxes: sample.enabled().map(|(index, hitbox)| frame.hitbox(index).along_z(hitbox)).collect(),
    };
    let entity = sample.entity().to_bits().get();
    let mut parts = sample.layout().parts();
    if sample.enabled().count() < parts.len() {
        parts = sample.enabled().map(|(index, _)| parts[index].clone()).collect();
    }
    let (frames, fraction) = if sample.is_blended_in_world() {
        let mut frames: Vec<Posture> = sample.ends().map(frame).into();
        frames.dedup_by_key(|frame| frame.time);
        (frames, sample.frames().fraction)
    } else {
        (Vec::from_iter(posture(&parts, time, sample)), 0.0)
    };
    Body { entity, parts, frames, fraction, motion: Vec::new(), before: None, is_dead: sample.is_dead() }
}

/// `None` if it no longer has all of `parts`.
fn posture(parts: &[Part], time: ServerTime, sample: &Sample) -> Option<Posture> {
    let layout = sample.layout();
    let place = |(index, part): (usize, &Part)| {
        let is_in_place = layout.hitboxes().get(index).is_some_and(|hitbox| hitbox.name() == part.name);
        let index = if is_in_place { index } else { layout.index_of(&part.name)? };
        sample.is_enabled(index).then(|| sample.blend(index).along_z(&layout.hitboxes()[index]))
    };
    let boxes = parts.iter().enumerate().map(place).collect::<Option<_>>()?;
    Some(Posture { time, position: sample.root().translation.into(), boxes })
}
