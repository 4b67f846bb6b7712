//! A score request, as a scene holds it.

use hecs::Entity;
use nalgebra::Point3;

use super::names::Names;
use super::notes::ShotNotes;
use super::request::{Request, RequestKind};
use crate::referee::{Claim, Volley};
use crate::refusal::Refusal;
use crate::rewind::{Rewind, Verdict};
use crate::time::ServerTime;
use crate::units::Units;

/// One of Unreal's three score requests, for a [`SceneJudge`](super::SceneJudge).
#[derive(Clone, Debug, PartialEq)]
pub struct SceneRequest {
    /// The characters that it names. Only a shotgun names more than one.
    pub victims: Vec<Entity>,
    /// The character whose own boxes stop nothing.
    pub shooter: Option<Entity>,
    /// The time to rewind to.
    pub hit_time: ServerTime,
    /// The time from which characters move during a projectile's last step.
    pub stepped_from: Option<ServerTime>,
    /// Where the shot starts.
    pub trace_start: Point3<f32>,
    /// Where the shot goes. A kind that has no score request is refused as [`Refusal::BadTrace`].
    pub kind: RequestKind,
}

impl SceneRequest {
    pub(super) fn geometry(&self) -> Request {
        Request { trace_start: self.trace_start, kind: self.kind.clone() }
    }

    pub(super) fn confirm(&self, rewind: &mut Rewind) -> Result<Vec<Verdict>, Refusal> {
        let start = self.trace_start;
        match &self.kind {
            RequestKind::Hitscan(location) => Ok(vec![rewind.confirm_hit(self.victim(), start, *location)?]),
            RequestKind::Shotgun(locations) => Ok(rewind.confirm_shotgun(&self.victims, start, locations)?.pellets),
            &RequestKind::Projectile { initial_velocity, ballistics, last_step } => {
                let path = ballistics.path(start, initial_velocity)?;
                Ok(vec![rewind.confirm_projectile(self.victim(), &path, last_step)?])
            }
            _ => Err(Refusal::BadTrace),
        }
    }

    /// Starts the notes of the request, under the name of its kind, with its claim and its way.
    pub(super) fn notes(&self, arrived: ServerTime, names: &impl Names) -> ShotNotes {
        let start = self.trace_start;
        let (weapon, claim) = match &self.kind {
            &RequestKind::Hitscan(location) => ("hitscan", Claim::hitscan(self.victim(), start, location)),
            RequestKind::Shotgun(ends) => ("shotgun", Claim::shotgun(self.victims.clone(), start, ends.clone())),
            &RequestKind::Projectile { initial_velocity, last_step, .. } => {
                ("projectile", Claim::projectile(self.victim(), start, initial_velocity, last_step))
            }
            _ => return ShotNotes::new("other", None, arrived, Units::UNREAL),
        };
        let mut notes = ShotNotes::new(weapon, None, arrived, Units::UNREAL);
        notes.claim(&claim, names);
        // A claim gives the notes its rays, but has no ballistics for an arc.
        if let RequestKind::Projectile { initial_velocity, ballistics, last_step } = self.kind
            && let Ok(path) = ballistics.path(start, initial_velocity)
        {
            notes.volley(start, &Volley::Projectile(path), last_step);
        }
        notes
    }

    fn victim(&self) -> Entity {
        self.victims.first().copied().unwrap_or(Entity::DANGLING)
    }
}
