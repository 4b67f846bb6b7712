//! Reading users' files, and showing their text safely.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Why a file, or text in a file's format, was refused: the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    path: Option<PathBuf>,
    place: Option<String>,
    cause: String,
}

impl FileError {
    #[doc(hidden)]
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { path: None, place: None, cause: cause.to_string() }
    }

    #[doc(hidden)]
    pub fn at(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { place: Some(place.to_string()), ..Self::new(cause) }
    }

    /// What is wrong, without the file and the place.
    #[doc(hidden)]
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Names the file, unless one is named already.
    #[doc(hidden)]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Names the line of `text` that holds byte `offset`.
    pub(crate) fn at_offset(text: &str, offset: usize, cause: impl fmt::Display) -> Self {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self::at(format_args!("line {line}"), cause)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let path = self.path.as_ref().map(|path| path.display().to_string());
        let parts: Vec<&str> =
            [path.as_deref(), self.place.as_deref(), Some(&self.cause)].into_iter().flatten().collect();
        formatter.write_str(&printable(&parts.join(": ")))
    }
}

impl std::error::Error for FileError {}

/// `text` with its control characters escaped, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().fold(String::new(), |mut shown, c| {
        if c.is_control() || reorders(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
        shown
    })
}

/// Reads a text file of at most `max_mib` and parses it. Errors name the file.
pub fn load<T>(path: &Path, max_mib: u64, parse: impl FnOnce(&str) -> Result<T, FileError>) -> Result<T, FileError> {
    read(path, max_mib).and_then(|text| parse(&text)).map_err(|error| error.in_file(path))
}

/// Reads a file of at most `max_mib`.
pub fn read_bytes(path: &Path, max_mib: u64) -> Result<Vec<u8>, FileError> {
    let (limit, mut bytes) = (max_mib << 20, Vec::new());
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(FileError::new)?;
    if bytes.len() as u64 > limit {
        return Err(FileError::new(format_args!("the file is over the limit of {max_mib} MiB")));
    }
    Ok(bytes)
}

fn read(path: &Path, max_mib: u64) -> Result<String, FileError> {
    let text = decode(read_bytes(path, max_mib)?)?;
    // Some old tools end lines with a carriage return alone.
    Ok(if text.contains('\n') || !text.contains('\r') { text } else { text.replace('\r', "\n") })
}

/// UTF-8 or UTF-16, with or without a byte-order mark.
fn decode(bytes: Vec<u8>) -> Result<String, FileError> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks::<2>();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
        text.ok().filter(|_| odd.is_empty()).ok_or_else(|| FileError::new("the file starts as UTF-16 but is not"))
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            FileError::at_offset(&valid, valid.len(), "the text is not UTF-8 or UTF-16; save it as UTF-8")
        })?,
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}
