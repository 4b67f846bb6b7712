//! QUIC through a relay on loopback that can be cut, driven by a clock of our own.

use std::net::{SocketAddr, UdpSocket};
use std::time::Instant;

use hitreg_net::Transport;
use hitreg_net::quic::{Endpoint, QuicTransport};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cut {
    Neither,
    Up,
    Down,
    Both,
}

/// Sends a command in each tick of 16 ms, and a snapshot in every second one.
struct Relayed {
    now: Instant,
    tick: u32,
    snapshot_bytes: usize,
    endpoints: [Endpoint; 2],
    client: QuicTransport,
    server: Option<QuicTransport>,
    relay: UdpSocket,
    client_address: Option<SocketAddr>,
    bytes_down: usize,
    /// The tick of each datagram that has arrived.
    commands: Vec<u32>,
    parts: Vec<u32>,
}

impl Relayed {
    fn new(snapshot_bytes: usize, link: Link) -> Self {
        let now = Instant::now();
        let server = Endpoint::listen(([127, 0, 0, 1], 0).into(), "", 1, now).unwrap();
        let relay = UdpSocket::bind("127.0.0.1:0").unwrap();
        relay.set_nonblocking(true).unwrap();
        let (mut endpoint, client) =
            Endpoint::connect(relay.local_addr().unwrap(), server.fingerprint(), "", now).unwrap();
        endpoint.impair(link, 1);
        let mut net = Self {
            now,
            tick: 0,
            snapshot_bytes,
            endpoints: [endpoint, server],
            client,
            server: None,
            relay,
            client_address: None,
            bytes_down: 0,
            commands: Vec::new(),
            parts: Vec::new(),
        };
        net.run(1000, Cut::Neither);
        net
    }

    /// Forgets what arrived before.
    fn run(&mut self, millis: u32, cut: Cut) {
        self.commands.clear();
        self.parts.clear();
        self.bytes_down = 0;
        for _ in 0..millis / 16 {
            self.tick += 1;
            self.send();
            for _ in 0..4 {
                self.now += ms(4);
                self.endpoints.iter_mut().for_each(|endpoint| endpoint.poll(self.now));
                self.forward(cut);
            }
            self.server = self.server.take().or(self.endpoints[1].poll_joined());
            let tick_of = |bytes: Vec<u8>| u32::from_le_bytes(bytes[..4].try_into().unwrap());
            self.parts.extend(std::iter::from_fn(|| self.client.receive()).map(tick_of));
            self.commands.extend(std::iter::from_fn(|| self.server.as_mut()?.receive()).map(tick_of));
        }
    }

    fn send(&mut self) {
        self.client.send(&self.tick.to_le_bytes().repeat(60));
        if let Some(server) = self.server.as_mut().filter(|_| self.tick.is_multiple_of(2)) {
            let snapshot = self.tick.to_le_bytes().repeat(self.snapshot_bytes / 4);
            snapshot.chunks(1000).for_each(|part| server.send(part));
        }
    }

    fn forward(&mut self, cut: Cut) {
        let server = self.endpoints[1].address().unwrap();
        let mut buffer = [0; 1500];
        while let Ok((length, from)) = self.relay.recv_from(&mut buffer) {
            let (to, way) = if from == server {
                self.bytes_down += length;
                (self.client_address.unwrap(), Cut::Down)
            } else {
                self.client_address = Some(from);
                (server, Cut::Up)
            };
            if cut != way && cut != Cut::Both {
                self.relay.send_to(&buffer[..length], to).unwrap();
            }
        }
    }

    fn has_a_whole_snapshot(&self) -> bool {
        self.parts.chunk_by(|a, b| a == b).any(|parts| parts.len() == self.snapshot_bytes.div_ceil(1000))
    }
}

#[test]
fn after_an_outage_of_up_to_14_s_a_fresh_snapshot_arrives_within_300_ms() {
    for (bytes, ping) in [(100, 0.0), (400, 0.0), (3000, 0.0), (400, 120.0), (3000, 120.0)] {
        let mut net = Relayed::new(bytes, Link::with_ping_ms(ping));
        let outages = [1, 2, 4, 8, 14].map(|seconds| (seconds, Cut::Both));
        for (seconds, cut) in outages.into_iter().chain([(14, Cut::Up), (14, Cut::Down)]) {
            net.run(seconds * 1000, cut);
            let resumed_at = net.tick;
            net.run(300, Cut::Neither);
            let case = format!("{bytes} bytes at {ping} ms, {seconds} s {cut:?}");
            assert!(net.has_a_whole_snapshot() && !net.commands.is_empty(), "{case}");
            // Only what the simulated link held can be older than the outage's end.
            assert!(net.parts.iter().chain(&net.commands).all(|&tick| tick + 4 >= resumed_at), "{case}");
            assert!(!net.client.is_closed() && !net.server.as_ref().unwrap().is_closed(), "{case}");
        }
    }
}

#[test]
fn a_link_that_is_down_gets_a_trickle_and_one_that_is_up_at_most_384_kib_a_second() {
    let mut net = Relayed::new(15_000, Link::default());
    net.run(4000, Cut::Neither);
    // QUIC adds about 3%.
    assert!((380..=400).contains(&(net.bytes_down / 4 / 1024)), "{}", net.bytes_down);
    net.run(1100, Cut::Both);
    net.run(4000, Cut::Both);
    assert!(net.bytes_down / 4 <= 20 * 1200, "{}", net.bytes_down);
}
