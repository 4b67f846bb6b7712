//! The record file: a line of JSON that names the format, then a line for each shot.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::write::{DeflateDecoder, DeflateEncoder};
use flate2::{Compression, Crc};
use serde::{Deserialize, Serialize};

use super::packing::Packed;
use super::shot::ShotRecord;
use super::verdict::VerdictKind;
use crate::reading::{FileError, check_json_bulk};
use crate::time::ServerTime;

const FORMAT: &str = "hitreg-record";
const VERSION: u32 = 2;
const MAX_LINE_MIB: usize = 64;
/// A file may unpack to one line of the greatest size, and this many times its own. Real ones stay under 10.
const MAX_GROWTH: usize = 100;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const HEADER_START: &[u8] = br#"{"format":"hitreg-record""#;
/// More than any header has.
const HEADER_BYTES: usize = 100;
/// Bytes that are inflated between two checks of the size. Each can become about a thousand.
const INFLATED_AT_ONCE: usize = 1024;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// A shot in version 2. Enough of it stays readable to find a shot with text tools.
#[derive(Serialize, Deserialize)]
struct Line {
    weapon: String,
    shooter: Option<String>,
    arrived: ServerTime,
    verdict: VerdictKind,
    /// The next part of a deflate stream that runs through the file, in base64. It holds the JSON of a `Packed`.
    rest: String,
    /// The CRC-32 of that JSON.
    check: u32,
}

/// Streams shots to a file. Each is written whole and at once, so a server that is killed loses at most one.
#[derive(Debug)]
pub struct RecordWriter<W> {
    output: W,
    stream: DeflateEncoder<Vec<u8>>,
    /// The next shot could not be read without the one that failed, so it starts afresh with a header.
    has_failed: bool,
}

impl<W: Write> RecordWriter<W> {
    /// Writes the header. `output` may be the end of a file that has shots already.
    pub fn new(output: W) -> io::Result<Self> {
        let mut writer = Self { output, stream: new_stream(), has_failed: false };
        writer.start()?;
        Ok(writer)
    }

    /// Appends a shot. Its number is the count of those before it.
    pub fn write(&mut self, shot: &ShotRecord) -> io::Result<()> {
        if std::mem::replace(&mut self.has_failed, true) {
            self.stream = new_stream();
            self.start()?;
        }
        let mut packed = Packed::new(shot.clone());
        let weapon = std::mem::take(&mut packed.shot.weapon);
        let shooter = packed.shot.shooter.take();
        let json = serde_json::to_vec(&packed)?;
        self.stream.write_all(&json)?;
        self.stream.flush()?;
        let rest = BASE64_STANDARD.encode(std::mem::take(self.stream.get_mut()));
        self.line(&Line {
            weapon,
            shooter,
            arrived: shot.arrived,
            verdict: shot.verdict.kind,
            rest,
            check: crc(&json),
        })?;
        self.has_failed = false;
        Ok(())
    }

    fn start(&mut self) -> io::Result<()> {
        self.line(&Header { format: FORMAT.to_owned(), version: VERSION })
    }

    fn line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.output.write_all(&line).and_then(|()| self.output.flush())
    }
}

fn new_stream() -> DeflateEncoder<Vec<u8>> {
    DeflateEncoder::new(Vec::new(), Compression::default())
}

fn crc(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// The shots of a record file, read one at a time. It ends at the last whole shot, or with the first error.
#[derive(Debug)]
pub struct RecordReader {
    input: Option<BufReader<File>>,
    path: PathBuf,
    lines: u64,
    is_cut_short: bool,
    /// `None` in version 1, whose lines are the plain JSON of each shot.
    stream: Option<DeflateDecoder<Vec<u8>>>,
    /// How many more bytes it may unpack to, for those that have been read.
    allowance: usize,
}

/// A shot that is not parsed yet.
enum Entry {
    Plain(Vec<u8>),
    Packed(Line, Vec<u8>),
}

impl RecordReader {
    /// Checks the header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let error = |cause: &dyn fmt::Display| FileError::new(cause).in_file(path);
        let input = Some(BufReader::new(File::open(path).map_err(|cause| error(&cause))?));
        let allowance = MAX_LINE_MIB << 20;
        let mut reader = Self { input, path: path.to_owned(), lines: 0, is_cut_short: false, stream: None, allowance };
        let line = reader.line()?.unwrap_or_default();
        match header(&line) {
            Ok(header) if header.format == FORMAT => reader.start(&header).map_err(|cause| error(&cause))?,
            Err(cause) if cause.is_eof() && !line.ends_with(b"\n") => {
                return Err(error(&"the file ends within its first line, before any shot"));
            }
            _ => return Err(error(&"it is not a record: those come from --record, and a scene is for `hitreg check`")),
        }
        Ok(reader)
    }

    /// Whether it, or a record that is joined into it, has ended in the middle of a shot, as when its server was killed.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    fn start(&mut self, header: &Header) -> Result<(), String> {
        if header.version > VERSION {
            return Err(format!("the record has version {}, but this hitreg reads up to {VERSION}", header.version));
        }
        self.stream = (header.version > 1).then(|| DeflateDecoder::new(Vec::new()));
        Ok(())
    }

    fn line(&mut self) -> Result<Option<Vec<u8>>, FileError> {
        let (Some(input), mut line) = (&mut self.input, Vec::new()) else { return Ok(None) };
        self.lines += 1;
        match input.take((MAX_LINE_MIB << 20) as u64).read_until(b'\n', &mut line) {
            Ok(0) => Ok(None),
            Ok(_) => check_size(&line).map(|()| Some(line)).map_err(|cause| self.fail(cause)),
            Err(cause) => Err(self.fail(cause)),
        }
    }

    fn fail(&mut self, cause: impl fmt::Display) -> FileError {
        self.input = None;
        FileError::at(format_args!("line {}", self.lines), cause).in_file(&self.path)
    }

    /// Passes blank lines, and the headers of records that were joined to this one.
    fn entry(&mut self) -> Result<Option<Entry>, FileError> {
        while let Some(text) = self.line()? {
            if text.trim_ascii().is_empty() {
                continue;
            }
            if let Some((before, header)) = header_at_end(&text) {
                self.is_cut_short |= !before.is_empty() && before != BYTE_ORDER_MARK;
                self.start(&header).map_err(|cause| self.fail(cause))?;
                continue;
            }
            let Some(stream) = &mut self.stream else { return Ok(Some(Entry::Plain(text))) };
            let line: Line = match serde_json::from_slice(&text) {
                Ok(line) => line,
                Err(cause) => return self.not_a_shot(&text, &cause),
            };
            let json = inflate(stream, &line).map_err(|cause| self.fail(cause))?;
            let allowance = self.allowance.saturating_add(MAX_GROWTH * text.len()).checked_sub(json.len());
            self.allowance =
                allowance.ok_or_else(|| self.fail(format_args!("it unpacks to over {MAX_GROWTH} times its size")))?;
            return Ok(Some(Entry::Packed(line, json)));
        }
        Ok(None)
    }

    fn not_a_shot<T>(&mut self, text: &[u8], cause: &serde_json::Error) -> Result<Option<T>, FileError> {
        if text.ends_with(b"\n") {
            return Err(self.fail(format_args!("not a shot: {cause}")));
        }
        self.is_cut_short = true;
        Ok(None)
    }

    fn shot(&mut self) -> Result<Option<ShotRecord>, FileError> {
        let shot = match self.entry()? {
            None => return Ok(None),
            Some(Entry::Plain(text)) => match serde_json::from_slice(&text) {
                Ok(shot) => shot,
                Err(cause) => return self.not_a_shot(&text, &cause),
            },
            Some(Entry::Packed(line, json)) => unpack(line, &json).map_err(|cause| self.fail(cause))?,
        };
        shot.check().map_err(|cause| self.fail(cause))?;
        Ok(Some(shot))
    }
}

fn header(line: &[u8]) -> serde_json::Result<Header> {
    serde_json::from_slice(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line))
}

/// Also returns what is before it: the start of a shot, if the record that it was added to was cut short.
fn header_at_end(line: &[u8]) -> Option<(&[u8], Header)> {
    let last = line.len().saturating_sub(HEADER_BYTES)..line.len();
    let (before, rest) = line.split_at(last.rev().find(|&start| line[start..].starts_with(HEADER_START))?);
    Some((before, header(rest).ok()?))
}

fn check_size(json: &[u8]) -> Result<(), FileError> {
    if json.len() >= MAX_LINE_MIB << 20 {
        return Err(FileError::new(format_args!("it is over the limit of {MAX_LINE_MIB} MiB")));
    }
    check_json_bulk(json)
}

fn inflate(stream: &mut DeflateDecoder<Vec<u8>>, line: &Line) -> Result<Vec<u8>, FileError> {
    let damaged = || FileError::new("its shot is damaged, or a line before it is missing; each builds on the last");
    for part in BASE64_STANDARD.decode(&line.rest).map_err(|_| damaged())?.chunks(INFLATED_AT_ONCE) {
        if stream.get_ref().len() < MAX_LINE_MIB << 20 {
            stream.write_all(part).and_then(|()| stream.flush()).map_err(|_| damaged())?;
        }
    }
    let json = std::mem::take(stream.get_mut());
    check_size(&json)?;
    if crc(&json) == line.check { Ok(json) } else { Err(damaged()) }
}

fn unpack(line: Line, json: &[u8]) -> Result<ShotRecord, String> {
    let packed: Packed = serde_json::from_slice(json).map_err(|cause| format!("not a shot: {cause}"))?;
    let shot = packed.unpack().ok_or("not a shot: its boxes do not fit its frames")?;
    Ok(ShotRecord { weapon: line.weapon, shooter: line.shooter, ..shot })
}

impl Iterator for RecordReader {
    type Item = Result<ShotRecord, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.shot().transpose()
    }

    /// The shots that it passes are not parsed.
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        for _ in 0..skipped {
            if let Err(error) = self.entry().transpose()? {
                return Some(Err(error));
            }
        }
        self.next()
    }
}
