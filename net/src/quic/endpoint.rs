//! A socket and the QUIC connections on it.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, io};

use quinn_proto::{ConnectionHandle, DatagramEvent, Incoming, ServerConfig, Transmit};

use super::certificate::Certificate;
use super::config;
use super::failure::{QuicError, TurnedAway};
use super::identity::{Fingerprint, NAME, sha256};
use super::peer::{MAX_QUIET, Peer};
use super::socket::Socket;
use super::transport::QuicTransport;
use super::udp::{MAX_READS, UdpTraffic};
use crate::simulator::Link;
use crate::transport::host_of;

/// With this many handshakes under way, a new client must first prove its address, which costs it a round trip.
const RETRY_FROM: usize = 16;
const MAX_JOINING: usize = 256;
/// The most of those from one address. Its further clients wait, and try again by themselves.
const MAX_JOINING_AN_ADDRESS: usize = 64;
/// For this long a wrong secret counts as a handshake of its address, which limits the rate of guesses.
const GUESS_COUNTS_FOR: Duration = Duration::from_secs(60);
const MAX_GUESSES_KEPT: usize = 4096;
/// Handshakes begun in one flush, since each costs a signature. The others wait.
const MAX_HANDSHAKES: usize = 4;
const MAX_TURNED_AWAY: usize = 1024;
const MIN_NAP: Duration = Duration::from_millis(2);
/// A nap is cut so that about this many datagrams come in it, which the smallest buffer of a system holds.
const READS_A_NAP: usize = 192;

/// A UDP socket, as a server or as one client. Dropping it sends what its transports have been given, and then
/// closes every connection.
pub struct Endpoint {
    socket: Socket,
    quic: quinn_proto::Endpoint,
    fingerprint: Fingerprint,
    secret: [u8; 32],
    max_clients: usize,
    peers: BTreeMap<ConnectionHandle, Peer>,
    waiting: VecDeque<Incoming>,
    turned_away: VecDeque<TurnedAway>,
    /// When each recent wrong secret came, and from where.
    wrong_guesses: VecDeque<(Instant, SocketAddr)>,
    failure: Option<QuicError>,
    now: Instant,
    flushed_at: Instant,
    /// The datagrams that came in the last wait.
    reads: usize,
    buffer: Vec<u8>,
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Endpoint")
            .field("address", &self.address())
            .field("failure", &self.failure)
            .finish_non_exhaustive()
    }
}

impl Endpoint {
    /// A server with a new certificate, for up to `max_clients` who know `secret`. An empty secret is none.
    pub fn listen(address: SocketAddr, secret: &str, max_clients: usize, now: Instant) -> io::Result<Self> {
        Self::listen_with(&Certificate::generate()?, address, secret, max_clients, now)
    }

    /// As [`listen`](Self::listen), with a certificate that you keep.
    pub fn listen_with(
        certificate: &Certificate,
        address: SocketAddr,
        secret: &str,
        max_clients: usize,
        now: Instant,
    ) -> io::Result<Self> {
        let config = config::server(certificate)?;
        let mut endpoint = Self::new(Socket::bind(address)?, Some(config), certificate.fingerprint, secret, now);
        endpoint.max_clients = max_clients;
        Ok(endpoint)
    }

    /// A client of the server at `address`. The transport drops what it is given until the handshake is done.
    pub fn connect(
        address: SocketAddr,
        fingerprint: Fingerprint,
        secret: &str,
        now: Instant,
    ) -> io::Result<(Self, QuicTransport)> {
        let local: IpAddr = match address.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let mut endpoint = Self::new(Socket::bind((local, 0).into())?, None, fingerprint, secret, now);
        let connecting = endpoint.quic.connect(now, config::client(fingerprint)?, address, NAME);
        let (handle, connection) = connecting.map_err(io::Error::other)?;
        let mut peer = Peer::new(connection, endpoint.secret, now);
        let transport = peer.transport.take().expect("a new peer has one");
        endpoint.peers.insert(handle, peer);
        Ok((endpoint, transport))
    }

    fn new(socket: Socket, server: Option<ServerConfig>, fingerprint: Fingerprint, secret: &str, now: Instant) -> Self {
        let quic = quinn_proto::Endpoint::new(Arc::default(), server.map(Arc::new), false, None);
        let secret = sha256(secret.as_bytes());
        let peers = BTreeMap::new();
        let buffer = Vec::new();
        Self {
            socket,
            quic,
            fingerprint,
            secret,
            max_clients: 0,
            peers,
            waiting: VecDeque::new(),
            turned_away: VecDeque::new(),
            wrong_guesses: VecDeque::new(),
            failure: None,
            now,
            flushed_at: now,
            reads: 0,
            buffer,
        }
    }

    /// Puts a simulated link beneath a client's QUIC, to try it under lag and loss. Does nothing to a server.
    pub fn impair(&mut self, link: Link, seed: u64) {
        if let Some(peer) = self.peers.values().find(|peer| peer.connection.side().is_client()) {
            self.socket.impair(peer.connection.remote_address(), link, seed, self.now);
        }
    }

    /// The socket's own address.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.udp.address()
    }

    /// The server's fingerprint.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Why a client's connection has ended, if it has.
    pub fn failure(&self) -> Option<&QuicError> {
        self.failure.as_ref()
    }

    /// The transport of the next client who has joined a server.
    pub fn poll_joined(&mut self) -> Option<QuicTransport> {
        self.peers.values_mut().filter(|peer| peer.has_joined).find_map(|peer| peer.transport.take())
    }

    /// The next client who tried to join a server, and did not. The latest 1,024 are kept.
    pub fn poll_turned_away(&mut self) -> Option<TurnedAway> {
        self.turned_away.pop_front()
    }

    /// What has crossed its socket since the last call.
    pub fn take_traffic(&mut self) -> UdpTraffic {
        std::mem::take(&mut self.socket.udp.traffic)
    }

    /// Sends what the transports have been given, sleeps until `deadline`, and reads what has arrived. Call it between
    /// ticks. It returns the time, which is sooner if the first client has joined.
    ///
    /// With nobody to play with, it wakes for each datagram and timer. In play it lets datagrams wait for the tick that
    /// will use them, since waking for each would cost more than the tick.
    pub fn wait_until(&mut self, deadline: Instant) -> Instant {
        self.flush(Instant::now());
        let naps = 1 + std::mem::take(&mut self.reads) / READS_A_NAP;
        let nap = deadline.saturating_duration_since(Instant::now()) / naps as u32;
        let nap = if self.socket.is_impaired() { MIN_NAP } else { nap.clamp(MIN_NAP, MAX_QUIET) };
        let is_in_play = self.clients() > 0 || self.socket.is_impaired();
        loop {
            let now = Instant::now();
            if is_in_play {
                std::thread::sleep(deadline.saturating_duration_since(now).min(nap));
            } else if self.waiting.is_empty() {
                let due = self.peers.values().filter_map(|peer| peer.due).fold(deadline, Instant::min);
                self.socket.udp.wait(due.saturating_duration_since(now));
            }
            let now = Instant::now();
            self.receive(now);
            if !is_in_play || (now < deadline && now >= self.flushed_at + MAX_QUIET) {
                self.flush(now);
            }
            if now >= deadline || (!is_in_play && self.clients() > 0) {
                return Instant::now();
            }
        }
    }

    /// Does [`receive`](Self::receive) and then [`flush`](Self::flush).
    pub fn poll(&mut self, now: Instant) {
        self.receive(now);
        self.flush(now);
    }

    /// Gives the transports what has arrived. A loop that does its own waiting calls it before a tick. Never blocks.
    pub fn receive(&mut self, now: Instant) {
        self.now = now;
        self.socket.advance(now);
        for _ in 0..MAX_READS {
            let Some((route, datagram)) = self.socket.receive() else { break };
            self.reads = self.reads.saturating_add(1);
            self.buffer.clear();
            let response = match self.quic.handle(now, route.remote, route.local, None, datagram, &mut self.buffer) {
                Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                    self.peers.entry(handle).and_modify(|peer| peer.handle_event(event));
                    None
                }
                Some(DatagramEvent::NewConnection(incoming)) => self.greet(incoming),
                Some(DatagramEvent::Response(response)) => Some(response),
                None => None,
            };
            self.respond(response);
        }
    }

    /// Sends what the transports have been given, and runs handshakes and timers. A loop that does its own waiting calls it
    /// after a tick. Never blocks.
    pub fn flush(&mut self, now: Instant) {
        self.now = now;
        self.flushed_at = now;
        for _ in 0..MAX_HANDSHAKES {
            let Some(incoming) = self.waiting.pop_front() else { break };
            self.accept(incoming);
        }
        self.socket.advance(now);
        self.pump_peers();
        self.socket.advance(now);
        self.turned_away.drain(..self.turned_away.len().saturating_sub(MAX_TURNED_AWAY));
        let expired = self.wrong_guesses.partition_point(|&(at, _)| at + GUESS_COUNTS_FOR <= now);
        self.wrong_guesses.drain(..expired.max(self.wrong_guesses.len().saturating_sub(MAX_GUESSES_KEPT)));
    }

    fn accept(&mut self, incoming: Incoming) {
        let address = incoming.remote_address();
        self.buffer.clear();
        match self.quic.accept(incoming, self.now, &mut self.buffer, None) {
            Ok((handle, connection)) => drop(self.peers.insert(handle, Peer::new(connection, self.secret, self.now))),
            Err(error) => {
                self.turned_away.push_back(TurnedAway { address, cause: QuicError::of(error.cause) });
                self.respond(error.response);
            }
        }
    }

    fn respond(&mut self, response: Option<Transmit>) {
        if let Some(response) = response {
            self.socket.send(&response, &self.buffer);
        }
    }

    fn greet(&mut self, incoming: Incoming) -> Option<Transmit> {
        let begun = self.peers.values().filter(|peer| !peer.has_joined).map(|peer| peer.connection.remote_address());
        let addresses: Vec<SocketAddr> = self.waiting.iter().map(Incoming::remote_address).chain(begun).collect();
        let joining = addresses.len();
        if self.clients() >= self.max_clients {
            self.turned_away.push_back(TurnedAway { address: incoming.remote_address(), cause: QuicError::Full });
            return Some(self.quic.refuse(incoming, &mut self.buffer));
        }
        if joining >= RETRY_FROM && !incoming.remote_address_validated() {
            return self.quic.retry(incoming, &mut self.buffer).ok();
        }
        let guessers = self.wrong_guesses.iter().map(|(_, address)| address);
        let host = host_of(incoming.remote_address().ip());
        let own = addresses.iter().chain(guessers).filter(|other| host_of(other.ip()) == host).count();
        if joining < MAX_JOINING && own < MAX_JOINING_AN_ADDRESS {
            self.waiting.push_back(incoming)
        } else {
            self.quic.ignore(incoming)
        }
        None
    }

    fn clients(&self) -> usize {
        self.peers.values().filter(|peer| peer.is_in_play()).count()
    }

    fn pump_peers(&mut self) {
        let mut room = self.max_clients.saturating_sub(self.clients());
        let max_segments = self.socket.udp.max_segments();
        self.peers.retain(|&handle, peer| {
            if !peer.collect(self.now) {
                return true;
            }
            let was_joining = !peer.has_joined && peer.failure.is_none() && peer.connection.side().is_server();
            peer.pump(self.now);
            if was_joining && peer.has_joined {
                match room.checked_sub(1) {
                    Some(left) => room = left,
                    None => peer.turn_away(self.now),
                }
            }
            if was_joining
                && !peer.has_joined
                && let Some(cause) = peer.failure.clone()
            {
                let address = peer.connection.remote_address();
                if cause == QuicError::WrongSecret {
                    self.wrong_guesses.push_back((self.now, address));
                }
                self.turned_away.push_back(TurnedAway { address, cause });
            }
            self.buffer.clear();
            while let Some(transmit) = peer.connection.poll_transmit(self.now, max_segments, &mut self.buffer) {
                self.socket.send(&transmit, &self.buffer);
                self.buffer.clear();
            }
            peer.rest(self.now);
            while let Some(event) = peer.connection.poll_endpoint_events() {
                self.quic.handle_event(handle, event).into_iter().for_each(|event| peer.handle_event(event));
            }
            if peer.connection.side().is_client() {
                self.failure.clone_from(&peer.failure);
            }
            !peer.connection.is_drained()
        });
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        self.socket.go_direct();
        self.waiting.drain(..).for_each(|incoming| self.quic.ignore(incoming));
        self.pump_peers();
        self.peers.values_mut().for_each(|peer| peer.close(self.now, QuicError::Closed));
        self.pump_peers();
    }
}
