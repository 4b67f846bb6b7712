//! The output of `ping`, known by its numbers and marks, since its words are in its user's language.

use std::collections::BTreeMap;

use hitreg::FileError;

use super::{INTERVAL, MAX_MILLIS, MAX_PINGS, Ping, TraceHints, clock_in, interval_of, is_interval};
use crate::lab::reading::csv_table::parse_number;

/// What comes before a ping's number. These are not translated.
const SEQUENCE_LABELS: [&str; 3] = ["icmp_seq", " seq=", "icmp_req="];
/// In Latin and Cyrillic letters, and in a code page that is not UTF-8.
const MILLISECONDS: [&str; 3] = ["ms", "мс", "\u{fffd}"];

pub(super) fn is_output(text: &str) -> bool {
    is_numbered(text)
        || text.lines().any(|line| reply_millis(line).is_some())
        || text.trim_start().starts_with("Pinging")
}

fn is_numbered(text: &str) -> bool {
    SEQUENCE_LABELS.iter().any(|label| text.contains(label))
}

pub(super) fn read(text: &str, hints: TraceHints) -> Result<Vec<Ping>, FileError> {
    let interval = hints.interval.unwrap_or(INTERVAL);
    if is_numbered(text) { numbered(text, interval) } else { Ok(of_windows(text, interval)) }
}

/// The number in `time=1.5 ms` or `time<1ms`. A summary has a space after the sign, or several such numbers.
fn reply_millis(line: &str) -> Option<f64> {
    let mut found = line.split(['=', '<']).skip(1).filter_map(|rest| {
        let unit = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
        let millis = parse_number(&rest[..rest.len() - unit.len()]).filter(|&millis| millis <= MAX_MILLIS)?;
        let is_plain = !unit.starts_with(' ');
        let unit = unit.trim_start();
        MILLISECONDS
            .iter()
            .any(|name| unit.starts_with(name) && (is_plain || !unit.starts_with('\u{fffd}')))
            .then_some(millis)
    });
    let first = found.next()?;
    found.next().is_none().then_some(first)
}

fn number_after(line: &str, label: &str) -> Option<f64> {
    let rest = line.split_once(label)?.1.trim_start_matches(['=', ' ']);
    rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok()
}

/// The count of pings and the milliseconds that they took, from the line that follows `--- statistics ---`.
fn totals(line: &str) -> (u64, Option<f64>) {
    let is_other = |c: char| !c.is_ascii_digit();
    let count = line.split(is_other).find_map(|digits| digits.parse().ok());
    let after_loss = line.rsplit_once('%').map_or("", |(_, rest)| rest);
    let before_unit = MILLISECONDS.iter().find_map(|unit| after_loss.rsplit_once(unit));
    let duration = before_unit.and_then(|(rest, _)| rest.rsplit(is_other).find_map(|digits| digits.parse().ok()));
    (count.unwrap_or(0), duration)
}

/// Linux, BusyBox and macOS. A number that is missing was lost, and only its first reply counts.
fn numbered(text: &str, usual_interval: f64) -> Result<Vec<Ping>, FileError> {
    const WRAP: u64 = 1 << 16;
    let mut replies = BTreeMap::<u64, Option<f64>>::new();
    let mut stamps = Vec::new();
    let mut transmitted = 0;
    let mut duration = None;
    let mut follows_rule = false;
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let error = |cause: &str| Err(FileError::at(format_args!("line {number}"), cause));
        if std::mem::replace(&mut follows_rule, line.contains("---")) || line.contains("packets transmitted") {
            (transmitted, duration) = if line.contains('%') { totals(line) } else { (transmitted, duration) };
        }
        let Some(sequence) = SEQUENCE_LABELS.iter().find_map(|label| number_after(line, label)) else { continue };
        let newest = replies.last_key_value().map_or(0, |(&newest, _)| newest);
        let sequence = sequence as u64 % WRAP;
        let sequence = sequence + (newest + WRAP / 2).saturating_sub(sequence) / WRAP * WRAP;
        let millis = reply_millis(line);
        if transmitted > 0 {
            return error("a second run of `ping` starts here; keep one in a file");
        }
        if sequence > MAX_PINGS {
            return error("there are over 4,000,000 pings");
        }
        let has_time = line.contains("time=") || line.split_once("ttl=").is_some_and(|(_, rest)| rest.contains('='));
        if millis.is_none() && has_time {
            return error("the time is not in milliseconds");
        }
        let reply = replies.entry(sequence).or_default();
        if let (None, Some(millis)) = (*reply, millis) {
            *reply = Some(millis);
            let received = clock_in(line).or_else(|| number_after(line, "["));
            stamps.extend(received.map(|received| (sequence as f64, received - millis / 1000.0)));
        }
    }
    let Some((&first, &last)) = replies.keys().next().zip(replies.keys().next_back()) else { return Ok(Vec::new()) };
    let by_summary = duration.map(|millis| millis / 1000.0 / (transmitted as f64 - 1.0)).filter(is_interval);
    let interval = interval_of(&stamps).or(by_summary).unwrap_or(usual_interval);
    let end = (last + 1).max(first.min(1) + transmitted.min(MAX_PINGS));
    Ok((first..end).map(|sequence| (sequence as f64 * interval, replies.get(&sequence).copied().flatten())).collect())
}

/// Windows prints a line for each ping, between two lines that end in a colon.
fn of_windows(text: &str, interval: f64) -> Vec<Ping> {
    let is_heading = |line: &&str| line.ends_with([':', '：']);
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let first_reply = lines.iter().position(|line| reply_millis(line).is_some()).unwrap_or(0);
    let start = lines[..first_reply].iter().rposition(is_heading).map_or(first_reply, |heading| heading + 1);
    let pings = lines[start..].iter().take_while(|line| !is_heading(line));
    pings.zip(0_u32..).map(|(line, index)| (f64::from(index) * interval, reply_millis(line))).collect()
}
