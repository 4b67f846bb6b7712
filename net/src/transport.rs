//! What carries datagrams between two ends.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

/// The largest datagram that a [`Connection`](crate::Connection) sends or accepts.
pub const MAX_DATAGRAM_BYTES: usize = 1100;
/// The datagrams to read from one transport at a time, so that a flood cannot hold up a tick.
pub const MAX_DATAGRAMS_READ: usize = 256;

/// One end of a channel of datagrams to one peer. It may lose, repeat and reorder them, but not alter them.
pub trait Transport: Send {
    /// Sends a datagram of at most [`MAX_DATAGRAM_BYTES`], or drops it. Never blocks.
    fn send(&mut self, datagram: &[u8]);

    /// The next datagram that has arrived. Never blocks.
    fn receive(&mut self) -> Option<Vec<u8>>;

    /// Whether the peer is known to be gone, and all that it sent has been received. A transport that cannot tell leaves this false.
    fn is_closed(&self) -> bool {
        false
    }

    /// Why it has closed, in words for a log, if it knows.
    fn why_closed(&self) -> Option<&str> {
        None
    }

    /// Where the peer joined from, if it is on a real network.
    fn peer_address(&self) -> Option<SocketAddr> {
        None
    }
}

/// Returns what one host can be told from another by: an IPv4 address, or the first 64 bits of an IPv6 one, since its
/// owner chooses the rest.
pub fn host_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// What is left of a transport that has been dropped.
pub(crate) struct Closed;

impl Transport for Closed {
    fn send(&mut self, _: &[u8]) {}

    fn receive(&mut self) -> Option<Vec<u8>> {
        None
    }

    fn is_closed(&self) -> bool {
        true
    }
}
