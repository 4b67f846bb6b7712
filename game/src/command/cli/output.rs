//! Writing results to standard output, and notes to standard error.

use std::io::{self, Write};

use hitreg::files::printable;
use hitreg::record::{NamedHit, NamedVerdict, Units};
use unicode_width::UnicodeWidthStr;

/// A longer cell runs over, so that one long name does not pad every row.
const MAX_COLUMN_WIDTH: usize = 80;

/// If standard error is full or closed, there is nowhere left to say so.
pub(super) fn aside(label: &str, text: &str) {
    writeln!(io::stderr(), "{label}: {}", printable(text)).ok();
}

pub(super) fn line(text: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

pub(super) fn json_line(value: &impl serde::Serialize) -> io::Result<()> {
    line(&serde_json::to_string(value)?)
}

/// In a few words, without the verdict itself.
pub(super) fn detail(verdict: &NamedVerdict, units: &Units) -> String {
    let hit = |NamedHit { character, hitbox, location, .. }: &NamedHit| {
        format!("{character} {hitbox} at {}", location.map(|part| units.format(part)).join(", "))
    };
    let blocker = verdict.blocked_by.iter().map(|blocker| format!("by {blocker}"));
    verdict.hits.iter().map(hit).chain(blocker).chain(verdict.reason.clone()).collect::<Vec<_>>().join("; ")
}

/// Prints rows under a header. Columns of numbers are aligned right.
pub(super) fn table(header: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    let mut lines: Vec<Vec<String>> = vec![header.iter().map(|title| printable(title)).collect()];
    lines.extend(rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()));
    let is_number = |cell: &String| cell.trim_end_matches('%').parse::<f64>().is_ok() || cell == "-";
    let columns: Vec<(usize, bool)> = (0..header.len())
        .map(|column| {
            let width = lines.iter().map(|cells| cells[column].width()).max().unwrap_or(0);
            (width.min(MAX_COLUMN_WIDTH), rows.iter().all(|row| is_number(&row[column])))
        })
        .collect();
    for cells in &lines {
        let padded = cells.iter().zip(&columns).map(|(cell, &(width, is_right_aligned))| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if is_right_aligned { padding + cell } else { format!("{cell}{padding}") }
        });
        line(padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
