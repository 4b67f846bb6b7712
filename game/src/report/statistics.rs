//! What the report's tables and charts count.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::record::{ShotRecord, VerdictKind};

const MAX_SPREAD_POINTS: usize = 1500;
const FULL_HEALTH: f32 = 100.0;
/// Seconds without damage after which an engagement is over.
const ENGAGEMENT_GAP: f64 = 2.5;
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
    /// By shooter and victim: when it began, the last damage, and the sum.
    #[serde(skip)]
    engagements: BTreeMap<(String, String), (f64, f64, f32)>,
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
        for (victim, amount) in &shot.damage {
            self.hurt((shot.shooter().unwrap_or_default().to_owned(), victim.clone()), shot.arrived().0, *amount);
        }
    }

    fn hurt(&mut self, pair: (String, String), now: f64, amount: f32) {
        let ongoing = self.engagements.remove(&pair).filter(|(_, last, _)| (now - last).abs() <= ENGAGEMENT_GAP);
        let (began, total) = ongoing.map_or((now, amount), |(began, _, total)| (began, total + amount));
        if total >= FULL_HEALTH {
            self.kills.push(((now - began) * 100.0).round() as f32 / 100.0);
        } else {
            self.engagements.insert(pair, (began, now, total));
        }
    }
}
