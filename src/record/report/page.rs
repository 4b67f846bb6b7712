//! Assembling the page.

use std::collections::BTreeMap;
use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde_json::{Value, json};

use super::detail::detail;
use super::level::Level;
use super::statistics::Statistics;
use crate::record::agreement::Agreement;
use crate::record::cause::Cause;
use crate::record::shot::ShotRecord;

/// Shots whose details are compressed together, and unpacked when one of them is chosen.
const CHUNK: usize = 100;
/// Shots after these get a briefer picture and no scene. Disputed shots have as many again.
const FULL_DETAILS: usize = 10_000;
const SCRIPTS: [&str; 10] = [
    include_str!("elements.js"),
    include_str!("charts.js"),
    include_str!("vectors.js"),
    include_str!("solids.js"),
    include_str!("raster.js"),
    include_str!("picture.js"),
    include_str!("viewer.js"),
    include_str!("saving.js"),
    include_str!("weapons.js"),
    include_str!("shots.js"),
];

/// One web page that works offline, with each weapon's statistics, a list of the shots, and a picture of each.
///
/// ```no_run
/// use hitreg::record::{RecordReader, Report};
///
/// let mut report = Report::default();
/// for (number, shot) in RecordReader::open("shots.jsonl")?.enumerate() {
///     report.add(number, &shot?);
/// }
/// std::fs::write("report.html", report.into_html("Tuesday's playtest"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Report {
    /// The position of each among `groups`.
    positions: BTreeMap<Run, usize>,
    groups: Vec<(Run, Statistics)>,
    rows: Vec<Value>,
    chunks: Vec<String>,
    pending: Vec<Value>,
    level: Level,
    /// After the first shots, which all have full details.
    late_disputes: usize,
}

/// What a row of the table of weapons is of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    weapon: String,
    method: String,
    ping_micros: Option<i64>,
}

impl Report {
    /// Adds a shot. Its address on the page is `#shot=` and `number`, which is best its position in its record.
    pub fn add(&mut self, number: usize, shot: &ShotRecord) {
        let verdict = shot.verdict();
        let causes = shot.causes();
        let group = self.group_of(shot);
        self.groups[group].1.add(shot, &causes);

        let is_late = self.rows.len() >= FULL_DETAILS;
        self.late_disputes += usize::from(is_late && !causes.is_empty());
        let is_brief = is_late && (causes.is_empty() || self.late_disputes > FULL_DETAILS);
        self.pending.push(detail(shot, is_brief, &mut self.level));
        if self.pending.len() == CHUNK {
            self.chunks.push(compressed(&std::mem::take(&mut self.pending)));
        }

        let hitbox = verdict.hits.first().map(|hit| &hit.hitbox);
        let what = hitbox.or(verdict.blocked_by.as_ref()).or(verdict.reason.as_ref());
        let (hurt, kills, hidden) = (shot.hurt(), shot.kills(), shot.behind_cover_ms());
        self.rows.push(json!([
            number,
            group,
            shot.shooter(),
            shot.victims(),
            verdict.kind,
            what,
            causes,
            hurt,
            kills,
            hidden
        ]));
    }

    /// The page.
    pub fn into_html(mut self, title: &str) -> String {
        self.chunks.push(compressed(&self.pending));
        let groups = self.groups.iter().map(|(run, statistics)| {
            json!({"weapon": run.weapon, "method": run.method, "ping": run.ping_ms(), "counts": statistics.to_json()})
        });
        let data = json!({
            "title": title,
            "chunk": CHUNK,
            "meanings": Cause::ALL.iter().map(|cause| json!([cause, cause.meaning()])).collect::<Value>(),
            "groups": groups.collect::<Value>(),
            "sweep": self.sweep(),
            "rows": compressed(&self.rows),
            "level": compressed(&self.level.to_json()),
        });
        // With no `<` in it, no name can end the element.
        let data = data.to_string().replace('<', "\\u003c");
        let mut page = include_str!("page.html").replace("/* page.css */", include_str!("page.css"));
        page += &format!("<script type=\"application/json\" id=\"data\">{data}</script>\n");
        page.extend(
            self.chunks.iter().map(|chunk| format!("<script type=\"text/plain\" class=\"chunk\">{chunk}</script>\n")),
        );
        page + "<script type=\"module\">\n" + &SCRIPTS.concat() + "</script>\n"
    }

    fn group_of(&mut self, shot: &ShotRecord) -> usize {
        let run = Run {
            weapon: shot.weapon().to_owned(),
            method: shot.rewind_by.clone().unwrap_or_default(),
            ping_micros: shot.ping_ms.map(|ping| (ping * 1000.0).round() as i64),
        };
        *self.positions.entry(run).or_insert_with_key(|run| {
            self.groups.push((run.clone(), Statistics::default()));
            self.groups.len() - 1
        })
    }

    /// The agreement of each method at each ping, over all weapons.
    fn sweep(&self) -> Value {
        let mut sums: BTreeMap<Run, Agreement> = BTreeMap::new();
        for (run, statistics) in self.groups.iter().filter(|(run, _)| run.ping_micros.is_some()) {
            *sums.entry(Run { weapon: String::new(), ..run.clone() }).or_default() += statistics.agreement;
        }
        sums.iter()
            .map(|(run, sum)| json!({"method": run.method, "ping": run.ping_ms(), "agreement": sum.percent()}))
            .collect()
    }
}

impl Run {
    fn ping_ms(&self) -> Option<f64> {
        self.ping_micros.map(|micros| micros as f64 / 1000.0)
    }
}

fn compressed(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("plain data");
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    let bytes = encoder.write_all(&json).and_then(|()| encoder.finish()).expect("a Vec takes all that it is given");
    base64::prelude::BASE64_STANDARD.encode(bytes)
}
