//! What one datagram holds.

use serde::{Deserialize, Serialize, Serializer};

use super::call::{MAX_CALL_BYTES, SET_BYTES};
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::wire::{self, DecodeError};

/// The first byte of every datagram.
const VERSION: u8 = 2;
/// More than the version, the widest header and both lists' lengths can take.
const HEADER_BYTES: usize = 70;
/// What a call's length can take.
const LENGTH_BYTES: usize = 3;
/// So that a datagram of tiny calls costs little more than an honest one.
const MAX_CALLS: usize = 64;
const _: () = assert!(HEADER_BYTES + LENGTH_BYTES + SET_BYTES + MAX_CALL_BYTES <= MAX_DATAGRAM_BYTES);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Datagram<'a> {
    pub(super) serial: u64,
    /// How many reliable calls the sender has received without a gap.
    pub(super) acknowledged: u64,
    /// Asks for a [`Pong`].
    pub(super) ping: bool,
    pub(super) pong: Option<Pong>,
    /// The sequence number of `reliable[0]`. The rest follow on.
    pub(super) first: u64,
    #[serde(borrow)]
    pub(super) reliable: Vec<Bytes<'a>>,
    #[serde(borrow)]
    pub(super) unreliable: Vec<Bytes<'a>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Pong {
    /// Of the datagram that asked.
    pub(super) serial: u64,
    pub(super) received_micros: u64,
    pub(super) held_micros: u64,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Bytes<'a>(pub(super) &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// The space left for calls in a datagram that is being filled.
pub(super) struct Room {
    bytes: usize,
    calls: usize,
}

impl Room {
    pub(super) const WHOLE: Self = Self { bytes: MAX_DATAGRAM_BYTES - HEADER_BYTES, calls: MAX_CALLS };

    pub(super) fn take(&mut self, call: &[u8]) -> bool {
        let left = self.bytes.checked_sub(call.len() + LENGTH_BYTES).zip(self.calls.checked_sub(1));
        left.map(|(bytes, calls)| *self = Self { bytes, calls }).is_some()
    }
}

impl<'a> Datagram<'a> {
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(MAX_DATAGRAM_BYTES);
        bytes.push(VERSION);
        wire::encode(self, &mut bytes).expect("numbers and byte strings always encode");
        bytes
    }

    pub(super) fn decode(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let malformed = |cause: &str| DecodeError::Malformed { what: "datagram", cause: cause.to_owned() };
        let datagram: Self = match bytes {
            _ if bytes.len() > MAX_DATAGRAM_BYTES => return Err(DecodeError::TooLarge(bytes.len())),
            [VERSION, body @ ..] => wire::decode("datagram", body)?,
            [version, ..] => return Err(DecodeError::Version(*version)),
            [] => return Err(malformed("it is empty")),
        };
        if datagram.reliable.iter().chain(&datagram.unreliable).any(|call| call.0.is_empty()) {
            return Err(malformed("it holds an empty call"));
        }
        if datagram.reliable.len() + datagram.unreliable.len() > MAX_CALLS {
            return Err(malformed("it holds over 64 calls"));
        }
        Ok(datagram)
    }
}
