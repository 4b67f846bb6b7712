//! Reading a record of any version, and past any damage.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::write::DeflateDecoder;

use super::lines::{FORMAT, Header, Line, VERSION};
use super::packing::Packed;
use crate::reading::{FileError, check_json_bulk};
use crate::record::shot::ShotRecord;

const MAX_LINE_MIB: usize = 64;
/// A file may unpack to one line of the greatest size, and this many times its own. Real ones stay under 10.
const MAX_GROWTH: usize = 100;
/// The most missing lines that a whole file is believed about. Past that, they take up no numbers.
const MAX_MISSING: u64 = 1_000_000;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const HEADER_START: &[u8] = br#"{"format":"hitreg-record""#;
/// More than any header has.
const HEADER_BYTES: usize = 100;
/// Bytes that are inflated between two checks of the size. Each can become about a thousand.
const INFLATED_AT_ONCE: usize = 1024;

/// The shots of a record file, read one at a time.
///
/// Each shot that is lost to damage gives an error, so the others keep their numbers. Go on reading after it, unless the
/// reader [has failed](Self::has_failed).
#[derive(Debug)]
pub struct RecordReader {
    /// `None` once it has failed.
    input: Option<BufReader<File>>,
    path: PathBuf,
    /// Lines that were read ahead, and the count of those that have been taken.
    ahead: VecDeque<Vec<u8>>,
    lines: u64,
    is_cut_short: bool,
    stream: DeflateDecoder<Vec<u8>>,
    /// How many more bytes it may unpack to, for those that have been read.
    allowance: usize,
    missing_allowance: u64,
    /// The number that the next line should have.
    expected: u64,
    /// The lines that have been of no use since the last sound one.
    damaged: u64,
    /// What is ready to be given: that many lost shots from that line on, and then a sound one.
    lost: (u64, u64),
    sound: Option<Entry>,
}

#[derive(Debug)]
enum Entry {
    /// Version 1 has the plain JSON of each shot.
    Plain(Box<ShotRecord>),
    /// A line, and what its part of the stream has inflated to.
    Packed(Line, Vec<u8>),
}

impl RecordReader {
    /// Checks that the file is a record, by its header or else by its first shots.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let error = |cause: &dyn fmt::Display| FileError::new(cause).in_file(path);
        let mut reader = Self {
            input: Some(BufReader::new(File::open(path).map_err(|cause| error(&cause))?)),
            path: path.to_owned(),
            ahead: VecDeque::new(),
            lines: 0,
            is_cut_short: false,
            stream: DeflateDecoder::new(Vec::new()),
            allowance: MAX_LINE_MIB << 20,
            missing_allowance: MAX_MISSING,
            expected: 0,
            damaged: 0,
            lost: (0, 0),
            sound: None,
        };
        let [first, second] = [reader.line()?, reader.line()?].map(Option::unwrap_or_default);
        let has_our_shot = packed(&second).is_some_and(|line| {
            let json = inflate(&mut DeflateDecoder::new(Vec::new()), line.rest.as_bytes());
            line.shot.is_some() && json.is_some_and(|json| line.checksum(&json) == line.check)
        });
        let starts_with_shot = is_shot(&first);
        match serde_json::from_slice::<Header>(&first) {
            _ if has_our_shot || starts_with_shot => {}
            Ok(header) if header.format == FORMAT => check_version(&header).map_err(|cause| error(&cause))?,
            _ if is_shot(&second) || reader.has_shot_ahead()? => {}
            Err(cause) if cause.is_eof() && !first.ends_with(b"\n") => {
                return Err(error(&"the file ends within its first line, before any shot"));
            }
            _ => return Err(error(&"it is not a record: those come from --record, and a scene is for `hitreg check`")),
        }
        reader.ahead.push_front(second);
        if starts_with_shot {
            reader.ahead.push_front(first);
        }
        reader.lines = u64::from(!starts_with_shot);
        Ok(reader)
    }

    /// Whether it, or a record that is joined into it, has ended in the middle of a shot, as when its server was killed.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Whether the last error has ended the reading, and was not of one shot.
    pub fn has_failed(&self) -> bool {
        self.input.is_none()
    }

    /// A damaged header may have become two lines.
    fn has_shot_ahead(&mut self) -> Result<bool, FileError> {
        let third = self.line()?;
        self.ahead.extend(third);
        Ok(self.ahead.iter().any(|line| is_shot(line)))
    }

    fn line(&mut self) -> Result<Option<Vec<u8>>, FileError> {
        self.lines += 1;
        if let Some(line) = self.ahead.pop_front() {
            return Ok(Some(line));
        }
        let Some(input) = &mut self.input else { return Ok(None) };
        let mut line = Vec::new();
        let read = input.take((MAX_LINE_MIB << 20) as u64).read_until(b'\n', &mut line);
        if read.map_err(|cause| self.fail(cause))? == 0 {
            return Ok(None);
        }
        check_size(&line).map_err(|cause| self.fail(cause))?;
        if line.starts_with(BYTE_ORDER_MARK) {
            line.drain(..BYTE_ORDER_MARK.len());
        }
        Ok(Some(line))
    }

    fn error(&self, line: u64, cause: impl fmt::Display) -> FileError {
        FileError::at(format_args!("line {line}"), cause).in_file(&self.path)
    }

    fn fail(&mut self, cause: impl fmt::Display) -> FileError {
        self.input = None;
        self.ahead.clear();
        self.error(self.lines, cause)
    }

    fn entry(&mut self) -> Result<Option<Entry>, FileError> {
        while self.lost.0 == 0 && self.sound.is_none() {
            match self.line()? {
                Some(text) => self.take_in(&text)?,
                None if self.damaged == 0 => return Ok(None),
                None => self.count_lost(self.damaged),
            }
        }
        let (count, line) = self.lost;
        if count == 0 {
            return Ok(self.sound.take());
        }
        self.lost.0 -= 1;
        Err(self.error(line, "its shot is damaged, or a line before it is missing"))
    }

    fn count_lost(&mut self, count: u64) {
        self.lost = (count, self.lines - std::mem::take(&mut self.damaged));
    }

    fn take_in(&mut self, text: &[u8]) -> Result<(), FileError> {
        if text.trim_ascii().is_empty() {
            return Ok(());
        }
        if let Some((before, header)) = header_at_end(text) {
            self.is_cut_short |= !before.is_empty();
            self.stream = DeflateDecoder::new(Vec::new());
            self.expected = 0;
            self.count_lost(self.damaged);
            return check_version(&header).map_err(|cause| self.fail(cause));
        }
        if let Some(line) = packed(text) {
            return self.take_packed(line);
        }
        match serde_json::from_slice(text) {
            Ok(shot) => {
                self.count_lost(self.damaged);
                self.sound = Some(Entry::Plain(shot));
            }
            Err(_) if !text.ends_with(b"\n") => self.is_cut_short = true,
            Err(_) => {
                // Its part of the stream may be whole, and later lines build on that.
                let mut parts = text.split(|&byte| byte == b'"').skip_while(|part| *part != b"rest");
                self.inflate(parts.nth(2).unwrap_or_default())?;
                self.damaged += 1;
            }
        }
        Ok(())
    }

    fn take_packed(&mut self, line: Line) -> Result<(), FileError> {
        if line.starts_block() {
            self.stream = DeflateDecoder::new(Vec::new());
        }
        let Some(json) = self.inflate(line.rest.as_bytes())?.filter(|json| line.checksum(json) == line.check) else {
            self.damaged += 1;
            return Ok(());
        };
        check_size(&json).map_err(|cause| self.fail(cause))?;
        let skipped = line.shot.and_then(|number| number.checked_sub(self.expected));
        let skipped = skipped.filter(|&skipped| skipped <= self.missing_allowance);
        self.missing_allowance -= skipped.unwrap_or(0);
        self.count_lost(skipped.unwrap_or(self.damaged));
        self.expected = line.shot.map_or(0, |number| number.saturating_add(1));
        self.sound = Some(Entry::Packed(line, json));
        Ok(())
    }

    fn inflate(&mut self, base64: &[u8]) -> Result<Option<Vec<u8>>, FileError> {
        let json = inflate(&mut self.stream, base64);
        let size = json.as_ref().map_or(0, Vec::len);
        let allowance = self.allowance.saturating_add(MAX_GROWTH * base64.len()).checked_sub(size);
        self.allowance =
            allowance.ok_or_else(|| self.fail(format_args!("it unpacks to over {MAX_GROWTH} times its size")))?;
        Ok(json)
    }

    fn shot(&mut self) -> Result<Option<ShotRecord>, FileError> {
        let Some(entry) = self.entry()? else { return Ok(None) };
        entry.unpack().map(Some).map_err(|cause| self.error(self.lines, cause))
    }
}

impl Entry {
    fn unpack(self) -> Result<ShotRecord, String> {
        let shot = match self {
            Self::Plain(shot) => *shot,
            Self::Packed(Line { weapon, shooter, boxes, .. }, json) => {
                let packed: Packed = serde_json::from_slice(&json).map_err(|cause| format!("not a shot: {cause}"))?;
                let shot = BASE64_STANDARD.decode(boxes).ok().and_then(|boxes| packed.unpack(&boxes));
                ShotRecord { weapon, shooter, ..shot.ok_or("not a shot: its boxes do not fit its frames")? }
            }
        };
        shot.check().map(|()| shot)
    }
}

fn packed(text: &[u8]) -> Option<Line> {
    serde_json::from_slice(text).ok()
}

/// A line of `explain --json` or `check --json` has no request.
fn is_shot(text: &[u8]) -> bool {
    packed(text).is_some() || serde_json::from_slice(text).is_ok_and(|shot: ShotRecord| shot.request.is_some())
}

/// Also returns what is before it: the start of a shot, if the record that it was added to was cut short.
fn header_at_end(line: &[u8]) -> Option<(&[u8], Header)> {
    let last = line.len().saturating_sub(HEADER_BYTES)..line.len();
    let (before, rest) = line.split_at(last.rev().find(|&start| line[start..].starts_with(HEADER_START))?);
    Some((before, serde_json::from_slice(rest).ok()?))
}

fn check_version(header: &Header) -> Result<(), String> {
    if header.version > VERSION {
        return Err(format!("the record has version {}, but this hitreg reads up to {VERSION}", header.version));
    }
    Ok(())
}

fn check_size(json: &[u8]) -> Result<(), FileError> {
    if json.len() >= MAX_LINE_MIB << 20 {
        return Err(FileError::new(format_args!("it is over the limit of {MAX_LINE_MIB} MiB")));
    }
    check_json_bulk(json)
}

/// Returns what could be inflated before any damage, or `None` if `base64` is not that.
fn inflate(stream: &mut DeflateDecoder<Vec<u8>>, base64: &[u8]) -> Option<Vec<u8>> {
    for part in BASE64_STANDARD.decode(base64).ok()?.chunks(INFLATED_AT_ONCE) {
        if stream.get_ref().len() >= MAX_LINE_MIB << 20 || stream.write_all(part).and_then(|()| stream.flush()).is_err()
        {
            break;
        }
    }
    Some(std::mem::take(stream.get_mut()))
}

impl Iterator for RecordReader {
    type Item = Result<ShotRecord, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.shot().transpose()
    }

    /// The shots that it passes are not unpacked.
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        for _ in 0..skipped {
            if let (Err(error), true) = (self.entry().transpose()?, self.has_failed()) {
                return Some(Err(error));
            }
        }
        self.next()
    }
}
