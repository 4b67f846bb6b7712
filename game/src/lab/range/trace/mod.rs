//! Reading measured round trips: the output of `ping`, a CSV, or a column of numbers.

mod numbers;
mod ping;

use std::path::Path;
use std::time::Duration;

use hitreg::{FileError, files};
use hitreg_net::RoundTrips;
use serde::Serialize;

use crate::lab::reading::csv_table::check_line_count;

const MAX_FILE_MIB: u64 = 64;
const MAX_PINGS: u64 = 4_000_000;
const MAX_MILLIS: f64 = 600_000.0;
/// Seconds between pings where nothing says, as in `ping`.
const INTERVAL: f64 = 1.0;

/// Seconds at which it was sent, and milliseconds unless it was lost.
type Ping = (f64, Option<f64>);

/// What the user says of a trace, where its file does not.
#[derive(Clone, Copy, Default)]
pub(crate) struct TraceHints {
    /// In seconds.
    pub(crate) interval: Option<f64>,
    /// The milliseconds in one of its units.
    pub(crate) unit: Option<f64>,
}

/// A trace in three numbers, by which a misreading shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct TraceSummary {
    pub(crate) median_ms: f64,
    pub(crate) loss_percent: f64,
    pub(crate) interval_s: f64,
    /// Neither the file nor the user has named its unit.
    #[serde(skip)]
    pub(crate) is_unit_assumed: bool,
}

/// Reads a file of at most 64 MiB and 4,000,000 lines. `docs/formats.md` gives the forms that it may have.
pub fn load_round_trips(path: impl AsRef<Path>) -> Result<RoundTrips, FileError> {
    load_trace(path.as_ref(), TraceHints::default()).map(|(round_trips, _)| round_trips)
}

pub(crate) fn load_trace(path: &Path, hints: TraceHints) -> Result<(RoundTrips, TraceSummary), FileError> {
    // `ping` writes in its user's language, and on Windows in their code page.
    files::load_lossy(path, MAX_FILE_MIB, |text| {
        check_line_count(text, MAX_PINGS as usize)?;
        let (pings, has_unit) = match numbers::from_table(text, hints) {
            Some(read) => read?,
            None if ping::is_output(text) => (ping::read(text, hints)?, true),
            None => numbers::from_column(text, hints)?,
        };
        let seconds = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or_default();
        let timed = pings.iter().map(|&(sent, millis)| (seconds(sent), millis.map(|millis| seconds(millis / 1000.0))));
        let round_trips = RoundTrips::new(timed).ok_or_else(|| FileError::new("no ping in it was answered"))?;
        Ok((round_trips, summary(&pings, !has_unit && hints.unit.is_none())))
    })
}

/// At least one of `pings` was answered.
fn summary(pings: &[Ping], is_unit_assumed: bool) -> TraceSummary {
    let mut answered: Vec<f64> = pings.iter().filter_map(|&(_, millis)| millis).collect();
    answered.sort_by(f64::total_cmp);
    let median = answered[(answered.len() - 1) / 2].midpoint(answered[answered.len() / 2]);
    let sent = || pings.iter().map(|&(sent, _)| sent);
    let span = sent().fold(f64::MIN, f64::max) - sent().fold(f64::MAX, f64::min);
    let rounded = |number: f64| (number * 1000.0).round() / 1000.0;
    TraceSummary {
        median_ms: rounded(median),
        loss_percent: rounded(100.0 * (pings.len() - answered.len()) as f64 / pings.len() as f64),
        interval_s: rounded(span / (pings.len() - 1).max(1) as f64),
        is_unit_assumed,
    }
}

/// The seconds since midnight of the first `12:00:00` or `12:00:00.05` in `line`.
fn clock_in(line: &str) -> Option<f64> {
    line.split([' ', '\t', 'T', '[', ']', 'Z']).find_map(|word| {
        let [hours, minutes, seconds] = word.splitn(3, ':').collect::<Vec<_>>()[..] else { return None };
        let [hours, minutes] =
            [hours, minutes].map(|part| if part.len() == 2 { part.parse::<u8>().ok() } else { None });
        Some(3600.0 * f64::from(hours?) + 60.0 * f64::from(minutes?) + seconds.parse::<f64>().ok()?)
    })
}

/// The mean seconds between pings, from the number and the time of each that has a stamp. A clock may pass midnight.
fn interval_of(stamps: &[(f64, f64)]) -> Option<f64> {
    const DAY: f64 = 86_400.0;
    let midnights = stamps.windows(2).filter(|pair| pair[1].1 < pair[0].1 - DAY / 2.0).count() as f64;
    let (first, last) = stamps.first().zip(stamps.last())?;
    Some((last.1 + midnights * DAY - first.1) / (last.0 - first.0)).filter(is_interval)
}

fn is_interval(seconds: &f64) -> bool {
    (1e-4..1e4).contains(seconds)
}
