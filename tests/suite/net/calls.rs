use hitreg_net::{Call, DecodeError, Delivery, MAX_DATAGRAM_BYTES, MAX_PENDING_CALLS, SendError, Transport};
use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn reliable_calls_run_once_and_in_order_at_25_percent_loss(
        seed: u64,
        ticks in prop::collection::vec(prop::collection::vec(prop_oneof![0..30_usize, 0..1000_usize], 0..4), 100),
    ) {
        let link = Link::with_ping_ms(120.0).jitter_ms(40.0).loss_percent(25.0);
        let mut pair = Pair::new(link.each_way(|way| (way.duplication, way.reordering) = (0.2, 0.2)), seed);
        let mut sent = 0;
        for sizes in &ticks {
            for &size in sizes {
                Stub(&mut pair.client).order(sent, vec![0; size]).unwrap();
                Stub(&mut pair.client).gossip(sent).unwrap();
                sent += 1;
            }
            pair.run(1);
        }
        pair.run(200);
        prop_assert_eq!(&pair.inbox.orders, &(0..sent).collect::<Vec<_>>());
        let heard = pair.inbox.gossip.len();
        pair.inbox.gossip.sort_unstable();
        pair.inbox.gossip.dedup();
        prop_assert_eq!(pair.inbox.gossip.len(), heard);
        prop_assert!((sent as usize / 2..sent as usize).contains(&heard));
    }
}

#[test]
fn a_lost_call_costs_one_tick_not_a_round_trip() {
    let mut pair = Pair::new(Link::with_ping_ms(200.0).loss_percent(100.0), 1);
    Stub(&mut pair.client).order(1, vec![]).unwrap();
    pair.run(1);
    pair.link.set(Link::with_ping_ms(200.0));
    pair.run(9);
    assert!(pair.inbox.orders.is_empty());
    pair.run(1);
    assert_eq!(pair.inbox.orders, [1]);
}

#[test]
fn oversized_calls_and_a_full_queue_are_errors() {
    let mut pair = Pair::new(Link::default(), 1);
    assert_eq!(Stub(&mut pair.client).order(0, vec![0; 1020]), Err(SendError::TooLarge(1025)));
    for _ in 0..MAX_PENDING_CALLS {
        Stub(&mut pair.client).order(0, vec![]).unwrap();
    }
    assert!(!pair.client.is_closed());
    assert_eq!(Stub(&mut pair.client).order(0, vec![]), Err(SendError::Overflow));
    assert!(pair.client.is_closed());
}

#[test]
fn a_datagram_has_these_bytes_and_never_more_than_the_limit() {
    let (client, mut wire, _) = Link::default().connect(&VirtualClock::default(), 1);
    let mut client = Connection::new(client);
    Stub(&mut client).order(300, vec![9]).unwrap();
    Stub(&mut client).gossip(5).unwrap();
    client.flush(ms(0));
    let version = [3];
    let serial = [0];
    let acknowledged = [0, 0];
    let first = [0, 0];
    let asks_for_pong = [1];
    let reliable_bytes = [10];
    // One more than the FNV-1a of `order`, 0x732c1097, modulo 65,535.
    let [low, high] = 33732_u16.to_le_bytes();
    let reliable = [9, 255, low, high, 0, 251, 44, 1, 1, 9];
    let unreliable = [5, 255, low, high, 1, 5];
    assert_eq!(
        wire.receive().unwrap(),
        [&version[..], &serial, &acknowledged, &first, &asks_for_pong, &reliable_bytes, &reliable, &unreliable]
            .concat()
    );

    for number in 0..2000 {
        Stub(&mut client).order(number, vec![0; 1000 - number as usize / 2]).unwrap();
        Stub(&mut client).gossip(number).unwrap();
    }
    client.flush(ms(1));
    let sizes: Vec<usize> = std::iter::from_fn(|| wire.receive()).map(|datagram| datagram.len()).collect();
    assert!(sizes.len() > 5 && sizes.iter().all(|&size| size <= MAX_DATAGRAM_BYTES), "{sizes:?}");
}

#[test]
fn malformed_datagrams_are_dropped_with_their_cause() {
    let (mut wire, server, _) = Link::default().connect(&VirtualClock::default(), 1);
    let mut server = Connection::new(server);
    let header = [3, 0, 0, 0, 0, 0, 0];
    let cases: [(&[u8], &str); 9] = [
        (&[], "it is empty"),
        (&[1, 0], "format version 1"),
        (&header, "cut short"),
        (&[&header[..], &[251, 255, 255]].concat(), "cut short"),
        (&[&header[..], &[0, 7, 1]].concat(), "empty or cut short"),
        (&[&header[..], &[1, 0x81, 0x80]].concat(), "empty or cut short"),
        (&[&header[..], &[0, 0, 0]].concat(), "empty or cut short"),
        (&[&header[..], &[0], &[0x80; 65]].concat(), "over 64 calls"),
        (&[1; 1101], "over the limit"),
    ];
    for (datagram, cause) in cases {
        wire.send(datagram);
        let error = server.receive(ms(0)).pop().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!((server.poll_call(), server.last_heard()), (None, None));
}

#[test]
fn reliable_calls_keep_their_order_past_65_536_of_them_and_an_old_datagram_that_comes_again_is_ignored() {
    let clock = VirtualClock::default();
    let ((client, mut near, _), (mut far, server, _)) =
        (Link::default().connect(&clock, 1), Link::default().connect(&clock, 2));
    let mut client = Connection::new(client);
    let mut server = Connection::new(server);
    let mut inbox = Inbox::default();
    let mut first_datagram = None;
    for round in 0..1100 {
        (0..64).for_each(|index| Stub(&mut client).order(round * 64 + index, Vec::new()).unwrap());
        client.flush(ms(0));
        let datagram = near.receive().unwrap();
        far.send(first_datagram.get_or_insert(datagram.clone()));
        far.send(&datagram);
        assert_eq!(server.receive(ms(0)), []);
        std::iter::from_fn(|| server.poll_call()).for_each(|call| inbox.dispatch(&call).unwrap());
        server.flush(ms(0));
        near.send(&far.receive().unwrap());
        client.receive(ms(0));
    }
    assert!(inbox.orders.into_iter().eq(0..1100 * 64));
    assert_eq!(client.unacknowledged_calls(), 0);
}

#[test]
fn a_malformed_call_runs_nothing() {
    let mut inbox = Inbox::default();
    let set = Call::set_named("order");
    let mut run = |delivery, number| inbox.dispatch(&Call::encode(delivery, number, &7_u32).unwrap().in_set(set));
    assert_eq!(run(Delivery::Reliable, 2), Err(DecodeError::UnknownCall(2)));
    assert_eq!(run(Delivery::Reliable, 1), Err(DecodeError::UnknownCall(1)));
    assert_eq!(run(Delivery::Reliable, 0).unwrap_err().to_string(), "malformed order: it is cut short");
    assert!(inbox.orders.is_empty() && inbox.gossip.is_empty());
}

#[test]
#[cfg(debug_assertions)]
fn a_debug_build_refuses_to_send_what_the_peer_could_not_decode() {
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    struct Skipping {
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        kind: Option<Result<u8, u8>>,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Kick { player: u8 },
    }
    #[derive(Serialize, Deserialize)]
    #[serde(try_from = "u8")]
    struct Even(u8);
    impl TryFrom<u8> for Even {
        type Error = &'static str;

        fn try_from(number: u8) -> Result<Self, Self::Error> {
            number.is_multiple_of(2).then_some(Self(number)).ok_or("it is odd")
        }
    }
    hitreg_net::rpc! {
        struct Odd;
        trait OddHandler {
            Reliable fn skipping(first: Skipping, then: u8);
            Reliable fn untagged(then: u8, second: Untagged);
            Unreliable fn tagged(only: Tagged);
            Reliable fn validated(even: Even);
        }
    }
    let mut calls = Vec::new();
    let results = [
        Odd(&mut calls).skipping(Skipping { name: Some(1), kind: None }, 0),
        Odd(&mut calls).untagged(0, Untagged::Number(1)),
        Odd(&mut calls).tagged(Tagged::Kick { player: 1 }),
    ];
    for (result, name) in results.into_iter().zip(["`first`", "`second`", "`only`"]) {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("skip_serializing_if"), "{error}");
    }
    assert!(calls.is_empty());
    Odd(&mut calls).skipping(Skipping { name: Some(1), kind: Some(Ok(2)) }, 0).unwrap();
    // A test may forge this on purpose, to see that the server drops it.
    Odd(&mut calls).validated(Even(1)).unwrap();
}

#[test]
fn sets_share_a_connection_and_a_call_that_fails_validation_runs_nothing() {
    hitreg_net::rpc! {
        struct Votes;
        trait VoteHandler {
            Reliable fn vote(number: u32, padding: Vec<u8>) if number < 4 && padding.is_empty();
        }
    }
    hitreg_net::rpc! {
        struct Renamed = "other orders";
        trait RenamedHandler {
            Reliable fn order(number: u32, padding: Vec<u8>);
        }
    }
    impl VoteHandler for Vec<u32> {
        fn vote(&mut self, number: u32, _: Vec<u8>) {
            self.push(number);
        }
    }
    impl RenamedHandler for Vec<usize> {
        fn order(&mut self, _: u32, padding: Vec<u8>) {
            self.push(padding.len());
        }
    }
    let Pair { mut client, mut server, mut inbox, .. } = Pair::new(Link::default(), 1);
    server.flush(ms(0));
    client.receive(ms(0));
    Stub(&mut client).order(1, Vec::new()).unwrap();
    Votes(&mut client).vote(2, Vec::new()).unwrap();
    Votes(&mut client).vote(4, Vec::new()).unwrap();
    // The largest that there is.
    Renamed(&mut client).order(3, vec![0; 1019]).unwrap();
    client.flush(ms(0));
    server.receive(ms(0));

    let mut votes = Vec::<u32>::new();
    let mut sizes = Vec::<usize>::new();
    let calls = std::iter::from_fn(|| server.poll_call());
    let results: Vec<_> =
        calls.map(|call| [inbox.dispatch(&call), votes.dispatch(&call), sizes.dispatch(&call)]).collect();
    assert_eq!((inbox.orders, votes, sizes), (vec![1], vec![2], vec![1019]));
    assert_eq!(
        results[2],
        [DecodeError::UnknownCall(0), DecodeError::Invalid("vote"), DecodeError::UnknownCall(0)].map(Err)
    );
}
