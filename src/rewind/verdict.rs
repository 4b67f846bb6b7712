//! What the server decided about a claim.

use hecs::{Entity, World};

use crate::component::LagCompensation;
use crate::frame::Life;
use crate::past::{Hit, Impact};

/// What became of one bullet or pellet. These three cover every case, so there will be no more.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The first thing on the trace was a hitbox of a character that the claim names.
    Hit(Hit),
    /// The trace leads to such a hitbox, but met this first.
    Blocked(Impact),
    /// The trace does not lead to any character that the claim names.
    Miss,
}

impl Verdict {
    /// The hit, if it is one.
    pub fn hit(&self) -> Option<&Hit> {
        match self {
            Self::Hit(hit) => Some(hit),
            _ => None,
        }
    }
}

/// What became of a shotgun's pellets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "FShotgunServerSideRewindResult")]
pub struct ShotgunVerdict {
    /// One verdict for each pellet, in the order of the claim.
    pub pellets: Vec<Verdict>,
}

/// How many pellets hit one victim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PelletCount {
    /// Who was hit.
    pub victim: Entity,
    life: Life,
    /// Pellets in the head.
    #[doc(alias = "HeadShots")]
    pub head: u32,
    /// Pellets anywhere else.
    #[doc(alias = "BodyShots")]
    pub body: u32,
}

impl PelletCount {
    /// As [`Hit::is_on_current_life`].
    pub fn is_on_current_life(&self, world: &World) -> bool {
        LagCompensation::is_living(world, self.victim, self.life)
    }
}

impl ShotgunVerdict {
    /// Head and body counts for each victim, in the order in which they were first hit.
    pub fn counts(&self) -> Vec<PelletCount> {
        let mut counts: Vec<PelletCount> = Vec::new();
        for hit in self.pellets.iter().filter_map(Verdict::hit) {
            let index = counts.iter().position(|count| count.victim == hit.victim).unwrap_or_else(|| {
                counts.push(PelletCount { victim: hit.victim, life: hit.life, head: 0, body: 0 });
                counts.len() - 1
            });
            let count = &mut counts[index];
            *(if hit.hitbox().is_head() { &mut count.head } else { &mut count.body }) += 1;
        }
        counts
    }
}
