//! Real sockets: QUIC datagrams on quinn's protocol core, with no runtime and no threads.
//!
//! A server makes its own certificate, and clients pin its [`Fingerprint`]. Between ticks, call
//! [`Endpoint::wait_until`]. A loop that does its own waiting calls [`Endpoint::receive`] before each tick and
//! [`Endpoint::flush`] after it.
//!
//! ```
//! use std::time::{Duration, Instant};
//! use hitreg_net::Connection;
//! use hitreg_net::quic::Endpoint;
//!
//! let mut server = Endpoint::listen("127.0.0.1:0".parse()?, "a long secret", 16, Instant::now())?;
//! let (mut client, transport) =
//!     Endpoint::connect(server.address()?, server.fingerprint(), "a long secret", Instant::now())?;
//! let to_server = Connection::new(transport);
//!
//! let to_client = loop {
//!     client.poll(Instant::now());
//!     server.wait_until(Instant::now() + Duration::from_millis(1));
//!     if let Some(failure) = client.failure() {
//!         return Err(failure.clone().into());
//!     }
//!     if let Some(transport) = server.poll_joined() {
//!         break Connection::new(transport);
//!     }
//! };
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Calls that were flushed before `Connection::close` are sent, as in the simulator. QUIC waits a round trip before it
//! closes, so go on polling the endpoint for that long.

mod certificate;
mod config;
mod congestion;
mod endpoint;
mod failure;
mod identity;
mod peer;
mod socket;
mod throttle;
mod transport;
mod udp;

pub use certificate::Certificate;
pub use endpoint::Endpoint;
pub use failure::{QuicError, TurnedAway};
pub use identity::{Fingerprint, FingerprintError};
pub use transport::QuicTransport;
pub use udp::UdpTraffic;
