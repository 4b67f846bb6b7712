//! One QUIC connection, and the transport that it feeds.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use crossbeam_channel::{Receiver, Sender, TryRecvError};
use quinn_proto::{Connection, ConnectionError, Dir, Event, StreamId, TransportErrorCode, VarInt};

use super::identity::sha256;
use super::throttle::Throttle;
use crate::transport::Transport;

/// Datagrams that may wait between a transport and its endpoint. More are lost.
const QUEUE: usize = 256;
/// For the handshake and the secret together.
const JOIN_WITHIN: Duration = Duration::from_secs(10);
/// The most that a close waits for the last datagrams.
const MAX_LINGER: Duration = Duration::from_secs(1);
const WRONG_SECRET: VarInt = VarInt::from_u32(1);
const FULL: VarInt = VarInt::from_u32(2);
/// The TLS alert for a certificate that the pin refused.
const ACCESS_DENIED: u8 = 49;

/// Why a client's connection ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QuicError {
    /// The server's certificate is not the pinned one.
    #[error("the server's fingerprint is not the one given; a server has a new one each time that it starts")]
    WrongFingerprint,
    /// The server wants another join secret.
    #[error("the server refused the join secret")]
    WrongSecret,
    /// The server has no room.
    #[error("the server is full")]
    Full,
    /// Nothing was heard for too long.
    #[error("the server does not answer")]
    TimedOut,
    /// One of the two ends closed it.
    #[error("the connection was closed")]
    Closed,
    /// QUIC or TLS failed, for this reason.
    #[error("the connection failed: {0}")]
    Protocol(String),
}

/// One end of a QUIC connection. Its [`Endpoint`](super::Endpoint) does the work. Dropping it closes the connection,
/// once what it was given has been sent.
#[derive(Debug)]
pub struct QuicTransport {
    outgoing: Sender<Bytes>,
    incoming: Receiver<Bytes>,
    is_closed: Arc<AtomicBool>,
}

impl Transport for QuicTransport {
    fn send(&mut self, datagram: &[u8]) {
        self.outgoing.try_send(Bytes::copy_from_slice(datagram)).ok();
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.incoming.try_recv().ok().map(Vec::from)
    }

    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed) && self.incoming.is_empty()
    }
}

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
    is_closed: Arc<AtomicBool>,
    /// A server hands it out once the client has joined.
    pub(super) transport: Option<QuicTransport>,
}

impl Peer {
    pub(super) fn new(connection: Connection, secret: [u8; 32], now: Instant) -> Self {
        let ((to_peer, outgoing), (incoming, from_peer)) =
            (crossbeam_channel::bounded(QUEUE), crossbeam_channel::bounded(QUEUE));
        let is_closed = Arc::<AtomicBool>::default();
        let transport =
            Some(QuicTransport { outgoing: to_peer, incoming: from_peer, is_closed: Arc::clone(&is_closed) });
        let (join_by, offered) = (now + JOIN_WITHIN, Default::default());
        Self {
            connection,
            has_joined: false,
            failure: None,
            join_by,
            closes_at: None,
            secret,
            offered,
            throttle: Throttle::new(now),
            outgoing,
            incoming,
            is_closed,
            transport,
        }
    }

    /// Runs timers and events, and moves datagrams between the connection and the transport.
    pub(super) fn pump(&mut self, now: Instant) {
        if self.connection.poll_timeout().is_some_and(|due| due <= now) {
            self.connection.handle_timeout(now);
        }
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected if self.connection.side().is_client() => self.offer_secret(),
                Event::ConnectionLost { reason } => self.fail(QuicError::of(reason)),
                _ => {}
            }
        }
        if !self.has_joined && self.failure.is_none() {
            self.read_secret(now);
        }
        while let Some(datagram) = self.connection.datagrams().recv() {
            if self.has_joined {
                self.incoming.try_send(datagram).ok();
            }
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
        let code = match cause {
            QuicError::WrongSecret => WRONG_SECRET,
            QuicError::Full => FULL,
            _ => VarInt::from_u32(0),
        };
        self.connection.close(now, code, Bytes::new());
        self.fail(cause);
    }

    fn fail(&mut self, cause: QuicError) {
        self.failure.get_or_insert(cause);
        self.is_closed.store(true, Ordering::Relaxed);
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.fail(QuicError::Closed);
    }
}

impl QuicError {
    fn of(error: ConnectionError) -> Self {
        match error {
            ConnectionError::TransportError(error) if error.code == TransportErrorCode::crypto(ACCESS_DENIED) => {
                Self::WrongFingerprint
            }
            ConnectionError::ApplicationClosed(close) if close.error_code == WRONG_SECRET => Self::WrongSecret,
            ConnectionError::ApplicationClosed(close) if close.error_code == FULL => Self::Full,
            ConnectionError::ConnectionClosed(close) if close.error_code == TransportErrorCode::CONNECTION_REFUSED => {
                Self::Full
            }
            ConnectionError::ApplicationClosed(_) | ConnectionError::LocallyClosed | ConnectionError::Reset => {
                Self::Closed
            }
            ConnectionError::TimedOut => Self::TimedOut,
            other => Self::Protocol(other.to_string()),
        }
    }
}
