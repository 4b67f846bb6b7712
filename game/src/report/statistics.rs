//! What the report's tables and charts count.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::record::{Blow, ENGAGEMENT_GAP, Engagements, ShotRecord, VerdictKind};

const MAX_SPREAD_POINTS: usize = 1500;
const FULL_HEALTH: f32 = 100.0;
const DEPTH_BUCKET_MS: f64 = 20.0;

/// Of one weapon under one method.
#[derive(Default, Serialize)]
pub(super) struct Statistics {
    shots: u64,
    hitting: u64,
    pub(super) seen: u64,
    pub(super) confirmed: u64,
    parts: BTreeMap<String, u64>,
    refusals: BTreeMap<String, u64>,
    /// By the least milliseconds of each bucket.
    depths: BTreeMap<u32, u64>,
    spread: Vec<[f32; 2]>,
    /// Seconds from an engagement's first damage to its hundredth point.
    kills: Vec<f32>,
    /// By shooter and victim.
    #[serde(skip)]
    engagements: Engagements<(String, String)>,
}

impl Statistics {
    pub(super) fn add(&mut self, shot: &ShotRecord) {
        let (verdict, (seen, confirmed)) = (shot.verdict(), shot.agreement().unwrap_or_default());
        (self.shots, self.seen, self.confirmed) =
            (self.shots + 1, self.seen + seen as u64, self.confirmed + confirmed as u64);
        if shot.counted {
            self.hitting += u64::from(verdict.kind == VerdictKind::Hit);
            verdict.hits.iter().for_each(|hit| *self.parts.entry(hit.hitbox.clone()).or_default() += 1);
        }
        verdict.reason.iter().for_each(|reason| *self.refusals.entry(reason.clone()).or_default() += 1);
        if let Some(rewound) = shot.rewound().filter(|_| verdict.reason.is_none()) {
            *self
                .depths
                .entry(((rewound.clamp(0.0, 60.0) * 1000.0 / DEPTH_BUCKET_MS).floor() * DEPTH_BUCKET_MS) as u32)
                .or_default() += 1;
        }
        self.spread.extend(shot.spread.iter().take(MAX_SPREAD_POINTS - self.spread.len()));
        for (victim, damage) in shot.damage.iter().filter(|(victim, _)| Some(victim.as_str()) != shot.shooter()) {
            let pair = (shot.shooter().unwrap_or_default().to_owned(), victim.clone());
            let blow = Blow { fired_at: shot.arrived().0, hit_at: shot.arrived().0, damage: *damage };
            let kill = self.engagements.add(pair, blow, FULL_HEALTH, ENGAGEMENT_GAP);
            self.kills.extend(kill.map(|seconds| (seconds * 100.0).round() as f32 / 100.0));
        }
    }
}
