//! Raw datagrams at a server and at a client. Each is a byte of length, then that many bytes.
#![no_main]

use std::time::{Duration};

use hitreg_game::{Client, Controls, Rules, Server};
use hitreg_net::{Link, Transport, VirtualClock};

thread_local!(static RULES: Rules = Rules::default());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let rules = RULES.with(Rules::clone);
    let clock = VirtualClock::default();
    let ((mut near, client_end, _), (mut far, server_end, _)) = (Link::default().connect(&clock, 1), Link::default().connect(&clock, 2));
    let mut server = Server::new(rules.clone(), 1).unwrap();
    let mut client = Client::new(rules, client_end).unwrap();
    server.accept(server_end).unwrap();
    let mut controls = Controls::default();
    controls.trigger = Some("rifle".to_owned());

    // The two are in play with each other, and we are the wire between them.
    let mut rest = data;
    for tick in 0..48 {
        if let Some((&length, after)) = rest.split_first().filter(|_| tick >= 12) {
            let datagram;
            (datagram, rest) = after.split_at(after.len().min(length.into()));
            far.send(datagram);
            near.send(datagram);
        }
        server.catch_up(server.next_tick_at());
        std::iter::from_fn(|| far.receive()).for_each(|datagram| near.send(&datagram));
        client.receive(Duration::from_secs(tick) / 64);
        client.projectiles();
        client.send(&controls);
        std::iter::from_fn(|| near.receive()).for_each(|datagram| far.send(&datagram));
    }
});
