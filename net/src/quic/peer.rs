//! One QUIC connection, and the transport that it feeds.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{Connection, ConnectionEvent, Dir, Event, StreamId};

use super::failure::QuicError;
use super::identity::sha256;
use super::throttle::Throttle;
use super::transport::{Mailbox, QuicTransport};

/// How long an acknowledgement waits for a datagram to ride in. It is just over the usual time between snapshots.
pub(super) const MAX_QUIET: Duration = Duration::from_millis(35);
/// For the handshake and the secret together.
const JOIN_WITHIN: Duration = Duration::from_secs(10);
/// The most that a close waits for the last datagrams.
const MAX_LINGER: Duration = Duration::from_secs(1);

pub(super) struct Peer {
    pub(super) connection: Connection,
    pub(super) has_joined: bool,
    pub(super) failure: Option<QuicError>,
    /// When it is to be pumped, if it is given nothing to send before then.
    pub(super) due: Option<Instant>,
    pumped_at: Instant,
    /// The room for datagrams when none waits.
    send_buffer_bytes: usize,
    join_by: Instant,
    closes_at: Option<Instant>,
    /// The hash of the secret.
    secret: [u8; 32],
    /// What a client has sent of its own.
    offered: (Option<StreamId>, Vec<u8>),
    throttle: Throttle,
    mailbox: Arc<Mailbox>,
    /// A server hands it out once the client has joined.
    pub(super) transport: Option<QuicTransport>,
}

impl Peer {
    pub(super) fn new(mut connection: Connection, secret: [u8; 32], now: Instant) -> Self {
        let mailbox: Arc<Mailbox> = Arc::default();
        let transport = QuicTransport { mailbox: Arc::clone(&mailbox), peer_address: connection.remote_address() };
        Self {
            send_buffer_bytes: connection.datagrams().send_buffer_space(),
            connection,
            has_joined: false,
            failure: None,
            due: Some(now),
            pumped_at: now,
            join_by: now + JOIN_WITHIN,
            closes_at: None,
            secret,
            offered: Default::default(),
            throttle: Throttle::new(now),
            mailbox,
            transport: Some(transport),
        }
    }

    /// Takes in a datagram, and gives the transport what that holds.
    pub(super) fn handle_event(&mut self, event: ConnectionEvent) {
        self.connection.handle_event(event);
        self.wake_at(self.pumped_at);
        self.deliver();
    }

    fn deliver(&mut self) {
        while self.has_joined
            && let Some(datagram) = self.connection.datagrams().recv()
        {
            self.mailbox.deliver(datagram);
        }
    }

    /// Takes what the transport has been given, and returns whether it is to be pumped.
    pub(super) fn collect(&mut self, now: Instant) -> bool {
        let mut queues = self.mailbox.queues();
        for datagram in queues.outgoing.drain(..) {
            let acknowledgements = self.connection.stats().frame_rx.acks;
            if self.has_joined && self.throttle.admit(datagram.len(), acknowledgements, now) {
                self.connection.datagrams().send(datagram, true).ok();
                self.due = Some(now);
            }
        }
        let is_dropped = queues.is_dropped;
        drop(queues);
        if is_dropped {
            self.linger(now);
        }
        self.due.is_some_and(|due| due <= now)
    }

    /// For when it has been pumped, and has sent all that it can.
    pub(super) fn rest(&mut self, now: Instant) {
        self.pumped_at = now;
        self.due = (!self.has_joined && self.failure.is_none()).then_some(self.join_by);
        if let Some(timeout) = self.connection.poll_timeout() {
            self.wake_at(timeout);
        }
    }

    /// In play, what QUIC has to send by itself waits for the game's next datagram.
    fn wake_at(&mut self, time: Instant) {
        let has_sent_all = self.connection.datagrams().send_buffer_space() == self.send_buffer_bytes;
        let time = if self.is_in_play() && has_sent_all { time.max(self.pumped_at + MAX_QUIET) } else { time };
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }

    pub(super) fn is_in_play(&self) -> bool {
        self.has_joined && self.failure.is_none() && !self.connection.is_closed()
    }

    /// Runs timers and events.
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
        self.deliver();
        // Only now, or a transport on another thread could be closed before it has the last datagrams.
        if let Some(cause) = lost {
            self.fail(cause);
        }
    }

    /// Closes after a round trip. quinn would drop the datagrams that it has not sent, and a peer those that the close
    /// has overtaken.
    fn linger(&mut self, now: Instant) {
        self.fail(QuicError::Closed);
        let wait = if self.has_joined { self.connection.rtt().min(MAX_LINGER) } else { Duration::ZERO };
        if now > *self.closes_at.get_or_insert(now + wait) && !self.connection.is_closed() {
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
        } else if !self.has_joined && now >= self.join_by {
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
        self.due = Some(now);
        self.fail(cause);
    }

    fn fail(&mut self, cause: QuicError) {
        let is_server = self.connection.side().is_server();
        self.mailbox.why_closed.get_or_init(|| if is_server { cause.for_server() } else { cause.to_string() });
        self.failure.get_or_insert(cause);
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.fail(QuicError::Closed);
    }
}
