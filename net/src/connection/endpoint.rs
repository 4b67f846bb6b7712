//! One end of a connection.

use std::fmt;
use std::net::SocketAddr;
use std::ops::Deref;
use std::time::Duration;

use super::call::{Call, SendError};
use super::channel::Channel;
use super::outbox::Outbox;
use crate::transport::{Closed, MAX_DATAGRAMS_READ, Transport};
use crate::wire::DecodeError;

/// One end of a connection: a [`Channel`], to which it derefs, over a transport.
///
/// Each tick, call [`receive`](Self::receive), run what [`poll_call`](Self::poll_call) gives, make your own
/// calls through a stub, and [`flush`](Self::flush). `now` is any steady clock of yours.
pub struct Connection {
    transport: Box<dyn Transport>,
    channel: Channel,
}

impl fmt::Debug for Connection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Connection").field("is_closed", &self.is_closed()).finish_non_exhaustive()
    }
}

impl Deref for Connection {
    type Target = Channel;

    fn deref(&self) -> &Channel {
        &self.channel
    }
}

impl Connection {
    /// A connection over `transport`. Both ends are alike.
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self { transport: Box::new(transport), channel: Channel::default() }
    }

    /// Reads the datagrams that have arrived, and returns why any were dropped.
    pub fn receive(&mut self, now: Duration) -> Vec<DecodeError> {
        let datagrams = std::iter::from_fn(|| self.transport.receive()).take(MAX_DATAGRAMS_READ);
        datagrams.filter_map(|bytes| self.channel.handle_datagram(&bytes, now).err()).collect()
    }

    /// As [`Channel::poll_call`].
    pub fn poll_call(&mut self) -> Option<Call> {
        self.channel.poll_call()
    }

    /// Sends what [`Channel::flush`] gives.
    pub fn flush(&mut self, now: Duration) {
        self.channel.flush(now, |datagram| self.transport.send(datagram));
    }

    /// Whether the transport has closed, or a reliable call has [overflowed](SendError::Overflow).
    pub fn is_closed(&self) -> bool {
        self.has_overflowed() || self.transport.is_closed()
    }

    /// Why it [is closed](Self::is_closed), in words for a log.
    pub fn why_closed(&self) -> Option<&str> {
        if self.has_overflowed() {
            return Some("too many calls went unacknowledged");
        }
        self.transport.is_closed().then(|| self.transport.why_closed().unwrap_or("the connection was closed"))
    }

    /// Where the peer joined from, if it is on a real network.
    pub fn peer_address(&self) -> Option<SocketAddr> {
        self.transport.peer_address()
    }

    /// Drops the transport, which tells the peer if it can. Calls that are not yet flushed are lost.
    ///
    /// Those that were flushed are sent, but not repeated. To be sure of a last reliable call on a lossy link, go on
    /// flushing until [`unacknowledged_calls`](Channel::unacknowledged_calls) is 0.
    pub fn close(&mut self) {
        self.transport = Box::new(Closed);
    }
}

impl Outbox for Connection {
    fn send(&mut self, call: Call) -> Result<(), SendError> {
        self.channel.send(call)
    }
}
