//! What an operator sees.

use std::cell::Cell;
use std::time::Instant;

use hitreg_game::Server;

use super::*;

#[test]
fn the_status_counts_what_happened_since_it_was_last_taken() {
    let mut duel = Duel::over(Link::with_ping_ms(200.0), Rules::default());
    for ping in [40.0, 100.0, 100.0] {
        duel.game.join(Link::with_ping_ms(ping), [0.0, 900.0, 0.0]);
    }
    duel.game.run(2.0);
    duel.game.server().take_status();

    let shot = duel.fire_unclaimed("pistol");
    (0..3).for_each(|_| duel.claim(&shot));
    duel.game.run(1.0);
    duel.fire_unclaimed("pistol");
    duel.game.run(1.0);
    let status = duel.game.server().take_status();
    assert_eq!((status.players, status.shots, status.hits, status.tick_ms), (5, 2, 1, None));
    assert_eq!(Vec::from_iter(status.refused.clone()), [("already-claimed", 2)]);
    // Each end reads its datagrams only at its ticks, which adds up to 32 ms.
    let ping = status.ping_ms.unwrap();
    assert!((100.0..132.0).contains(&ping.median) && (200.0..232.0).contains(&ping.worst), "{ping:?}");
    assert!(status.to_string().ends_with("; 2 shots, 1 hits, 2 refused as already-claimed"), "{status}");

    duel.game.run(1.0);
    let status = duel.game.server().take_status();
    assert_eq!((status.ticks, status.shots, status.refused.len()), (64, 0, 0));
}

#[test]
fn ticks_are_timed_by_the_clock_that_is_given_and_skipped_ones_are_counted_apart() {
    thread_local! {
        static STARTED: Instant = Instant::now();
        static READINGS: Cell<u64> = const { Cell::new(0) };
    }
    // Reading n is n squared milliseconds, so that ticks take 1, 5, 9, 13 and 17.
    fn now() -> Instant {
        let reading = READINGS.replace(READINGS.get() + 1);
        STARTED.with(|started| *started + ms(reading * reading))
    }
    let mut server = Server::new(Rules::default(), 1).unwrap();
    server.time_ticks(now);
    (0..4).for_each(|_| _ = server.catch_up(server.next_tick_at()));
    server.catch_up(server.next_tick_at() + ms(2000));
    let status = server.take_status();
    assert_eq!(status.to_string(), "0 players; 5 ticks of 9.00 ms, worst 17.00, and 128 skipped; 0 shots, 0 hits");
    assert_eq!(server.take_status().tick_ms, None);
}

#[test]
fn a_tick_is_late_if_it_keeps_a_player_waiting_for_over_two_milliseconds() {
    let mut server = Server::new(Rules::default(), 1).unwrap();
    server.catch_up(server.next_tick_at() + ms(10));
    let (_client_end, server_end, _) = Link::default().connect(&hitreg_net::VirtualClock::default(), 1);
    server.accept(server_end).unwrap();
    for lateness in [0, 2, 3, 10] {
        server.catch_up(server.next_tick_at() + ms(lateness));
    }
    let status = server.take_status();
    assert!(status.late_ticks == 2 && status.to_string().contains("5 ticks, 2 late;"), "{status}");
}
