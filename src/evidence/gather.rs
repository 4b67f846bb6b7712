//! Finding what bears on a shot.

use hecs::Entity;

use super::data::{Body, Closest, Evidence, Part, Posture};
use crate::geometry::Trace;
use crate::history::{FramePackage, Hitbox, Sample};
use crate::past::{Blended, Hitboxes, Past, relative_step};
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
        let now = self.recording.now().unwrap_or_default();
        let is_candidate = |sample: &Sample| named.first().is_none_or(|&first| first == sample.entity());
        let nearest = self.samples().filter(is_candidate).fold(None, |best, sample| nearer(best, self, sample, traces));
        let subject = nearest.map(|(sample, ..)| sample);

        // Whatever is within a character's size of the shot gives it a setting.
        let margin = subject.map_or(0.0, |subject| subject.bounds().padded().1.max());
        let is_near = |sample: &Sample| {
            let bounds = self.before(sample).map_or(sample.bounds(), |before| before.bounds().union(&sample.bounds()));
            traces.iter().any(|trace| trace.may_reach(&bounds, trace.length))
        };
        let others = self.samples().filter(|sample| {
            subject.is_none_or(|subject| subject.entity() != sample.entity())
                && (named.contains(&sample.entity()) || is_near(sample))
        });
        let mut bodies: Vec<Body> = subject.into_iter().chain(others).map(|sample| self.body(&sample)).collect();
        if let Some(subject) = subject {
            let later = |share: &f64| {
                self.at(ServerTime((self.time().0 + (now.0 - self.time().0).max(0.1) * share).min(now.0)).into()).ok()
            };
            let motion = MOTION
                .iter()
                .filter_map(later)
                .filter_map(|later| Some((later.time(), later.sample(subject.entity())?)));
            bodies[0].motion = motion.filter_map(|(time, sample)| posture(&bodies[0].parts, time, &sample)).collect();
            bodies[0].motion.dedup_by_key(|posture| posture.time);
        }
        let (walls, triangles) = self.surroundings(traces, margin, subject.map(|subject| subject.bounds().padded().0));
        let closest = nearest.map(|(sample, hitbox, distance)| Closest {
            hitbox: hitbox.name().to_owned(),
            distance: distance as f32,
            shift: self.shift_that_hits(traces, sample.entity()),
        });
        Evidence { time: self.time(), now, bodies, walls, triangles, closest }
    }

    fn body(&self, sample: &Sample) -> Body {
        let mut body = body(sample, self.time());
        let before = self.before(sample).zip(self.earlier());
        body.before = before.and_then(|(before, earlier)| posture(&body.parts, earlier.time, &before));
        body
    }

    fn shift_that_hits(&self, traces: &[Trace], victim: Entity) -> Option<f64> {
        let hits = |past: &Past| {
            traces.iter().filter_map(|trace| past.trace(trace)?.into_hit()).any(|hit| hit.victim == victim)
        };
        let mut shifts =
            (1..=SHIFT_STEPS).flat_map(|steps| [-SHIFT_STEP, SHIFT_STEP].map(|step| step * f64::from(steps)));
        let hits_at = |shift: &f64| {
            self.at(ServerTime(self.time().0 + shift).into()).is_ok_and(|past| !past.is_clamped() && hits(&past))
        };
        if hits(self) { Some(0.0) } else { shifts.find(hits_at) }
    }
}

type Approach<'a> = Option<(Sample<'a>, &'a Hitbox, f64)>;

fn nearer<'a>(mut best: Approach<'a>, past: &Past<'a>, sample: Sample<'a>, traces: &[Trace]) -> Approach<'a> {
    let before = past.before(&sample);
    for (index, hitbox) in sample.enabled().filter(|(_, hitbox)| !hitbox.is_cover()) {
        let (centre, reach) = sample.sphere(index);
        for trace in traces {
            let trace = &relative_step(trace, &centre, before.as_ref(), index);
            let least = best.map_or(f64::INFINITY, |(.., distance)| distance);
            if least > 0.0 && trace.may_reach_sphere(&centre, reach + least as f32) {
                let distance = Blended.with_solid(&sample, index, |solid| match solid.cast(trace) {
                    Some(contact) if past.is_behind_start(trace, &sample, &contact) => f64::INFINITY,
                    _ => solid.gap_to(trace, reach.into()),
                });
                best = if distance < least { Some((sample, hitbox, distance)) } else { best };
            }
        }
    }
    best
}

fn body(sample: &Sample, time: ServerTime) -> Body {
    let part = |(_, hitbox): (usize, &Hitbox)| Part {
        name: hitbox.name().to_owned(),
        group: hitbox.group().to_owned(),
        shape: hitbox.shape(),
    };
    let frame = |frame: &FramePackage| Posture {
        time: frame.time(),
        position: frame.root().translation.into(),
        boxes: sample.enabled().map(|(index, _)| frame.hitbox(index)).collect(),
    };
    let entity = sample.entity().to_bits().get();
    let parts: Vec<Part> = sample.enabled().map(part).collect();
    if !sample.is_blended_in_world() {
        let frames = Vec::from_iter(posture(&parts, time, sample));
        return Body { entity, parts, frames, fraction: 0.0, motion: Vec::new(), before: None };
    }
    let mut frames: Vec<Posture> = sample.ends().map(frame).into();
    frames.dedup_by_key(|frame| frame.time);
    Body { entity, parts, frames, fraction: sample.frames().fraction, motion: Vec::new(), before: None }
}

/// `None` if it no longer has all of `parts`.
fn posture(parts: &[Part], time: ServerTime, sample: &Sample) -> Option<Posture> {
    let boxes = parts.iter().map(|part| sample.hitbox(&part.name)).collect::<Option<_>>()?;
    Some(Posture { time, position: sample.root().translation.into(), boxes })
}
