//! Real sockets: QUIC datagrams on quinn's protocol core, with no runtime and no threads.
//!
//! A server makes its own certificate, and clients pin its [`Fingerprint`]. Call [`Endpoint::poll`] before and after
//! each tick, and every millisecond or so between ticks.

mod config;
mod congestion;
mod endpoint;
mod identity;
mod peer;
mod socket;

pub use endpoint::Endpoint;
pub use identity::{Fingerprint, FingerprintError};
pub use peer::{QuicError, QuicTransport};
