//! The geometry of a shot, as records and scenes store it.

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::{Ballistics, Refusal, Rewind, Trace, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) trace_start: Point3<f32>,
    pub(crate) kind: RequestKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RequestKind {
    Hitscan(Point3<f32>),
    Shotgun(Vec<Point3<f32>>),
    Projectile {
        initial_velocity: Vector3<f32>,
        ballistics: Ballistics,
        last_step: Option<u32>,
    },
    /// The end of a cone's axis. It has no score request.
    Swing(Point3<f32>),
    /// The way that a kind's own code took, where that is none of the above. It has no score request.
    Traced {
        /// The start and end of each trace.
        legs: Vec<[Point3<f32>; 2]>,
        /// How many of those were in earlier steps.
        earlier: usize,
        radius: f32,
    },
}

/// Centimetres within which one leg goes on from another.
const JOINED: f32 = 5.0;

impl Request {
    /// The way that each bullet sets out.
    pub(crate) fn directions(&self) -> impl Iterator<Item = Vector3<f32>> {
        let (points, velocity) = match &self.kind {
            RequestKind::Hitscan(point) | RequestKind::Swing(point) => (std::slice::from_ref(point), None),
            RequestKind::Shotgun(points) => (&points[..], None),
            RequestKind::Projectile { initial_velocity, .. } => (&[][..], Some(*initial_velocity)),
            RequestKind::Traced { .. } => (&[][..], None),
        };
        points.iter().map(|point| point - self.trace_start).chain(velocity)
    }

    /// For each bullet, its traces in order.
    pub(crate) fn paths(&self) -> Result<Vec<Vec<Trace>>, Refusal> {
        let ray = |location: &Point3<f32>| Ok(vec![Trace::through(self.trace_start, *location)?]);
        match &self.kind {
            RequestKind::Hitscan(location) => Ok(vec![ray(location)?]),
            RequestKind::Shotgun(locations) => locations.iter().map(ray).collect(),
            RequestKind::Swing(end) => Ok(vec![vec![Trace::ray(self.trace_start, *end)?]]),
            RequestKind::Traced { legs, radius, .. } => {
                let ways = legs.chunk_by(|[_, end], [start, _]| (start - end).norm() <= JOINED);
                ways.map(|way| way.iter().map(|&[start, end]| Trace::sphere(start, end, *radius)).collect()).collect()
            }
            RequestKind::Projectile { initial_velocity, ballistics, last_step } => {
                let steps = last_step.map_or(usize::MAX, |last| (last as usize).saturating_add(1));
                Ok(vec![ballistics.path(self.trace_start, *initial_velocity)?.steps().take(steps).collect()])
            }
        }
    }

    /// Those that meet characters.
    pub(crate) fn traces(&self) -> Vec<Trace> {
        let traces = self.paths().unwrap_or_default().concat();
        match self.kind {
            RequestKind::Projectile { last_step: Some(_), .. } => Vec::from_iter(traces.last().copied()),
            RequestKind::Traced { earlier, .. } => traces.into_iter().skip(earlier).collect(),
            _ => traces,
        }
    }

    pub(crate) fn confirm(&self, rewind: &mut Rewind, victims: &[Entity]) -> Result<Vec<Verdict>, Refusal> {
        let start = self.trace_start;
        Ok(match (&self.kind, victims.first()) {
            (RequestKind::Shotgun(locations), _) => rewind.confirm_shotgun(victims, start, locations)?.pellets,
            (RequestKind::Hitscan(location), Some(&victim)) => vec![rewind.confirm_hit(victim, start, *location)?],
            (&RequestKind::Projectile { initial_velocity, ballistics, last_step }, Some(&victim)) => {
                vec![rewind.confirm_projectile(victim, &ballistics.path(start, initial_velocity)?, last_step)?]
            }
            // Only its kind knows what it hit, but its last leg can show what stood in the way.
            (RequestKind::Traced { legs, .. }, Some(&victim)) => {
                let Some(&[start, end]) = legs.last() else { return Ok(Vec::new()) };
                vec![rewind.confirm_hit(victim, start, start.lerp(&end, 1.0 / Trace::OVERSHOOT))?]
            }
            _ => Vec::new(),
        })
    }
}
