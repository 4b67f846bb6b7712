//! Each test runs over the simulator and over QUIC, so that what passes in one holds in the other.

use std::time::Instant;

use hitreg_net::quic::Endpoint;

use super::*;

const CLIENT: usize = 0;
const SERVER: usize = 1;

struct Ends {
    clock: VirtualClock,
    started: Instant,
    endpoints: [Option<Endpoint>; 2],
    connections: Vec<Connection>,
    inboxes: [Inbox; 2],
    /// The orders that each end had run when it first found its connection closed.
    orders_at_close: [Option<usize>; 2],
}

impl Ends {
    fn both(link: &Link) -> [(&'static str, Self); 2] {
        [("simulator", Self::simulated(link.clone())), ("quic", Self::quic(link.clone()))].map(|(name, mut ends)| {
            ends.run(500);
            (name, ends)
        })
    }

    fn unconnected() -> Self {
        Self {
            clock: VirtualClock::default(),
            started: Instant::now(),
            endpoints: [None, None],
            connections: Vec::new(),
            inboxes: Default::default(),
            orders_at_close: [None; 2],
        }
    }

    fn simulated(link: Link) -> Self {
        let mut ends = Self::unconnected();
        let (client, server, _) = link.connect(&ends.clock, 1);
        ends.connections = vec![Connection::new(client), Connection::new(server)];
        ends
    }

    fn quic(link: Link) -> Self {
        let mut ends = Self::unconnected();
        let server = Endpoint::listen(([127, 0, 0, 1], 0).into(), "", 1, ends.started).unwrap();
        let (mut client, transport) =
            Endpoint::connect(server.address().unwrap(), server.fingerprint(), "", ends.started).unwrap();
        client.impair(link, 1);
        ends.endpoints = [Some(client), Some(server)];
        let joined = (0..1000).find_map(|_| {
            ends.wait(10);
            ends.endpoints[SERVER].as_mut().unwrap().poll_joined()
        });
        ends.connections = vec![Connection::new(transport), Connection::new(joined.unwrap())];
        ends
    }

    /// Time passes, and only the sockets move.
    fn wait(&mut self, millis: u64) {
        for _ in 0..millis / 2 {
            self.clock.advance_to(self.clock.now() + ms(2));
            self.endpoints.iter_mut().flatten().for_each(|endpoint| endpoint.poll(self.started + self.clock.now()));
        }
    }

    fn run(&mut self, millis: u64) {
        for _ in 0..millis / 10 {
            for (end, connection) in self.connections.iter_mut().enumerate() {
                // As a server does that drops closed connections before it reads.
                if connection.is_closed() {
                    self.orders_at_close[end].get_or_insert(self.inboxes[end].orders.len());
                }
                assert_eq!(connection.receive(self.clock.now()), []);
                while let Some(call) = connection.poll_call() {
                    self.inboxes[end].dispatch(&call).unwrap();
                }
                connection.flush(self.clock.now());
            }
            self.wait(10);
        }
    }

    /// Five datagrams of orders and gossip, flushed once.
    fn say_last_words(&mut self, end: usize) {
        for number in 0..5 {
            Stub(&mut self.connections[end]).order(number, vec![0; 900]).unwrap();
            Stub(&mut self.connections[end]).gossip(number).unwrap();
        }
        self.connections[end].flush(self.clock.now());
    }
}

fn links() -> [Link; 2] {
    [Link::default(), Link::with_ping_ms(120.0).jitter_ms(30.0)]
}

#[test]
fn calls_that_were_flushed_before_a_close_run_before_the_peer_finds_it_closed() {
    for (link, closer) in links().iter().flat_map(|link| [(link, CLIENT), (link, SERVER)]) {
        for (name, mut ends) in Ends::both(link) {
            ends.say_last_words(closer);
            ends.connections[closer].close();
            ends.wait(500);
            ends.run(100);
            let peer = 1 - closer;
            assert_eq!((ends.orders_at_close[peer], ends.inboxes[peer].gossip.len()), (Some(5), 5), "{name} {closer}");
        }
    }
}

#[test]
fn they_also_run_if_the_closer_exits_at_once() {
    for (link, closer) in [(Link::with_ping_ms(120.0), SERVER), (Link::with_ping_ms(120.0).jitter_ms(30.0), CLIENT)] {
        for (name, mut ends) in Ends::both(&link) {
            ends.say_last_words(closer);
            ends.connections[closer].close();
            ends.endpoints[closer] = None;
            ends.run(500);
            assert_eq!(ends.orders_at_close[1 - closer], Some(5), "{name} {closer}");
        }
    }
}

#[test]
fn calls_that_were_not_flushed_are_lost_by_a_close() {
    for (name, mut ends) in Ends::both(&Link::default()) {
        Stub(&mut ends.connections[SERVER]).order(0, vec![]).unwrap();
        ends.connections[SERVER].close();
        ends.run(100);
        assert_eq!(ends.orders_at_close[CLIENT], Some(0), "{name}");
    }
}

#[test]
fn reliable_calls_run_once_and_in_order_on_a_bad_link_and_the_clock_finds_its_ping() {
    let link = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(20.0).each_way(|way| way.duplication = 0.2);
    for (name, mut ends) in Ends::both(&link) {
        for number in 0..200 {
            Stub(&mut ends.connections[CLIENT]).order(number, vec![0; number as usize]).unwrap();
            ends.run(10);
        }
        ends.run(1000);
        assert_eq!(ends.inboxes[SERVER].orders, Vec::from_iter(0..200), "{name}");
        assert_eq!(ends.connections[CLIENT].unacknowledged_calls(), 0, "{name}");
        let ping = ends.connections[SERVER].clock().round_trip_time().unwrap();
        assert!((ms(80)..ms(170)).contains(&ping), "{name}: {ping:?}");
    }
}

#[test]
fn a_connection_outlasts_14_s_in_which_neither_end_ticks() {
    for (name, mut ends) in Ends::both(&Link::with_ping_ms(120.0)) {
        ends.clock.advance_to(ends.clock.now() + ms(14_000));
        Stub(&mut ends.connections[SERVER]).order(7, vec![]).unwrap();
        ends.run(100);
        assert_eq!((&ends.inboxes[CLIENT].orders[..], ends.orders_at_close), (&[7][..], [None; 2]), "{name}");
    }
}
