//! Reading measured round trips: the output of `ping`, a CSV, or a column of numbers.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use hitreg::{FileError, internal};
use hitreg_net::RoundTrips;

use crate::table::{Table, check_line_count, could_group_thousands, parse_number};

const MAX_FILE_MIB: u64 = 64;
const MAX_PINGS: u64 = 4_000_000;
const MAX_MILLIS: f64 = 600_000.0;
/// Seconds between pings where the file does not say, as in `ping`.
const INTERVAL: f64 = 1.0;
const LOST: [&str; 9] = ["", "*", "-", "-1", "lost", "timeout", "nan", "na", "n/a"];

/// Seconds at which it was sent, and milliseconds unless it was lost.
type Ping = (f64, Option<f64>);

/// Reads a file of at most 64 MiB and 4,000,000 lines. `docs/formats.md` gives the forms that it may have.
pub fn load_round_trips(path: impl AsRef<Path>) -> Result<RoundTrips, FileError> {
    internal::load(path.as_ref(), MAX_FILE_MIB, parse)
}

fn parse(text: &str) -> Result<RoundTrips, FileError> {
    check_line_count(text, MAX_PINGS as usize)?;
    let pings = if let Some(table) = Table::find(text, |row| row.has("rtt_ms")) {
        from_table(&table)?
    } else if text.contains("icmp_seq") {
        from_numbered_pings(text)?
    } else if text.lines().any(|line| reply_millis(line).is_some()) || text.trim_start().starts_with("Pinging") {
        from_windows_pings(text)
    } else {
        from_column(text)?
    };
    let seconds = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or_default();
    RoundTrips::new(
        pings.into_iter().map(|(sent, millis)| (seconds(sent), millis.map(|millis| seconds(millis / 1000.0)))),
    )
    .ok_or_else(|| FileError::new("no ping in it was answered"))
}

fn is_lost(cell: &str) -> bool {
    LOST.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

fn from_table(table: &Table) -> Result<Vec<Ping>, FileError> {
    let round_trip = table.column("rtt_ms")?;
    let is_alone = table.columns().filter(|column| !column.name.is_empty()).count() == 1;
    let time = if is_alone { None } else { Some(table.column("time")?) };
    let pings = table.rows().zip(0_u32..).map(|(row, index)| {
        let row = row?;
        let sent = time.map_or(Ok(f64::from(index) * INTERVAL), |time| table.number(&row, time, 0.0..=1e10))?;
        let millis = (!is_lost(row.text(round_trip))).then(|| table.number(&row, round_trip, 0.0..=MAX_MILLIS));
        Ok((sent, millis.transpose()?))
    });
    pings.collect()
}

fn from_column(text: &str) -> Result<Vec<Ping>, FileError> {
    // A header with a comma means that this is not a column of numbers with decimal commas.
    let has_columns =
        text.lines().next().is_some_and(|first| first.contains(',') && first.contains(char::is_alphabetic));
    let mut pings = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let cell = line.trim().trim_end_matches([',', ';']).trim_matches('"').trim_end_matches("ms").trim();
        let is_title = pings.is_empty() && number <= 3 && cell.starts_with(char::is_alphabetic) && !is_lost(cell);
        if cell.is_empty() || cell.starts_with('#') || is_title {
            continue;
        }
        let millis = parse_number(cell).filter(|millis| (0.0..=MAX_MILLIS).contains(millis));
        let is_ambiguous = cell.contains(',') && (has_columns || could_group_thousands(cell));
        if is_ambiguous || (millis.is_none() && !is_lost(cell)) {
            let expected = "a round trip in milliseconds, a line of `ping`, or a row under the header `time,rtt_ms`";
            return Err(FileError::at(format_args!("line {number}"), format_args!("expected {expected}")));
        }
        pings.push((pings.len() as f64 * INTERVAL, millis));
    }
    Ok(pings)
}

/// The number in `time=1.5 ms` or `time<1ms`, in any language. Summaries have a space before the sign.
fn reply_millis(line: &str) -> Option<f64> {
    line.match_indices(['=', '<']).filter(|&(at, _)| line[..at].ends_with(char::is_alphabetic)).find_map(|(at, _)| {
        let rest = &line[at + 1..];
        let unit = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
        let millis = parse_number(&rest[..rest.len() - unit.len()]).filter(|&millis| millis <= MAX_MILLIS);
        millis.filter(|_| unit.trim_start().starts_with("ms"))
    })
}

fn number_after(line: &str, label: &str) -> Option<f64> {
    let rest = line.split_once(label)?.1.trim_start_matches(['=', ' ']);
    rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok()
}

/// Linux and macOS. A number that is missing was lost, and only its first reply counts.
fn from_numbered_pings(text: &str) -> Result<Vec<Ping>, FileError> {
    const WRAP: u64 = 1 << 16;
    let (mut replies, mut stamps) = (BTreeMap::<u64, Option<f64>>::new(), Vec::new());
    let (mut transmitted, mut duration) = (0, None);
    for (line, number) in text.lines().zip(1..) {
        let error = |cause: &str| FileError::at(format_args!("line {number}"), cause);
        if line.contains("packets transmitted") {
            (transmitted, duration) = (number_after(line, "").unwrap_or(0.0) as u64, number_after(line, "time"));
        }
        let Some(sequence) = number_after(line, "icmp_seq") else { continue };
        let newest = replies.last_key_value().map_or(0, |(&newest, _)| newest);
        let sequence = sequence as u64 % WRAP;
        let sequence = sequence + (newest + WRAP / 2).saturating_sub(sequence) / WRAP * WRAP;
        let millis = reply_millis(line);
        match () {
            () if transmitted > 0 => return Err(error("a second run of `ping` starts here; keep one in a file")),
            () if sequence > MAX_PINGS => return Err(error("there are over 4,000,000 pings")),
            () if millis.is_none() && line.contains("time=") => return Err(error("the time is not in milliseconds")),
            () => {}
        }
        let reply = replies.entry(sequence).or_default();
        if let (None, Some(millis)) = (*reply, millis) {
            *reply = Some(millis);
            stamps.extend(number_after(line, "[").map(|received| (sequence as f64, received - millis / 1000.0)));
        }
    }
    let Some((&first, &last)) = replies.keys().next().zip(replies.keys().next_back()) else { return Ok(Vec::new()) };
    let by_stamps = stamps.first().zip(stamps.last()).map(|(from, to)| (to.1 - from.1) / (to.0 - from.0));
    let by_summary = duration.map(|millis| millis / 1000.0 / (transmitted as f64 - 1.0));
    let interval = by_stamps.into_iter().chain(by_summary).find(|interval| (1e-4..1e4).contains(interval));
    let end = (last + 1).max(first.min(1) + transmitted.min(MAX_PINGS));
    let ping =
        |sequence: u64| (sequence as f64 * interval.unwrap_or(INTERVAL), replies.get(&sequence).copied().flatten());
    Ok((first..end).map(ping).collect())
}

/// Windows prints a line for each ping, in the user's language, between two lines that end in a colon.
fn from_windows_pings(text: &str) -> Vec<Ping> {
    let is_heading = |line: &&str| line.ends_with(':');
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let first_reply = lines.iter().position(|line| reply_millis(line).is_some()).unwrap_or(0);
    let start = lines[..first_reply].iter().rposition(is_heading).map_or(first_reply, |heading| heading + 1);
    let pings = lines[start..].iter().take_while(|line| !is_heading(line));
    pings.zip(0_u32..).map(|(line, index)| (f64::from(index) * INTERVAL, reply_millis(line))).collect()
}
