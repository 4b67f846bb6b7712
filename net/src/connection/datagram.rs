//! What one datagram holds: a version, a header, the reliable calls, and then the unreliable ones up to its end.

use serde::{Deserialize, Serialize};

use super::call::{MAX_CALL_BYTES, SET_BYTES};
use super::queue::{Calls, HEAD_BYTES};
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::wire::{self, DecodeError};

/// The first byte of every datagram.
const VERSION: u8 = 3;
/// More than the version, the widest header and a pong can take.
const HEADER_BYTES: usize = 48;
/// So that a datagram of tiny calls costs little more than an honest one.
pub(super) const MAX_CALLS: usize = 64;
const _: () = assert!(HEADER_BYTES + HEAD_BYTES + SET_BYTES + MAX_CALL_BYTES <= MAX_DATAGRAM_BYTES);

const ASKS_FOR_PONG: u8 = 1;
const HAS_PONG: u8 = 2;

pub(super) struct Datagram<'a> {
    pub(super) serial: u64,
    /// How many reliable calls the sender has received without a gap.
    pub(super) acknowledged: Sequence,
    /// Asks for a [`Pong`].
    pub(super) ping: bool,
    pub(super) pong: Option<Pong>,
    /// The sequence number of the first reliable call. The rest follow on.
    pub(super) first: Sequence,
    pub(super) reliable: Calls<'a>,
    pub(super) unreliable: Calls<'a>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    serial: u64,
    acknowledged: Sequence,
    first: Sequence,
    flags: u8,
    reliable_bytes: u16,
}

/// The low 16 bits of a count of reliable calls.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sequence([u8; 2]);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Pong {
    /// The serial of the datagram that asked.
    pub(super) serial: u64,
    pub(super) received_micros: u64,
    pub(super) held_micros: u64,
}

impl Sequence {
    pub(super) fn of(count: u64) -> Self {
        Self((count as u16).to_le_bytes())
    }

    /// How far it is ahead of a `count` that is known to be within 32,767 of it.
    pub(super) fn ahead_of(self, count: u64) -> isize {
        (u16::from_le_bytes(self.0).wrapping_sub(count as u16) as i16).into()
    }
}

/// The space left for calls in a datagram that is being filled.
pub(super) struct Room {
    bytes: usize,
    calls: usize,
}

impl Room {
    pub(super) const WHOLE: Self = Self { bytes: MAX_DATAGRAM_BYTES - HEADER_BYTES, calls: MAX_CALLS };

    /// Takes as many of the first of `waiting` as fit, and says how many that is.
    pub(super) fn take<'a>(&mut self, waiting: &mut Calls<'a>) -> (Calls<'a>, usize) {
        let all = waiting.0;
        let mut rest = *waiting;
        let mut count = 0;
        while count < self.calls && rest.next().is_some() && all.len() - rest.0.len() <= self.bytes {
            *waiting = rest;
            count += 1;
        }
        let taken = &all[..all.len() - waiting.0.len()];
        self.bytes -= taken.len();
        self.calls -= count;
        (Calls(taken), count)
    }
}

impl<'a> Datagram<'a> {
    pub(super) fn encode<'b>(&self, buffer: &'b mut [u8; MAX_DATAGRAM_BYTES]) -> &'b [u8] {
        let header = Header {
            serial: self.serial,
            acknowledged: self.acknowledged,
            first: self.first,
            flags: (u8::from(self.ping) * ASKS_FOR_PONG) | (u8::from(self.pong.is_some()) * HAS_PONG),
            reliable_bytes: self.reliable.0.len() as u16,
        };
        let mut length = wire::encode_into(&(VERSION, header), buffer);
        if let Some(pong) = &self.pong {
            length += wire::encode_into(pong, &mut buffer[length..]);
        }
        for Calls(bytes) in [self.reliable, self.unreliable] {
            buffer[length..][..bytes.len()].copy_from_slice(bytes);
            length += bytes.len();
        }
        &buffer[..length]
    }

    pub(super) fn decode(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let malformed = |cause: &str| DecodeError::Malformed { what: "datagram", cause: cause.to_owned() };
        let mut rest = match bytes {
            _ if bytes.len() > MAX_DATAGRAM_BYTES => return Err(DecodeError::TooLarge(bytes.len())),
            [VERSION, body @ ..] => body,
            [version, ..] => return Err(DecodeError::Version(*version)),
            [] => return Err(malformed("it is empty")),
        };
        let Header { serial, acknowledged, first, flags, reliable_bytes } = wire::take("datagram", &mut rest)?;
        let pong = (flags & HAS_PONG != 0).then(|| wire::take("datagram", &mut rest)).transpose()?;
        let parts = rest.split_at_checked(reliable_bytes.into()).ok_or_else(|| malformed("it is cut short"))?;
        let [reliable, unreliable] = <[&[u8]; 2]>::from(parts).map(Calls);

        let mut count = 0;
        for mut calls in [reliable, unreliable] {
            count += calls.by_ref().count();
            if !calls.0.is_empty() {
                return Err(malformed("it holds a call that is empty or cut short"));
            }
        }
        if count > MAX_CALLS {
            return Err(malformed("it holds over 64 calls"));
        }
        Ok(Self { serial, acknowledged, ping: flags & ASKS_FOR_PONG != 0, pong, first, reliable, unreliable })
    }
}
