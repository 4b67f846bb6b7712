//! What the report's tables and charts count.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::record::agreement::Agreement;
use crate::record::cause::Cause;
use crate::record::engagements::{DamageTiming, Engagements};
use crate::record::shot::ShotRecord;
use crate::record::verdict::VerdictKind;

const MAX_SPREAD_POINTS: usize = 1500;
const DEPTH_BUCKET_MS: f64 = 20.0;

/// The statistics of one weapon, under one method and at one ping.
#[derive(Debug, Default)]
pub(super) struct Statistics {
    shots: u64,
    hitting: u64,
    disputed: u64,
    splash: u64,
    pub(super) agreement: Agreement,
    causes: BTreeMap<Cause, u64>,
    parts: BTreeMap<String, u64>,
    refusals: BTreeMap<String, u64>,
    /// By the least milliseconds of each bucket.
    depths: BTreeMap<u32, u64>,
    spread: Vec<[f32; 2]>,
    /// By shooter and victim.
    engagements: Engagements<(String, String)>,
}

impl Statistics {
    pub(super) fn add(&mut self, shot: &ShotRecord, causes: &[Cause]) {
        let verdict = shot.verdict();
        self.shots += 1;
        self.disputed += u64::from(!causes.is_empty());
        self.splash += shot.splashes.len() as u64;
        self.agreement += shot.agreement();
        causes.iter().for_each(|&cause| *self.causes.entry(cause).or_default() += 1);
        if shot.counted {
            self.hitting += u64::from(matches!(verdict.kind, VerdictKind::Hit | VerdictKind::Splash));
            verdict.hits.iter().for_each(|hit| *self.parts.entry(hit.hitbox.clone()).or_default() += 1);
        }
        verdict.reason.iter().for_each(|reason| *self.refusals.entry(reason.clone()).or_default() += 1);
        if verdict.reason.is_none()
            && let Some(rewound) = shot.rewound()
        {
            let bucket = (rewound.clamp(0.0, 60.0) * 1000.0 / DEPTH_BUCKET_MS).floor() * DEPTH_BUCKET_MS;
            *self.depths.entry(bucket as u32).or_default() += 1;
        }
        self.spread.extend(shot.spread.iter().take(MAX_SPREAD_POINTS - self.spread.len()));

        let of_version_1 =
            DamageTiming { fired_at: shot.arrived().0, flight: 0.0, full_health: 100.0, longest_wait: 0.0 };
        let DamageTiming { fired_at, flight, full_health, longest_wait } = shot.timing.unwrap_or(of_version_1);
        for (victim, damage) in shot.damage.iter().filter(|(victim, _)| Some(victim.as_str()) != shot.shooter()) {
            let pair = (shot.shooter().unwrap_or_default().to_owned(), victim.clone());
            self.engagements.add(pair, fired_at..fired_at + flight, *damage, full_health, longest_wait);
        }
    }

    pub(super) fn to_json(&self) -> Value {
        let hundredths = |number: f64| (number * 100.0).round() / 100.0;
        let kills: Vec<f64> = self.engagements.kills().iter().copied().map(hundredths).collect();
        let spread: Vec<[f64; 2]> = self.spread.iter().map(|angles| angles.map(f64::from).map(hundredths)).collect();
        json!({
            "shots": self.shots,
            "hitting": self.hitting,
            "disputed": self.disputed,
            "splash": self.splash,
            "hits": self.agreement,
            "agreement": self.agreement.percent(),
            "causes": self.causes,
            "parts": self.parts,
            "refusals": self.refusals,
            "depths": self.depths,
            "spread": spread,
            "kills": kills,
            "timeToKill": self.engagements.median(),
        })
    }
}
