mod calls;
mod clock;
mod outages;
mod quic;
mod simulator;
mod transports;

use std::time::Duration;

use hitreg_net::{Connection, Link, LinkControl, VirtualClock};

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

hitreg_net::rpc! {
    struct Stub;
    trait Handler {
        Reliable fn order(number: u32, padding: Vec<u8>);
        Unreliable fn gossip(number: u32);
    }
}

#[derive(Default)]
struct Inbox {
    orders: Vec<u32>,
    gossip: Vec<u32>,
}

impl Handler for Inbox {
    fn order(&mut self, number: u32, _padding: Vec<u8>) {
        self.orders.push(number);
    }

    fn gossip(&mut self, number: u32) {
        self.gossip.push(number);
    }
}

/// Two ends that tick every 10 ms. The server's clock is 1,000 s ahead.
struct Pair {
    clock: VirtualClock,
    client: Connection,
    server: Connection,
    link: LinkControl,
    inbox: Inbox,
}

impl Pair {
    fn new(link: Link, seed: u64) -> Self {
        let clock = VirtualClock::default();
        let (client, server, link) = link.connect(&clock, seed);
        Self { clock, client: Connection::new(client), server: Connection::new(server), link, inbox: Inbox::default() }
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.client.flush(self.clock.now());
            self.server.flush(self.clock.now() + ms(1_000_000));
            self.clock.advance_to(self.clock.now() + ms(10));
            assert_eq!(self.client.receive(self.clock.now()), []);
            assert_eq!(self.server.receive(self.clock.now() + ms(1_000_000)), []);
            while let Some(call) = self.server.poll_call() {
                self.inbox.dispatch(&call).unwrap();
            }
        }
    }
}
