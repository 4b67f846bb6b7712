//! Typed RPCs over any datagram transport, with clock sync and a seeded network simulator.
//!
//! Declare calls once with [`rpc!`], put a [`Connection`] on each end of a [`Transport`], and each tick
//! receive, dispatch, call and flush. Nothing here reads a clock: time is an argument.
//!
//! The transport is a simulated [`Link`], one of your own, or with the feature `quic` a real socket.
//!
//! # The wire
//!
//! A datagram has at most 1,100 bytes and 64 calls. It starts with a version byte (3) and a header in bincode 2's
//! standard encoding. The reliable calls follow, and the unreliable ones fill the rest.
//!
//! | Header field | Meaning |
//! |---|---|
//! | serial | It counts datagrams, so that copies are dropped. |
//! | acknowledged | The low 16 bits of the count of reliable calls that were received without a gap |
//! | first | The low 16 bits of the number of this datagram's first reliable call |
//! | flags | Whether it asks for a pong, as it does ten times a second for clock sync, and whether it carries one |
//! | reliable bytes | The length of the reliable calls |
//! | pong | If it carries one: the serial that asked, when that arrived, and how long it was held |
//!
//! A call is its number and then its arguments, in at most 1,024 bytes. Unless it is one of the two ends' own, 255 and
//! two bytes for its set come before that. One or two bytes before each call give its length, and a very short call's
//! number shares that byte.
//!
//! Arguments carry no field names, so they cannot use serde's `untagged`, `tag`, `flatten` or `skip_serializing_if`. In
//! a debug build a stub decodes each argument once itself, and returns `SendError::Undecodable` if the peer could not.
#![forbid(unsafe_code)]

mod clock;
mod connection;
#[cfg(feature = "quic")]
pub mod quic;
mod rpc;
mod simulator;
mod transport;
mod wire;

pub use clock::ClockSync;
pub use connection::{
    Call, CallSet, Channel, Connection, Delivery, MAX_CALL_BYTES, MAX_PENDING_CALLS, Outbox, SendError, Traffic,
    from_bytes, to_bytes,
};
pub use simulator::{Conditions, Link, LinkControl, RoundTrips, SimulatedTransport, VirtualClock};
pub use transport::{MAX_DATAGRAM_BYTES, MAX_DATAGRAMS_READ, Transport, host_of};
pub use wire::{DecodeError, encoded_len};
