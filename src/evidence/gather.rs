//! Finding what bears on a shot.

use hecs::Entity;

use super::data::{Body, Closest, Evidence, Part, Posture};
use super::mark::Mark;
use super::reach::{Approach, Reach};
use crate::frame::FramePackage;
use crate::geometry::Trace;
use crate::history::Sample;
use crate::layout::Hitbox;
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

        let is_near = |sample: &Sample| {
            let bounds = self.swept_bounds(sample);
            reach.bounds().any(|trace| trace.may_reach(&bounds, trace.length))
        };
        let others = self.samples().filter(|sample| {
            subject.is_none_or(|subject| subject.entity() != sample.entity())
                && (named.contains(&sample.entity()) || is_near(sample))
        });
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

    fn body(&self, sample: &Sample) -> Body {
        let mut body = body(sample, self.time());
        let before = self.before(sample).zip(self.earlier());
        body.before = before.and_then(|(before, earlier)| posture(&body.parts, earlier.time, &before));
        body
    }

    /// It includes the `shift` at which the shot hits, so that a picture can show that.
    fn motion(&self, subject: &Body, shift: Option<f64>, ServerTime(now): ServerTime) -> Vec<Posture> {
        let then = self.time().0;
        let shifts = MOTION.iter().map(|share| (now - then).max(0.1) * share);
        let shifts = shifts.chain(shift.filter(|&shift| shift != 0.0));
        let pasts = shifts.filter_map(|shift| self.at(ServerTime((then + shift).min(now)).into()).ok());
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
    let part = |(_, hitbox): (usize, &Hitbox)| Part {
        name: hitbox.name().to_owned(),
        group: hitbox.group().to_owned(),
        shape: hitbox.shape(),
    };
    let frame = |frame: &FramePackage| Posture {
        time: frame.time(),
        position: frame.root().translation.into(),
        boxes: sample.enabled().map(|(index, hitbox)| frame.hitbox(index).along_z(hitbox)).collect(),
    };
    let entity = sample.entity().to_bits().get();
    let parts: Vec<Part> = sample.enabled().map(part).collect();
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
    let place = |name: &str| Some(sample.hitbox(name)?.along_z(&layout.hitboxes()[layout.index_of(name)?]));
    let boxes = parts.iter().map(|part| place(&part.name)).collect::<Option<_>>()?;
    Some(Posture { time, position: sample.root().translation.into(), boxes })
}
