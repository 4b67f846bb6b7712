//! The two kinds of line in a record.

use flate2::Crc;
use serde::{Deserialize, Serialize};

use crate::record::verdict::VerdictKind;
use crate::time::ServerTime;

pub(super) const FORMAT: &str = "hitreg-record";
pub(super) const VERSION: u32 = 3;
/// The shots that share one deflate stream. Damage costs the rest of those, and at most one before them.
pub(super) const BLOCK: u64 = 60;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) format: String,
    pub(super) version: u32,
}

/// A packed shot. Enough of it stays readable to find a shot with text tools.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Line {
    /// The count of shots since the header. Version 2 has none, and one stream for them all.
    pub(super) shot: Option<u64>,
    pub(super) weapon: String,
    pub(super) shooter: Option<String>,
    pub(super) arrived: ServerTime,
    pub(super) verdict: VerdictKind,
    /// The next part of the stream, in base64.
    pub(super) rest: String,
    /// The steps of its boxes, in base64. Deflating them would take long and gain little.
    #[serde(default)]
    pub(super) boxes: String,
    pub(super) check: u32,
}

impl Line {
    pub(super) fn starts_block(&self) -> bool {
        self.shot.is_some_and(|number| number.is_multiple_of(BLOCK))
    }

    /// The CRC-32 of all that a shot is read from. It takes in the version, so that no later line passes for ours.
    pub(super) fn checksum(&self, unpacked: &[u8]) -> u32 {
        let mut crc = Crc::new();
        crc.update(unpacked);
        crc.update(self.boxes.as_bytes());
        if let Some(number) = self.shot {
            crc.update(&serde_json::to_vec(&(VERSION, number, &self.weapon, &self.shooter)).expect("plain data"));
        }
        crc.sum()
    }
}
