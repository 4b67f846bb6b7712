use hitreg_net::ClockSync;

use super::*;

#[test]
fn a_client_learns_the_servers_time_and_the_single_trip() {
    let mut pair = Pair::new(Link::with_ping_ms(100.0), 1);
    assert_eq!(pair.client.clock().single_trip_time(), None);
    pair.run(100);
    assert_eq!(pair.client.clock().single_trip_time(), Some(ms(50)));
    assert_eq!(pair.server.clock().round_trip_time(), Some(ms(100)));
    assert!((pair.client.clock().peer_time(ms(1000)).unwrap() - 1001.0).abs() < 1e-6);
}

#[test]
fn jitter_and_loss_leave_the_clock_within_10_ms() {
    let mut pair = Pair::new(Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0), 1);
    pair.run(300);
    for _ in 0..100 {
        pair.run(10);
        let error = pair.client.clock().peer_time(ms(0)).unwrap() - 1000.0;
        assert!(error.abs() <= 0.0101, "{error}");
    }
}

#[test]
fn one_five_second_ping_moves_the_clock_by_under_5_ms() {
    for earlier_pings in [1, 2, 30] {
        let mut clock = ClockSync::default();
        for sent in (0..earlier_pings).map(|index| ms(index * 100)) {
            clock.add_sample(sent, sent + ms(20), ms(0), sent + ms(40));
        }
        clock.add_sample(ms(3000), ms(3020), ms(0), ms(8000));
        assert!((clock.peer_time(ms(8000)).unwrap() - 8.0).abs() < 0.005);
        assert_eq!(clock.round_trip_time(), Some(ms(40)));
    }
}
