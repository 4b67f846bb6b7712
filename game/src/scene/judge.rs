//! Judging a scene's requests with the code that the RPC handlers use.

use hitreg::hecs::Entity;
use hitreg::nalgebra::Point3;
use hitreg::{Impact, Level, Refusal, Trace, Verdict, Viewpoint};
use serde::{Serialize, Serializer};

use super::read::{Request, Rpc, Scene};

/// The verdict on one request. It serializes as a line of `hitreg check --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ruling {
    /// `hit`, `blocked`, `miss` or `refused`.
    pub verdict: &'static str,
    /// Why it was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// What blocked it: `wall N`, counted from 0, or a character's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
    /// The hits, in pellet order.
    pub hits: Vec<RulingHit>,
}

/// One bullet or pellet that hit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RulingHit {
    /// The victim's name.
    pub character: String,
    /// The hitbox's name.
    #[serde(rename = "box")]
    pub hitbox: String,
    /// Where, in centimetres.
    #[serde(serialize_with = "as_object")]
    pub location: [f32; 3],
}

fn as_object<S: Serializer>(location: &[f32; 3], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(["x", "y", "z"].iter().zip(location))
}

type Confirm = fn(&mut Scene, &Request) -> Result<Vec<Verdict>, Refusal>;

impl Scene {
    /// Judges each request, in order.
    pub fn judge(self) -> impl Iterator<Item = Ruling> {
        self.judge_by(Self::confirm)
    }

    /// Judges as Unreal's component means to: only the named victims exist, and a trace that touches a head
    /// anywhere along it is a headshot.
    pub fn judge_as_original(self) -> impl Iterator<Item = Ruling> {
        self.judge_by(Self::confirm_as_original)
    }

    fn judge_by(mut self, confirm: Confirm) -> impl Iterator<Item = Ruling> {
        std::mem::take(&mut self.requests).into_iter().map(move |request| match confirm(&mut self, &request) {
            Ok(verdicts) => self.ruling(&verdicts),
            Err(refusal) => {
                Ruling { verdict: "refused", reason: Some(refusal.code()), blocked_by: None, hits: Vec::new() }
            }
        })
    }

    fn confirm(&mut self, request: &Request) -> Result<Vec<Verdict>, Refusal> {
        let victims: Option<Vec<Entity>> =
            request.victims.iter().map(|name| self.entities.get(name).copied()).collect();
        let (victims, start) = (victims.ok_or(Refusal::UnknownCharacter)?, request.trace_start);
        let mut rewind = self.timeline.rewind(request.hit_time, &self.physics)?;
        Ok(match &request.rpc {
            Rpc::Hitscan(location) => vec![rewind.confirm_hit(victims[0], start, *location)?],
            Rpc::Projectile(velocity) => {
                vec![rewind.confirm_projectile(victims[0], &self.ballistics.path(start, *velocity)?, None)?]
            }
            Rpc::Shotgun(locations) => rewind.confirm_shotgun(&victims, start, locations)?.pellets,
        })
    }

    fn confirm_as_original(&mut self, request: &Request) -> Result<Vec<Verdict>, Refusal> {
        // For its refusals, where the original would crash.
        self.confirm(request)?;
        let is_named = |entity: Entity| request.victims.iter().any(|name| self.entities[name] == entity);
        let past = self.timeline.past(Viewpoint::from(request.hit_time).seeing_only(&is_named), Level::EMPTY)?;
        let ray = |location: &Point3<f32>| Ok(vec![Trace::through(request.trace_start, *location)?]);
        let paths: Vec<Vec<Trace>> = match &request.rpc {
            Rpc::Hitscan(location) => vec![ray(location)?],
            Rpc::Projectile(velocity) => vec![self.ballistics.path(request.trace_start, *velocity)?.steps().collect()],
            Rpc::Shotgun(locations) => locations.iter().map(ray).collect::<Result<_, Refusal>>()?,
        };
        let verdict = |path: &Vec<Trace>| {
            let hits = path.iter().flat_map(|step| past.trace_all(step)).filter_map(Impact::into_hit);
            hits.min_by_key(|hit| !hit.hitbox().is_head()).map_or(Verdict::Miss, Verdict::Hit)
        };
        Ok(paths.iter().map(verdict).collect())
    }

    fn ruling(&self, verdicts: &[Verdict]) -> Ruling {
        let hits = verdicts.iter().filter_map(Verdict::hit).map(|hit| RulingHit {
            character: self.names[&hit.victim].clone(),
            hitbox: hit.hitbox().name().to_owned(),
            location: hit.location.into(),
        });
        let hits: Vec<RulingHit> = hits.collect();
        let blocked_by = verdicts.iter().filter(|_| hits.is_empty()).find_map(|verdict| match verdict {
            Verdict::Blocked(Impact::Character(other)) => Some(self.names[&other.victim].clone()),
            Verdict::Blocked(Impact::Wall { collider, .. }) => Some(format!("wall {}", collider.into_raw_parts().0)),
            _ => None,
        });
        let verdict = if !hits.is_empty() {
            "hit"
        } else if blocked_by.is_some() {
            "blocked"
        } else {
            "miss"
        };
        Ruling { verdict, reason: None, blocked_by, hits }
    }
}
