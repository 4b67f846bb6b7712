//! Writing results to standard output and to files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use hitreg::internal::printable;

use super::Outcome;

pub(super) fn line(text: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

pub(super) fn json_line(value: &impl serde::Serialize) -> io::Result<()> {
    line(&serde_json::to_string(value)?)
}

/// Prints rows under a header. Columns of numbers are aligned right.
pub(super) fn table(header: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    let mut lines: Vec<Vec<String>> = vec![header.iter().map(|&title| title.to_owned()).collect()];
    lines.extend(rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()));
    let is_number = |cell: &String| cell.trim_end_matches('%').parse::<f64>().is_ok() || cell == "-";
    let columns: Vec<(usize, bool)> = (0..header.len())
        .map(|column| {
            let width = lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
            (width.min(80), rows.iter().all(|row| is_number(&row[column])))
        })
        .collect();
    for cells in &lines {
        let padded = cells
            .iter()
            .zip(&columns)
            .map(|(cell, &(width, right))| if right { format!("{cell:>width$}") } else { format!("{cell:width$}") });
        line(padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// Fails if writing `path` would lose a file unasked.
pub(super) fn check_free(path: &Path, force: bool) -> Outcome {
    match path.symlink_metadata() {
        Ok(_) if !force => Err(format!("{} exists; add --force to replace it", path.display()).into()),
        _ if !path.with_file_name(".").is_dir() => Err(format!("{}: there is no such folder", path.display()).into()),
        _ => Ok(()),
    }
}

/// Writes all of `bytes` or nothing.
pub(super) fn save(path: &Path, force: bool, bytes: &[u8]) -> Outcome {
    check_free(path, force)?;
    let partial = path.with_extension(format!("partial-{}", std::process::id()));
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).map_err(|error| {
        fs::remove_file(&partial).ok();
        format!("{}: {error}", path.display()).into()
    })
}
