//! Reading CSV as people and spreadsheets save it.

use std::fmt::Display;
use std::io::Read;
use std::ops::RangeInclusive;

use csv::{ReaderBuilder, StringRecord, Trim};
use hitreg::FileError;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header may follow this many rows of titles.
const MAX_TITLE_ROWS: usize = 20;
/// Each cell costs eight bytes, even an empty one.
const MAX_ROW_MIB: u64 = 4;
/// The names that are looked at to know a header: as many as a spreadsheet has columns.
const MAX_NAMES: usize = 16_384;

/// A header and the rows below it.
pub(crate) struct Table<'a> {
    text: &'a str,
    separator: u8,
    header: Row,
}

pub(crate) struct Row {
    line: u64,
    cells: StringRecord,
}

/// A column, with its name for messages.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    index: usize,
    pub(crate) name: &'a str,
}

/// A name without its case, spaces and punctuation, so that `RTT (ms)` is `rtt_ms`.
pub(crate) fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Refuses a long file of short lines before it is parsed.
pub(crate) fn check_line_count(text: &str, most: usize) -> Result<(), FileError> {
    match text.lines().filter(|line| !line.is_empty()).nth(most) {
        Some(_) => Err(FileError::new(format_args!("the file has over {most} lines"))),
        None => Ok(()),
    }
}

/// Those that are not blank.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row, FileError>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    let mut reader = builder.from_reader(text.as_bytes().take(0));
    // The reader's own line numbers are off after a blank line or a carriage return.
    let mut line = 1;
    let mut counted = 0;
    let rows = std::iter::from_fn(move || {
        let rest = &text.as_bytes()[reader.position().byte() as usize..];
        let start = text.len() - rest.len() + rest.iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted = start;
        let mut row = Row { line, cells: StringRecord::new() };
        reader.get_mut().set_limit(MAX_ROW_MIB << 20);
        // Whole rows of text that is already UTF-8 have no errors.
        let is_read = reader.read_record(&mut row.cells).unwrap_or(false);
        if reader.get_ref().limit() == 0 {
            return Some(Err(row.error(format_args!("the row is over the limit of {MAX_ROW_MIB} MiB"))));
        }
        is_read.then_some(Ok(row))
    });
    rows.filter(|row| row.as_ref().map_or(true, |row| row.names().next().is_some()))
}

impl<'a> Table<'a> {
    /// Finds the separator and the first row that `is_header`.
    pub(crate) fn find(text: &'a str, is_header: impl Fn(&Row) -> bool) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}');
        SEPARATORS.into_iter().find_map(|separator| {
            let header = rows(text, separator).map_while(Result::ok).take(MAX_TITLE_ROWS + 1).find(&is_header)?;
            Some(Self { text, separator, header })
        })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.header.has(name)
    }

    /// At its header.
    pub(crate) fn error(&self, cause: impl Display) -> FileError {
        self.header.error(cause)
    }

    /// The one column called `name`.
    pub(crate) fn column(&self, name: &str) -> Result<Column<'_>, FileError> {
        let wanted = folded(name);
        let mut matches = self.columns().filter(|column| folded(column.name) == wanted);
        match (matches.next(), matches.next()) {
            (Some(column), None) => Ok(column),
            (None, _) => Err(self.header.error(format_args!("there is no column `{name}`"))),
            _ => Err(self.header.error(format_args!("two columns are called `{name}`"))),
        }
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        self.header.cells.iter().enumerate().map(|(index, name)| Column { index, name })
    }

    /// The rows below the header, without blank ones, comments and repeats of the header.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Result<Row, FileError>> {
        let is_data = |row: &Row| {
            row.line > self.header.line && row.cells != self.header.cells && !row.cells[0].starts_with("# ")
        };
        let width = self.header.cells.len();
        rows(self.text, self.separator).filter(move |row| row.as_ref().map_or(true, is_data)).map(move |row| {
            let row = row?;
            if row.cells.iter().skip(width).all(str::is_empty) {
                return Ok(row);
            }
            Err(row.error(format_args!(
                "it has {} cells, but the header has {width}; is there a decimal comma?",
                row.cells.len()
            )))
        })
    }

    #[cfg(feature = "command")]
    pub(crate) fn has_semicolons(&self) -> bool {
        self.separator == b';'
    }

    pub(crate) fn number(&self, row: &Row, column: Column, range: RangeInclusive<f64>) -> Result<f64, FileError> {
        number_in(row.text(column), column.name, self.separator != b',', range).map_err(|cause| row.error(cause))
    }
}

/// The number in a cell. A comma is a decimal mark, unless it could as well separate thousands.
pub(crate) fn number_in(
    cell: &str,
    column: &str,
    has_decimal_commas: bool,
    range: RangeInclusive<f64>,
) -> Result<f64, String> {
    if !has_decimal_commas && could_group_thousands(cell) {
        return Err(format!("`{column}` is {cell:?}, which could be thousands or decimals; write it without a comma"));
    }
    parse_number(cell).filter(|number| range.contains(number)).ok_or_else(|| {
        let shown: String = cell.chars().take(40).collect();
        format!("`{column}` is {shown:?}, but must be a number from {} to {}", range.start(), range.end())
    })
}

impl Row {
    pub(crate) fn has(&self, name: &str) -> bool {
        let wanted = folded(name);
        self.names().any(|cell| folded(cell) == wanted)
    }

    /// The first cells that are not empty, which in a header are the columns' names.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_empty()).take(MAX_NAMES)
    }

    /// Empty if the row ends before it.
    pub(crate) fn text(&self, column: Column) -> &str {
        self.cells.get(column.index).unwrap_or_default()
    }

    pub(crate) fn error(&self, cause: impl Display) -> FileError {
        FileError::at(self.place(), cause)
    }

    pub(crate) fn place(&self) -> String {
        format!("line {}", self.line)
    }

    #[cfg(feature = "command")]
    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }
}

pub(crate) fn could_group_thousands(number: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    number.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3 && digits(whole) && digits(rest)
    })
}

/// With a decimal point or comma.
pub(crate) fn parse_number(number: &str) -> Option<f64> {
    number.replace(',', ".").replace('\u{2212}', "-").parse().ok()
}
