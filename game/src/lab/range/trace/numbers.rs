//! Round trips in a CSV, or one on each line.

use hitreg::FileError;

use super::{INTERVAL, MAX_MILLIS, Ping, TraceHints, clock_in, interval_of};
use crate::lab::reading::csv_table::{Row, Table, could_group_thousands, parse_number};

const LOST: [&str; 11] = ["", "*", "-", "-1", "lost", "timeout", "nan", "na", "n/a", "none", "null"];
/// The names of a column of round trips, best first, with the milliseconds in its unit if it names one.
const TRIPS: [(&str, Option<f64>); 8] = [
    ("rtt_ms", Some(1.0)),
    ("ping_ms", Some(1.0)),
    ("latency_ms", Some(1.0)),
    ("rtt_s", Some(1000.0)),
    ("rtt", None),
    ("round_trip", None),
    ("ping", None),
    ("latency", None),
];
const TIMES: [&str; 4] = ["time", "time_s", "seconds", "timestamp"];

/// Each with whether the file names its unit.
type Read = Result<(Vec<Ping>, bool), FileError>;

fn is_lost(cell: &str) -> bool {
    LOST.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// `None` if `text` has no header that names round trips.
pub(super) fn from_table(text: &str, hints: TraceHints) -> Option<Read> {
    // Any other name by itself is the title of a column, which may have decimal commas.
    let is_header =
        |row: &Row| row.has("rtt_ms") || (row.names().nth(1).is_some() && TRIPS.iter().any(|trip| row.has(trip.0)));
    Table::find(text, is_header).map(|table| from_rows(&table, hints))
}

fn from_rows(table: &Table, hints: TraceHints) -> Read {
    let &(name, unit) = TRIPS.iter().find(|(name, _)| table.has(name)).expect("that made it a header");
    let round_trip = table.column(name)?;
    let factor = unit.or(hints.unit).unwrap_or(1.0);
    let is_alone = table.columns().filter(|column| !column.name.is_empty()).count() == 1;
    let time = match TIMES.iter().find(|name| table.has(name)) {
        Some(name) => Some(table.column(name)?),
        None if is_alone || hints.interval.is_some() => None,
        None => {
            return Err(table.error("there is no column `time`; give the seconds between rows with --trace-interval"));
        }
    };
    let pings = table.rows().zip(0_u32..).map(|(row, index)| {
        let row = row?;
        let evenly = f64::from(index) * hints.interval.unwrap_or(INTERVAL);
        let sent = time.map_or(Ok(evenly), |time| table.number(&row, time, 0.0..=1e10))?;
        let trip = (!is_lost(row.text(round_trip))).then(|| table.number(&row, round_trip, 0.0..=MAX_MILLIS / factor));
        Ok((sent, trip.transpose()?.map(|trip| trip * factor)))
    });
    Ok((pings.collect::<Result<_, FileError>>()?, unit.is_some()))
}

/// A line may start with a time of day.
pub(super) fn from_column(text: &str, hints: TraceHints) -> Read {
    // A header with a comma means that this is not a column of numbers with decimal commas.
    let has_columns =
        text.lines().next().is_some_and(|first| first.contains(',') && first.contains(char::is_alphabetic));
    let has_unit = text.lines().any(|line| line.trim_end().ends_with("ms"));
    let factor = if has_unit { 1.0 } else { hints.unit.unwrap_or(1.0) };
    let mut trips = Vec::new();
    let mut stamps = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let dated = line.split_once(['\t', ';', ',']).and_then(|(date, rest)| Some((clock_in(date)?, rest)));
        let cell = dated.map_or(line, |(_, rest)| rest);
        let cell = cell.trim().trim_end_matches([',', ';']).trim_matches('"').trim_end_matches("ms").trim();
        let is_title = trips.is_empty() && number <= 3 && cell.starts_with(char::is_alphabetic) && !is_lost(cell);
        if is_title && TIMES.iter().any(|name| name.eq_ignore_ascii_case(cell)) && hints.unit.is_none() && !has_unit {
            let cause = format!("it has no column of round trips, only `{cell}`; if those are, give --trace-unit");
            return Err(FileError::at(format_args!("line {number}"), cause));
        }
        if (cell.is_empty() && dated.is_none()) || line.trim_start().starts_with('#') || is_title {
            continue;
        }
        let millis = parse_number(cell).map(|trip| trip * factor).filter(|millis| (0.0..=MAX_MILLIS).contains(millis));
        let is_ambiguous = cell.contains(',') && (has_columns || could_group_thousands(cell));
        if is_ambiguous || (millis.is_none() && !is_lost(cell)) {
            let expected = "a round trip in milliseconds, a line of `ping`, or a row under the header `time,rtt_ms`";
            return Err(FileError::at(format_args!("line {number}"), format_args!("expected {expected}")));
        }
        stamps.extend(dated.map(|(clock, _)| (trips.len() as f64, clock)));
        trips.push(millis);
    }
    let interval = interval_of(&stamps).or(hints.interval).unwrap_or(INTERVAL);
    Ok((
        trips.into_iter().zip(0_u32..).map(|(millis, index)| (f64::from(index) * interval, millis)).collect(),
        has_unit,
    ))
}
