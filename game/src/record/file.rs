//! The record file: a line of JSON that names the format, then a line for each shot.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use hitreg::{FileError, internal};
use serde::{Deserialize, Serialize};

use super::shot::ShotRecord;

const FORMAT: &str = "hitreg-record";
const VERSION: u32 = 1;
const MAX_LINE_MIB: u64 = 64;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// Streams shots to a file. Each is written whole and at once, so a server that is killed loses at most one.
#[derive(Debug)]
pub struct RecordWriter<W>(W);

impl<W: Write> RecordWriter<W> {
    /// Writes the header.
    pub fn new(output: W) -> io::Result<Self> {
        let mut writer = Self(output);
        writer.line(&Header { format: FORMAT.to_owned(), version: VERSION }).map(|()| writer)
    }

    /// Appends a shot. Its number is the count of those before it.
    pub fn write(&mut self, shot: &ShotRecord) -> io::Result<()> {
        self.line(shot)
    }

    fn line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.0.write_all(&line).and_then(|()| self.0.flush())
    }
}

/// The shots of a record file, read one at a time. It ends at the last whole shot, or with the first error.
#[derive(Debug)]
pub struct RecordReader {
    input: Option<BufReader<File>>,
    path: PathBuf,
    lines: u64,
    is_cut_short: bool,
}

impl RecordReader {
    /// Checks the header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let error = |cause: String| FileError::new(cause).in_file(path);
        let input = Some(BufReader::new(File::open(path).map_err(|cause| error(cause.to_string()))?));
        let mut reader = Self { input, path: path.to_owned(), lines: 0, is_cut_short: false };
        let line = reader.line()?.unwrap_or_default();
        match serde_json::from_slice::<Header>(line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line)) {
            Ok(header) if header.format == FORMAT && header.version <= VERSION => Ok(reader),
            Ok(header) if header.format == FORMAT => {
                Err(error(format!("the record has version {}, but this hitreg reads up to {VERSION}", header.version)))
            }
            Err(cause) if cause.is_eof() && !line.ends_with(b"\n") => {
                Err(error("the file ends within its first line, before any shot".to_owned()))
            }
            _ => {
                Err(error("it is not a record: those come from --record, and a scene is for `hitreg check`".to_owned()))
            }
        }
    }

    /// Whether it has ended in the middle of a shot, as when its server was killed.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    fn line(&mut self) -> Result<Option<Vec<u8>>, FileError> {
        let (Some(input), mut line) = (&mut self.input, Vec::new()) else { return Ok(None) };
        self.lines += 1;
        match input.take(MAX_LINE_MIB << 20).read_until(b'\n', &mut line) {
            Ok(length) if length as u64 == MAX_LINE_MIB << 20 => {
                Err(self.fail(format_args!("it is over the limit of {MAX_LINE_MIB} MiB")))
            }
            Ok(0) => Ok(None),
            Ok(_) => internal::check_json_bulk(&line).map(|()| Some(line)).map_err(|cause| self.fail(cause)),
            Err(cause) => Err(self.fail(cause)),
        }
    }

    fn fail(&mut self, cause: impl std::fmt::Display) -> FileError {
        self.input = None;
        FileError::at(format_args!("line {}", self.lines), cause).in_file(&self.path)
    }

    /// The next line that is not blank.
    fn shot_line(&mut self) -> Option<Result<Vec<u8>, FileError>> {
        std::iter::from_fn(|| self.line().transpose())
            .find(|line| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()))
    }
}

impl Iterator for RecordReader {
    type Item = Result<ShotRecord, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let parsed = self.shot_line()?.map(|line| (serde_json::from_slice(&line), line.ends_with(b"\n")));
        match parsed {
            Ok((Ok(shot), _)) => Some(Ok(shot)),
            Ok((Err(cause), true)) => Some(Err(self.fail(format_args!("not a shot: {cause}")))),
            Ok((Err(_), false)) => {
                self.is_cut_short = true;
                None
            }
            Err(error) => Some(Err(error)),
        }
    }

    /// The shots that it passes are not parsed.
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        for _ in 0..skipped {
            if let Err(error) = self.shot_line()? {
                return Some(Err(error));
            }
        }
        self.next()
    }
}
