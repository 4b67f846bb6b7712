//! The end of a QUIC connection that a game holds.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use crossbeam_channel::{Receiver, Sender};

use crate::transport::Transport;

/// One end of a QUIC connection. Its [`Endpoint`](super::Endpoint) does the work. Dropping it closes the connection,
/// once what it was given has been sent.
#[derive(Debug)]
pub struct QuicTransport {
    pub(super) outgoing: Sender<Bytes>,
    pub(super) incoming: Receiver<Bytes>,
    pub(super) peer_address: SocketAddr,
    pub(super) why_closed: Arc<OnceLock<String>>,
}

impl Transport for QuicTransport {
    fn send(&mut self, datagram: &[u8]) {
        self.outgoing.try_send(Bytes::copy_from_slice(datagram)).ok();
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.incoming.try_recv().ok().map(Vec::from)
    }

    fn is_closed(&self) -> bool {
        self.why_closed.get().is_some() && self.incoming.is_empty()
    }

    fn why_closed(&self) -> Option<&str> {
        self.why_closed.get().map(String::as_str)
    }

    fn peer_address(&self) -> Option<SocketAddr> {
        Some(self.peer_address)
    }
}
