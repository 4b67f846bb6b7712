//! The geometry of a shot, as records store it.

use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

use crate::geometry::{Ballistics, Trace};
use crate::limits::MAX_PELLETS;
use crate::referee::Volley;
use crate::refusal::Refusal;
use crate::units::ToUnreal;

pub(super) const MAX_LEGS: usize = 16_384;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) trace_start: Point3<f32>,
    pub(super) kind: RequestKind,
}

/// Where a shot goes from its start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RequestKind {
    /// A ray through this point.
    Hitscan(Point3<f32>),
    /// A ray through each of these points.
    Shotgun(Vec<Point3<f32>>),
    /// An arc.
    Projectile {
        /// The velocity at its start.
        initial_velocity: Vector3<f32>,
        /// How it flies.
        ballistics: Ballistics,
        /// The only step that meets characters, counted from 0. With `None`, all do.
        last_step: Option<u32>,
    },
    /// A point on the line of an aim that issued no ray or path. It has no score request.
    Swing(Point3<f32>),
    /// The way that a weapon's own code took, where that is none of the above. It has no score request.
    Traced {
        /// The start and end of each trace. One that starts where the last has ended is of the same bullet.
        legs: Vec<[Point3<f32>; 2]>,
        /// How many of those were in earlier steps.
        earlier: usize,
        /// The radius of each trace.
        radius: f32,
    },
}

impl Request {
    /// A volley that is only a direction is given the length `aim`.
    pub(super) fn issued(muzzle: Point3<f32>, volley: &Volley, last_step: Option<u32>, aim: f32) -> Self {
        let kind = match volley {
            Volley::Rays(locations) if locations.len() == 1 => RequestKind::Hitscan(locations[0]),
            Volley::Rays(locations) => RequestKind::Shotgun(locations.clone()),
            Volley::Projectile(path) => RequestKind::Projectile {
                initial_velocity: path.initial_velocity(),
                ballistics: path.ballistics(),
                last_step,
            },
            Volley::Direction(direction) => RequestKind::Swing(muzzle + direction * aim),
        };
        Self { trace_start: muzzle, kind }
    }

    pub(super) fn is_within_limits(&self) -> bool {
        match &self.kind {
            RequestKind::Shotgun(locations) => locations.len() <= 4 * MAX_PELLETS,
            RequestKind::Traced { legs, .. } => legs.len() <= MAX_LEGS,
            _ => true,
        }
    }

    pub(super) fn has_pellets(&self) -> bool {
        matches!(self.kind, RequestKind::Shotgun(_))
    }

    pub(super) fn radius(&self) -> f32 {
        match self.kind {
            RequestKind::Projectile { ballistics, .. } => ballistics.radius,
            RequestKind::Traced { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// The way that each bullet sets out.
    pub(super) fn directions(&self) -> Vec<Vector3<f32>> {
        match &self.kind {
            RequestKind::Hitscan(point) | RequestKind::Swing(point) => vec![point - self.trace_start],
            RequestKind::Shotgun(points) => points.iter().map(|point| point - self.trace_start).collect(),
            RequestKind::Projectile { initial_velocity, .. } => vec![*initial_velocity],
            RequestKind::Traced { .. } => Vec::new(),
        }
    }

    /// For each bullet, its traces in order.
    pub(super) fn paths(&self) -> Result<Vec<Vec<Trace>>, Refusal> {
        let ray = |location: &Point3<f32>| Ok(vec![Trace::through(self.trace_start, *location)?]);
        match &self.kind {
            RequestKind::Hitscan(location) => Ok(vec![ray(location)?]),
            RequestKind::Shotgun(locations) => locations.iter().map(ray).collect(),
            RequestKind::Swing(end) => Ok(vec![vec![Trace::ray(self.trace_start, *end)?]]),
            RequestKind::Traced { legs, radius, .. } => {
                let ways = legs.chunk_by(|[_, end], [start, _]| start == end);
                ways.map(|way| way.iter().map(|&[start, end]| Trace::sphere(start, end, *radius)).collect()).collect()
            }
            RequestKind::Projectile { initial_velocity, ballistics, last_step } => {
                let steps = last_step.map_or(usize::MAX, |last| (last as usize).saturating_add(1));
                Ok(vec![ballistics.path(self.trace_start, *initial_velocity)?.steps().take(steps).collect()])
            }
        }
    }

    /// Those that meet characters.
    pub(super) fn traces(&self) -> Vec<Trace> {
        let traces = self.paths().unwrap_or_default().concat();
        match self.kind {
            RequestKind::Projectile { last_step: Some(_), .. } => Vec::from_iter(traces.last().copied()),
            RequestKind::Traced { earlier, .. } => traces.into_iter().skip(earlier).collect(),
            _ => traces,
        }
    }

    /// For each bullet, the traces on which it may have been stopped.
    pub(super) fn endings(&self) -> Vec<Vec<Trace>> {
        let paths = self.paths().unwrap_or_default();
        match self.kind {
            RequestKind::Projectile { last_step: None, .. } => paths,
            _ => paths.into_iter().map(|mut path| Vec::from_iter(path.pop())).collect(),
        }
    }

    pub(super) fn in_unreal_space(&self, to_unreal: &ToUnreal) -> Self {
        let point = |point: &Point3<f32>| to_unreal.point(*point);
        let kind = match &self.kind {
            RequestKind::Hitscan(location) => RequestKind::Hitscan(point(location)),
            RequestKind::Shotgun(locations) => RequestKind::Shotgun(locations.iter().map(point).collect()),
            RequestKind::Swing(end) => RequestKind::Swing(point(end)),
            &RequestKind::Projectile { initial_velocity, mut ballistics, last_step } => {
                ballistics.gravity = to_unreal.vector(ballistics.gravity);
                ballistics.radius = to_unreal.length(ballistics.radius);
                RequestKind::Projectile { initial_velocity: to_unreal.vector(initial_velocity), ballistics, last_step }
            }
            RequestKind::Traced { legs, earlier, radius } => RequestKind::Traced {
                legs: legs.iter().map(|ends| ends.each_ref().map(point)).collect(),
                earlier: *earlier,
                radius: to_unreal.length(*radius),
            },
        };
        Self { trace_start: point(&self.trace_start), kind }
    }
}
