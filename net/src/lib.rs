//! Typed RPCs over any datagram transport, with clock sync and a seeded network simulator.
//!
//! Declare calls once with [`rpc!`], put a [`Connection`] on each end of a [`Transport`], and each tick
//! receive, dispatch, call and flush. Nothing here reads a clock: time is an argument.
//!
//! The transport is a simulated [`Link`], one of your own, or with the feature `quic` a real socket.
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
