//! The geometry of a score request.

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::{Ballistics, Refusal, Rewind, Trace, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) trace_start: Point3<f32>,
    pub(crate) call: Call,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Call {
    Hitscan(Point3<f32>),
    Shotgun(Vec<Point3<f32>>),
    Projectile {
        initial_velocity: Vector3<f32>,
        ballistics: Ballistics,
        last_step: Option<u32>,
    },
    /// The end of a cone's axis. It has no score request.
    Swing(Point3<f32>),
}

impl Call {
    pub(crate) fn directions(&self, start: Point3<f32>) -> impl Iterator<Item = Vector3<f32>> {
        let (points, velocity) = match self {
            Self::Hitscan(point) | Self::Swing(point) => (std::slice::from_ref(point), None),
            Self::Shotgun(points) => (&points[..], None),
            Self::Projectile { initial_velocity, .. } => (&[][..], Some(*initial_velocity)),
        };
        points.iter().map(move |point| point - start).chain(velocity)
    }
}

impl Request {
    /// For each bullet, its traces in order.
    pub(crate) fn paths(&self) -> Result<Vec<Vec<Trace>>, Refusal> {
        let ray = |location: &Point3<f32>| Ok(vec![Trace::through(self.trace_start, *location)?]);
        match &self.call {
            Call::Hitscan(location) => Ok(vec![ray(location)?]),
            Call::Shotgun(locations) => locations.iter().map(ray).collect(),
            Call::Swing(end) => Ok(vec![vec![Trace::ray(self.trace_start, *end)?]]),
            Call::Projectile { initial_velocity, ballistics, last_step } => {
                let steps = last_step.map_or(usize::MAX, |last| (last as usize).saturating_add(1));
                Ok(vec![ballistics.path(self.trace_start, *initial_velocity)?.steps().take(steps).collect()])
            }
        }
    }

    /// Those that meet characters.
    pub(crate) fn traces(&self) -> Vec<Trace> {
        let traces = self.paths().unwrap_or_default().concat();
        if let Call::Projectile { last_step: Some(_), .. } = self.call {
            Vec::from_iter(traces.last().copied())
        } else {
            traces
        }
    }

    /// With the code that the RPC handlers use.
    pub(crate) fn confirm(&self, rewind: &mut Rewind, victims: &[Entity]) -> Result<Vec<Verdict>, Refusal> {
        let start = self.trace_start;
        Ok(match (&self.call, victims.first()) {
            (Call::Shotgun(locations), _) => rewind.confirm_shotgun(victims, start, locations)?.pellets,
            (Call::Hitscan(location), Some(&victim)) => vec![rewind.confirm_hit(victim, start, *location)?],
            (&Call::Projectile { initial_velocity, ballistics, last_step }, Some(&victim)) => {
                vec![rewind.confirm_projectile(victim, &ballistics.path(start, initial_velocity)?, last_step)?]
            }
            _ => Vec::new(),
        })
    }
}
