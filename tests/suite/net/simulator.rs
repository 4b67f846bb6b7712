use hitreg_net::Transport;

use super::*;

/// Sends datagram `n` upwards at `n` ms, and returns each arrival as (n, delay in ms).
fn arrivals(link: Link, seed: u64) -> Vec<(u64, u64)> {
    let clock = VirtualClock::default();
    let (mut client, mut server, _) = link.connect(&clock, seed);
    let mut arrivals = Vec::new();
    for now in 0..11_000_u64 {
        clock.advance_to(ms(now));
        if now < 10_000 {
            client.send(&now.to_le_bytes());
        }
        let sent = std::iter::from_fn(|| server.receive()).map(|bytes| u64::from_le_bytes(bytes.try_into().unwrap()));
        arrivals.extend(sent.map(|sent| (sent, now - sent)));
    }
    arrivals
}

#[test]
fn a_steady_link_delays_everything_by_half_the_ping() {
    assert_eq!(arrivals(Link::with_ping_ms(100.0), 1), (0..10_000).map(|sent| (sent, 50)).collect::<Vec<_>>());
}

#[test]
fn jitter_loss_duplication_and_reordering_are_as_set() {
    let steady = Link::with_ping_ms(100.0);
    let delays: Vec<u64> = arrivals(steady.clone().jitter_ms(20.0), 1).iter().map(|arrival| arrival.1).collect();
    assert_eq!((delays.iter().min(), delays.iter().max()), (Some(&31), Some(&70)));
    // Four standard deviations either way.
    assert!((7327..7673).contains(&arrivals(steady.clone().loss_percent(25.0), 1).len()));
    assert!((10_880..11_120).contains(&arrivals(steady.clone().each_way(|way| way.duplication = 0.1), 1).len()));
    let reordered = arrivals(steady.each_way(|way| way.reordering = 0.1), 1);
    assert!((880..1120).contains(&reordered.iter().filter(|arrival| arrival.1 > 50).count()));
    assert!(!reordered.is_sorted());
}

#[test]
fn the_seed_decides_every_fate() {
    let link = || Link::with_ping_ms(100.0).jitter_ms(20.0).loss_percent(5.0);
    assert_eq!(arrivals(link(), 1), arrivals(link(), 1));
    assert_ne!(arrivals(link(), 1), arrivals(link(), 2));
}

#[test]
fn dropping_one_end_closes_the_other_after_its_last_datagram() {
    let clock = VirtualClock::default();
    let (mut client, mut server, _) = Link::with_ping_ms(100.0).connect(&clock, 1);
    client.send(b"bye");
    drop(client);
    assert_eq!((server.receive(), server.is_closed()), (None, false));
    clock.advance_to(ms(50));
    assert_eq!((server.receive(), server.is_closed()), (Some(b"bye".to_vec()), true));
}

#[test]
fn burst_loss_keeps_the_share_and_lengthens_the_runs() {
    let link = Link::default().loss_percent(10.0).each_way(|way| way.burst = 5.0);
    let (mut client, mut server, _) = link.connect(&VirtualClock::default(), 3);
    let lost: Vec<bool> = (0..100_000).map(|_| (client.send(&[1]), server.receive().is_none()).1).collect();
    let losses = lost.iter().filter(|&&lost| lost).count();
    let runs = lost.windows(2).filter(|pair| pair == &[false, true]).count();
    assert!((9_000..11_000).contains(&losses) && (losses as f64 / runs as f64 - 5.0).abs() < 0.4, "{losses} {runs}");
}

#[test]
fn a_replayed_round_trip_takes_as_long_as_was_measured() {
    let measured = [Some(40), Some(700), Some(600), None, Some(20), Some(30), Some(30)];
    let trips =
        hitreg_net::RoundTrips::new((0..).map(|index| ms(index * 100)).zip(measured.map(|trip| trip.map(ms)))).unwrap();
    for (index, expected) in (0..).zip(measured) {
        let clock = VirtualClock::default();
        let (mut client, mut server, _) = Link::replaying(&trips, ms(index * 100)).connect(&clock, 1);
        client.send(&[1]);
        let back = (0..1000).find(|&now| {
            clock.advance_to(ms(now));
            server.receive().inspect(|echo| server.send(echo));
            client.receive().is_some()
        });
        assert_eq!(back, expected);
    }
}
