//! Judging a scene's requests with the code that the RPC handlers use.

use hitreg::hecs::Entity;
use hitreg::{Impact, Refusal, Verdict};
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

impl Scene {
    /// Judges each request, in order.
    pub fn judge(mut self) -> impl Iterator<Item = Ruling> {
        std::mem::take(&mut self.requests).into_iter().map(move |request| match self.confirm(&request) {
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
