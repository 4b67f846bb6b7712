//! Reading users' files, and showing their text safely.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// Why a file, or text in a file's format, was refused: the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    path: Option<PathBuf>,
    place: Option<String>,
    cause: String,
}

impl FileError {
    /// An error with no place in its file.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { path: None, place: None, cause: cause.to_string() }
    }

    /// An error at `place`, such as `line 3`.
    pub fn at(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { place: Some(place.to_string()), ..Self::new(cause) }
    }

    /// What is wrong, without the file and the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Names the file, unless one is named already.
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
    read_bytes(path, max_mib).and_then(|bytes| parse(&text_of(&bytes)?)).map_err(|error| error.in_file(path))
}

/// Reads a file of at most `max_mib`. Errors do not name the file.
pub fn read_bytes(path: &Path, max_mib: u64) -> Result<Vec<u8>, FileError> {
    let limit = max_mib << 20;
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(FileError::new)?;
    if bytes.len() as u64 > limit {
        return Err(FileError::new(format_args!("the file is over the limit of {max_mib} MiB")));
    }
    Ok(bytes)
}

/// As [`load`], for a file whose words are not read, so that they may be in any encoding.
pub fn load_lossy<T>(
    path: &Path,
    max_mib: u64,
    parse: impl FnOnce(&str) -> Result<T, FileError>,
) -> Result<T, FileError> {
    read_bytes(path, max_mib).and_then(|bytes| parse(&decode(&bytes).0)).map_err(|error| error.in_file(path))
}

/// The text of a file that you have read yourself, as from an archive.
pub fn text_of(bytes: &[u8]) -> Result<String, FileError> {
    match decode(bytes) {
        (text, false) => Ok(text.into_owned()),
        (text, true) => {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            Err(FileError::at_offset(&text, offset, "the text is not UTF-8 or UTF-16; save it as UTF-8"))
        }
    }
}

/// Also returns whether any bytes were not text. A byte-order mark decides the encoding.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    // Files of version 1 may be UTF-16 without a mark.
    let unmarked = match bytes {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (mut text, _, has_errors) = unmarked.decode(bytes);
    if text.starts_with('\u{feff}') {
        text = text.trim_start_matches('\u{feff}').to_owned().into();
    }
    // Some old tools end lines with a carriage return alone.
    (if text.contains('\n') { text } else { text.replace('\r', "\n").into() }, has_errors)
}
