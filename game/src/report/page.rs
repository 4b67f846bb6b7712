//! Assembling the page.

use std::collections::BTreeMap;

use base64::Engine;
use serde_json::{Value, json};

use super::detail::detail;
use super::statistics::Statistics;
use crate::range::Score;
use crate::record::ShotRecord;

/// Shots whose details are compressed together, and unpacked when one of them is chosen.
const CHUNK: usize = 100;
/// Shots after these get a briefer 3D view, which keeps 100,000 to about 85 MB.
const FULL_DETAILS: usize = 10_000;

/// One HTML page that works offline: statistics, a list of shots, and a 3D view of each.
#[derive(Default)]
pub(crate) struct Report {
    /// By weapon and method.
    statistics: BTreeMap<(String, String), Statistics>,
    rows: Vec<Value>,
    chunks: Vec<String>,
    pending: Vec<Value>,
    scores: Vec<Score>,
}

impl Report {
    /// Adds a shot under `number`.
    pub(crate) fn add_shot(&mut self, number: usize, shot: &ShotRecord) {
        let (method, verdict) = (shot.rewind_by.clone().unwrap_or_default(), shot.verdict());
        let what = verdict
            .hits
            .first()
            .map(|hit| hit.hitbox.as_str())
            .or(verdict.blocked_by.as_deref())
            .or(verdict.reason.as_deref());
        let millis = shot.rewound().map(|rewound| (rewound * 1000.0).round() as i64);
        self.pending.push(detail(shot, self.rows.len() >= FULL_DETAILS));
        self.rows.push(json!([
            number,
            shot.weapon(),
            method,
            shot.shooter(),
            shot.victims().first(),
            verdict.kind,
            what,
            millis,
            u8::from(shot.is_disputed())
        ]));
        self.statistics.entry((shot.weapon().to_owned(), method)).or_default().add(shot);
        if self.pending.len() == CHUNK {
            self.chunks.push(compressed(&std::mem::take(&mut self.pending)));
        }
    }

    /// Adds a run of the range. Agreement is then the clients' own count, and runs at several pings are plotted.
    pub(crate) fn add_score(&mut self, score: Score) {
        self.scores.push(score);
    }

    /// The page.
    pub(crate) fn into_html(mut self, title: &str) -> String {
        self.chunks.push(compressed(&self.pending));
        let groups = self.statistics.into_iter().map(|((weapon, method), mut statistics)| {
            let runs: Vec<&Score> = self
                .scores
                .iter()
                .filter(|score| score.weapon == weapon && score.rewind_by.to_string() == method)
                .collect();
            if !runs.is_empty() {
                statistics.seen = runs.iter().map(|score| score.seen_hits).sum();
                statistics.confirmed = runs.iter().map(|score| score.confirmed + score.gone).sum();
            }
            json!({"weapon": weapon, "method": method, "counts": statistics})
        });
        let data = json!({"title": title, "chunk": CHUNK, "groups": groups.collect::<Vec<_>>(), "scores": self.scores, "rows": compressed(&self.rows)});
        // With no `<` in it, no name can end the element.
        let data = format!(
            "<script type=\"application/json\" id=\"data\">{}</script>\n",
            data.to_string().replace('<', "\\u003c")
        );
        let chunks: String = self
            .chunks
            .iter()
            .map(|chunk| format!("<script type=\"text/plain\" class=\"chunk\">{chunk}</script>\n"))
            .collect();
        let script = [include_str!("charts.js"), include_str!("viewer.js"), include_str!("page.js")].concat();
        format!("{}{data}{chunks}<script type=\"module\">\n{script}</script>\n", include_str!("page.html"))
    }
}

fn compressed(values: &[Value]) -> String {
    let json = serde_json::to_vec(values).expect("plain data");
    base64::prelude::BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 4))
}
