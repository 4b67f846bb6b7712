//! A verdict with names in place of entities.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::names::{Names, name_of};
use crate::past::Hit;
use crate::refusal::Refusal;
use crate::rewind::Verdict;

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
    /// What blocked it, by its [name](Names).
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
    /// The shot led to no victim.
    #[default]
    Miss,
    /// The shot was not judged.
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
    /// Where, in its world's units.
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
    pub(super) fn new(hit: &Hit, names: &impl Names) -> Self {
        let hitbox = hit.hitbox().name().to_owned();
        Self { character: names.entity(hit.victim), hitbox, location: hit.location.into() }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.character, &self.hitbox) == (&other.character, &other.hitbox)
    }
}

impl NamedVerdict {
    /// From the verdict on each bullet of a request, or its refusal.
    pub fn new(verdicts: Result<&[Verdict], Refusal>, names: &impl Names) -> Self {
        let verdicts = match verdicts {
            Ok(verdicts) => verdicts,
            Err(refusal) => return Self::refused(refusal.code()),
        };
        let hits = verdicts.iter().filter_map(Verdict::hit).map(|hit| NamedHit::new(hit, names));
        let blocked_by = verdicts.iter().find_map(|verdict| match verdict {
            Verdict::Blocked(impact) => Some(name_of(impact, names)),
            _ => None,
        });
        Self::of(hits.collect(), blocked_by)
    }

    pub(super) fn of(hits: Vec<NamedHit>, blocked_by: Option<String>) -> Self {
        match blocked_by {
            _ if !hits.is_empty() => Self { kind: VerdictKind::Hit, hits, ..Self::default() },
            Some(_) => Self { kind: VerdictKind::Blocked, blocked_by, ..Self::default() },
            None => Self::default(),
        }
    }

    pub(super) fn refused(code: &str) -> Self {
        Self { kind: VerdictKind::Refused, reason: Some(code.to_owned()), ..Self::default() }
    }
}
