//! The end of a QUIC connection that a game holds.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;

use crate::transport::Transport;

/// Datagrams that may wait each way between a transport and its endpoint. More are lost.
const QUEUE: usize = 256;

/// One end of a QUIC connection. Its [`Endpoint`](super::Endpoint) does the work. Dropping it closes the connection,
/// once what it was given has been sent.
#[derive(Debug)]
pub struct QuicTransport {
    pub(super) mailbox: Arc<Mailbox>,
    pub(super) peer_address: SocketAddr,
}

/// What a transport shares with its endpoint. It is one small block, since each tick finds it out of the cache.
#[derive(Debug, Default)]
pub(super) struct Mailbox {
    queues: Mutex<Queues>,
    pub(super) why_closed: OnceLock<String>,
}

#[derive(Debug, Default)]
pub(super) struct Queues {
    pub(super) outgoing: Vec<Bytes>,
    incoming: VecDeque<Bytes>,
    pub(super) is_dropped: bool,
}

impl Mailbox {
    pub(super) fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn deliver(&self, datagram: Bytes) {
        let incoming = &mut self.queues().incoming;
        if incoming.len() < QUEUE {
            incoming.push_back(datagram);
        }
    }
}

impl Drop for QuicTransport {
    fn drop(&mut self) {
        self.mailbox.queues().is_dropped = true;
    }
}

impl Transport for QuicTransport {
    fn send(&mut self, datagram: &[u8]) {
        let outgoing = &mut self.mailbox.queues().outgoing;
        if outgoing.len() < QUEUE {
            outgoing.push(Bytes::copy_from_slice(datagram));
        }
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.mailbox.queues().incoming.pop_front().map(Vec::from)
    }

    fn is_closed(&self) -> bool {
        self.why_closed().is_some() && self.mailbox.queues().incoming.is_empty()
    }

    fn why_closed(&self) -> Option<&str> {
        self.mailbox.why_closed.get().map(String::as_str)
    }

    fn peer_address(&self) -> Option<SocketAddr> {
        Some(self.peer_address)
    }
}
