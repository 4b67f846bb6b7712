//! A verdict with names in place of entities.

use std::fmt;

use hitreg::hecs::Entity;
use hitreg::{Hit, Impact, Refusal, Verdict};
use serde::{Deserialize, Serialize};

use crate::level::{Landmarks, Mesh};

/// The verdict on one request. It serializes as a line of `hitreg check --json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedVerdict {
    /// What became of it.
    #[serde(rename = "verdict")]
    pub kind: VerdictKind,
    /// The code of the reason for a refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What blocked it: `wall N`, counted from 0, `the floor`, `the door`, `the level` with any surface in brackets,
    /// `the` and the name of a mover or of cover, or a character's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
    /// The hits, in pellet order.
    pub hits: Vec<NamedHit>,
}

/// What became of a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VerdictKind {
    /// A bullet hit a character that it names.
    Hit,
    /// A projectile hit nobody, but its blast did.
    Splash,
    /// Something stood before the victim.
    Blocked,
    /// It led to no victim.
    #[default]
    Miss,
    /// It was not judged.
    Refused,
}

/// One bullet or pellet that hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedHit {
    /// The victim's name.
    pub character: String,
    /// The hitbox's name.
    #[serde(rename = "box")]
    pub hitbox: String,
    /// Where, in centimetres.
    #[serde(with = "as_object")]
    pub location: [f32; 3],
}

mod as_object {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct Point {
        x: f32,
        y: f32,
        z: f32,
    }

    pub(super) fn serialize<S: Serializer>(&[x, y, z]: &[f32; 3], serializer: S) -> Result<S::Ok, S::Error> {
        Point { x, y, z }.serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f32; 3], D::Error> {
        Point::deserialize(deserializer).map(|Point { x, y, z }| [x, y, z])
    }
}

impl fmt::Display for VerdictKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl NamedHit {
    pub(crate) fn new(hit: &Hit, name_of: impl Fn(Entity) -> String) -> Self {
        Self { character: name_of(hit.victim), hitbox: hit.hitbox().name().to_owned(), location: hit.location.into() }
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.character, &self.hitbox) == (&other.character, &other.hitbox)
    }
}

impl NamedVerdict {
    pub(crate) fn refused(code: &str) -> Self {
        Self { kind: VerdictKind::Refused, reason: Some(code.to_owned()), ..Self::default() }
    }

    pub(crate) fn of_hits(hits: Vec<NamedHit>) -> Self {
        Self { kind: VerdictKind::Hit, hits, ..Self::default() }
    }

    pub(crate) fn of(
        verdicts: Result<Vec<Verdict>, Refusal>,
        name_of: impl Fn(Entity) -> String,
        landmarks: Landmarks,
        mesh: Option<&Mesh>,
    ) -> Self {
        let verdicts = match verdicts {
            Ok(verdicts) => verdicts,
            Err(refusal) => return Self::refused(refusal.code()),
        };
        let hits: Vec<_> = verdicts.iter().filter_map(Verdict::hit).map(|hit| NamedHit::new(hit, &name_of)).collect();
        let blocked_by = verdicts.iter().find_map(|verdict| match verdict {
            Verdict::Blocked(impact) => Self::obstacle(impact, &name_of, landmarks, mesh),
            _ => None,
        });
        match blocked_by {
            _ if !hits.is_empty() => Self::of_hits(hits),
            Some(_) => Self { kind: VerdictKind::Blocked, blocked_by, ..Self::default() },
            None => Self::default(),
        }
    }

    pub(crate) fn obstacle(
        impact: &Impact,
        name_of: impl Fn(Entity) -> String,
        landmarks: Landmarks,
        mesh: Option<&Mesh>,
    ) -> Option<String> {
        Some(match *impact {
            Impact::Character(Hit { victim: entity, .. }) | Impact::Cover { entity, .. } => name_of(entity),
            Impact::Wall { collider, .. } if Some(collider) == landmarks.floor => "the floor".to_owned(),
            Impact::Wall { collider, piece, .. } if Some(collider) == landmarks.mesh => {
                let surface = mesh.zip(piece).and_then(|(mesh, piece)| mesh.surface(piece));
                surface.map_or("the level".to_owned(), |surface| format!("the level ({surface})"))
            }
            Impact::Wall { collider, .. } => format!("wall {}", collider.into_raw_parts().0),
            _ => return None,
        })
    }

    /// In a few words, without the verdict itself.
    #[cfg(feature = "command")]
    pub(crate) fn detail(&self) -> String {
        let hit = |NamedHit { character, hitbox, location: [x, y, z] }: &NamedHit| {
            format!("{character} {hitbox} at {x:.1}, {y:.1}, {z:.1}")
        };
        let blocker = self.blocked_by.iter().map(|blocker| format!("by {blocker}"));
        self.hits.iter().map(hit).chain(blocker).chain(self.reason.clone()).collect::<Vec<_>>().join("; ")
    }
}
