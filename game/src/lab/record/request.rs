//! One of Unreal's three score requests, as a scene has it.

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::referee::{Claim, Volley};
use hitreg::{Ballistics, Refusal, Rewind, Trace, Verdict};

pub(super) struct Request {
    pub(super) trace_start: Point3<f32>,
    pub(super) kind: RequestKind,
}

pub(super) enum RequestKind {
    Hitscan(Point3<f32>),
    Shotgun(Vec<Point3<f32>>),
    Projectile { initial_velocity: Vector3<f32>, ballistics: Ballistics, last_step: Option<u32> },
}

impl Request {
    pub(super) fn name(&self) -> &'static str {
        match self.kind {
            RequestKind::Hitscan(_) => "hitscan",
            RequestKind::Shotgun(_) => "shotgun",
            RequestKind::Projectile { .. } => "projectile",
        }
    }

    pub(super) fn last_step(&self) -> Option<u32> {
        if let RequestKind::Projectile { last_step, .. } = self.kind { last_step } else { None }
    }

    pub(super) fn volley(&self) -> Result<Volley, Refusal> {
        Ok(match &self.kind {
            RequestKind::Hitscan(location) => Volley::Rays(vec![*location]),
            RequestKind::Shotgun(locations) => Volley::Rays(locations.clone()),
            RequestKind::Projectile { initial_velocity, ballistics, .. } => {
                Volley::Projectile(ballistics.path(self.trace_start, *initial_velocity)?)
            }
        })
    }

    pub(super) fn claim(&self, victims: Vec<Entity>) -> Claim {
        match (&self.kind, victims.first().copied().unwrap_or(Entity::DANGLING)) {
            (RequestKind::Hitscan(location), victim) => Claim::hitscan(victim, self.trace_start, *location),
            (RequestKind::Shotgun(locations), _) => Claim::shotgun(victims, self.trace_start, locations.clone()),
            (&RequestKind::Projectile { initial_velocity, last_step, .. }, victim) => {
                Claim::projectile(victim, self.trace_start, initial_velocity, last_step)
            }
        }
    }

    /// For each bullet, its traces in order.
    pub(super) fn paths(&self) -> Result<Vec<Vec<Trace>>, Refusal> {
        let steps = self.last_step().map_or(usize::MAX, |last| (last as usize).saturating_add(1));
        match self.volley()? {
            Volley::Rays(ends) => ends.iter().map(|&end| Ok(vec![Trace::through(self.trace_start, end)?])).collect(),
            Volley::Projectile(path) => Ok(vec![path.steps().take(steps).collect()]),
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn confirm(&self, rewind: &mut Rewind, victims: &[Entity]) -> Result<Vec<Verdict>, Refusal> {
        let start = self.trace_start;
        Ok(match (&self.kind, victims.first()) {
            (RequestKind::Shotgun(locations), _) => rewind.confirm_shotgun(victims, start, locations)?.pellets,
            (RequestKind::Hitscan(location), Some(&victim)) => vec![rewind.confirm_hit(victim, start, *location)?],
            (&RequestKind::Projectile { initial_velocity, ballistics, last_step }, Some(&victim)) => {
                vec![rewind.confirm_projectile(victim, &ballistics.path(start, initial_velocity)?, last_step)?]
            }
            _ => Vec::new(),
        })
    }
}
