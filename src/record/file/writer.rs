//! Writing a record.

use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use serde::Serialize;

use super::lines::{FORMAT, Header, Line, VERSION};
use super::packing::Packed;
use crate::record::shot::ShotRecord;

const USUAL_BYTES: usize = 8192;

/// Streams shots to a file. Each is written whole and at once, so a server that is killed loses at most one.
#[derive(Debug)]
pub struct RecordWriter<W> {
    output: W,
    stream: DeflateEncoder<Vec<u8>>,
    /// The shots since the header. After a failure it is `None`, and the next shot starts afresh with a header.
    written: Option<u64>,
}

impl<W: Write> RecordWriter<W> {
    /// Writes the header. `output` may be the end of a file that has shots already.
    pub fn new(output: W) -> io::Result<Self> {
        let stream = DeflateEncoder::new(Vec::new(), Compression::fast());
        let mut writer = Self { output, stream, written: Some(0) };
        writer.start()?;
        Ok(writer)
    }

    /// Appends a shot. Its number is the count of those before it.
    ///
    /// Hitboxes that it did not come near are rounded by up to 1 mm and 0.4 degrees.
    pub fn write(&mut self, shot: &ShotRecord) -> io::Result<()> {
        let number = match self.written.take() {
            Some(number) => number,
            None => self.start().map(|()| 0)?,
        };
        let (mut packed, boxes) = Packed::new(shot.clone());
        let mut line = Line {
            shot: Some(number),
            weapon: std::mem::take(&mut packed.shot.weapon),
            shooter: packed.shot.shooter.take(),
            arrived: shot.arrived,
            verdict: shot.verdict.kind,
            rest: String::new(),
            boxes: BASE64_STANDARD.encode(boxes),
            check: 0,
        };
        if line.starts_block() {
            self.stream.reset(Vec::new())?;
        }
        let json = to_json(&packed)?;
        self.stream.write_all(&json)?;
        self.stream.flush()?;
        line.rest = BASE64_STANDARD.encode(std::mem::take(self.stream.get_mut()));
        line.check = line.checksum(&json);
        self.write_line(&line)?;
        self.written = Some(number + 1);
        Ok(())
    }

    fn start(&mut self) -> io::Result<()> {
        self.write_line(&Header { format: FORMAT.to_owned(), version: VERSION })
    }

    fn write_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = to_json(value)?;
        line.push(b'\n');
        self.output.write_all(&line)?;
        self.output.flush()
    }
}

fn to_json(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut json = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut json, value)?;
    Ok(json)
}
