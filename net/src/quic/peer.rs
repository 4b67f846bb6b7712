//! One QUIC connection, and the transport that it feeds.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytes::Bytes;
use crossbeam_channel::{Receiver, Sender, TryRecvError};
use quinn_proto::{Connection, Dir, Event, StreamId};

use super::failure::QuicError;
use super::identity::sha256;
use super::throttle::Throttle;
use super::transport::QuicTransport;

/// Datagrams that may wait between a transport and its endpoint. More are lost.
const QUEUE: usize = 256;
/// For the handshake and the secret together.
const JOIN_WITHIN: Duration = Duration::from_secs(10);
/// The most that a close waits for the last datagrams.
const MAX_LINGER: Duration = Duration::from_secs(1);

pub(super) struct Peer {
    pub(super) connection: Connection,
    pub(super) has_joined: bool,
    pub(super) failure: Option<QuicError>,
    join_by: Instant,
    closes_at: Option<Instant>,
    /// The hash of the secret.
    secret: [u8; 32],
    /// What a client has sent of its own.
    offered: (Option<StreamId>, Vec<u8>),
    throttle: Throttle,
    outgoing: Receiver<Bytes>,
    incoming: Sender<Bytes>,
    why_closed: Arc<OnceLock<String>>,
    /// A server hands it out once the client has joined.
    pub(super) transport: Option<QuicTransport>,
}

impl Peer {
    pub(super) fn new(connection: Connection, secret: [u8; 32], now: Instant) -> Self {
        let (to_peer, outgoing) = crossbeam_channel::bounded(QUEUE);
        let (incoming, from_peer) = crossbeam_channel::bounded(QUEUE);
        let why_closed = Arc::default();
        let transport = QuicTransport {
            outgoing: to_peer,
            incoming: from_peer,
            peer_address: connection.remote_address(),
            why_closed: Arc::clone(&why_closed),
        };
        Self {
            connection,
            has_joined: false,
            failure: None,
            join_by: now + JOIN_WITHIN,
            closes_at: None,
            secret,
            offered: Default::default(),
            throttle: Throttle::new(now),
            outgoing,
            incoming,
            why_closed,
            transport: Some(transport),
        }
    }

    /// Runs timers and events, and moves datagrams between the connection and the transport.
    pub(super) fn pump(&mut self, now: Instant) {
        if self.connection.poll_timeout().is_some_and(|due| due <= now) {
            self.connection.handle_timeout(now);
        }
        let mut lost = None;
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected if self.connection.side().is_client() => self.offer_secret(),
                Event::ConnectionLost { reason } => lost = Some(QuicError::of(reason)),
                _ => {}
            }
        }
        if !self.has_joined && self.failure.is_none() && lost.is_none() {
            self.read_secret(now);
        }
        while let Some(datagram) = self.connection.datagrams().recv() {
            if self.has_joined {
                self.incoming.try_send(datagram).ok();
            }
        }
        // Only now, or a transport on another thread could be closed before it has the last datagrams.
        if let Some(cause) = lost {
            self.fail(cause);
        }
        loop {
            match self.outgoing.try_recv() {
                Ok(datagram) => self.send(datagram, now),
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => return self.linger(now),
            }
        }
    }

    fn send(&mut self, datagram: Bytes, now: Instant) {
        let acknowledgements = self.connection.stats().frame_rx.acks;
        if self.has_joined && self.throttle.admit(datagram.len(), acknowledgements, now) {
            self.connection.datagrams().send(datagram, true).ok();
        }
    }

    /// Closes after a round trip. quinn would drop the datagrams that it has not sent, and a peer those that the close
    /// has overtaken.
    fn linger(&mut self, now: Instant) {
        self.fail(QuicError::Closed);
        let wait = if self.has_joined { self.connection.rtt().min(MAX_LINGER) } else { Duration::ZERO };
        if now > *self.closes_at.get_or_insert(now + wait) {
            self.close(now, QuicError::Closed);
        }
    }

    fn offer_secret(&mut self) {
        if let Some(stream) = self.connection.streams().open(Dir::Uni) {
            self.has_joined = self.connection.send_stream(stream).write(&self.secret).is_ok();
        }
    }

    fn read_secret(&mut self, now: Instant) {
        let (stream, offered) = &mut self.offered;
        *stream = stream.or_else(|| self.connection.streams().accept(Dir::Uni));
        if let Some(stream) = *stream
            && let Ok(mut chunks) = self.connection.recv_stream(stream).read(true)
        {
            while let Ok(Some(chunk)) = chunks.next(self.secret.len()) {
                offered.extend(chunk.bytes);
            }
        }
        // Hashed again, so that the time that the comparison takes says nothing.
        self.has_joined = self.connection.side().is_server() && sha256(offered) == sha256(&self.secret);
        if !self.has_joined && offered.len() >= self.secret.len() {
            self.close(now, QuicError::WrongSecret);
        } else if !self.has_joined && now > self.join_by {
            self.close(now, QuicError::TimedOut);
        }
    }

    /// For a client whose handshake began while there was room.
    pub(super) fn turn_away(&mut self, now: Instant) {
        self.has_joined = false;
        self.close(now, QuicError::Full);
    }

    pub(super) fn close(&mut self, now: Instant, cause: QuicError) {
        self.connection.close(now, cause.code(), Bytes::new());
        self.fail(cause);
    }

    fn fail(&mut self, cause: QuicError) {
        let is_server = self.connection.side().is_server();
        self.why_closed.get_or_init(|| if is_server { cause.for_server() } else { cause.to_string() });
        self.failure.get_or_insert(cause);
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.fail(QuicError::Closed);
    }
}
