//! A server whose loop stops for a while.

use super::*;

#[test]
fn shots_from_one_second_after_a_pause_of_the_server_all_confirm() {
    for pause in [200, 1200, 3000, 10_000].map(ms) {
        let mut duel = Duel::new(rules(|rules| rules.lethal = false));
        duel.game.set_frame_rate(duel.shooter, 144.0);
        duel.game.controls(duel.target).walk.y = 0.3;
        duel.game.pause_server(pause);
        duel.game.run(pause.as_secs_f64() + 1.0);
        for _ in 0..10 {
            let shot = duel.fire("pistol");
            duel.game.run(0.3);
            assert!(matches!(duel.game.reply(duel.shooter, shot.id), Some(Reply::Hit(_))), "{pause:?}");
        }
    }
}

#[test]
fn the_range_loses_hits_to_a_long_pause_and_recovers_within_a_second() {
    for (weapon, pause) in [("smg", 1200), ("rifle", 3000), ("smg", 10_000)] {
        let score = range::run(weapon, 600, |range| range.pause = Some(ms(pause)));
        assert!(score.lost > 0 && score.confirmed > 100 && score.recovered_ms.unwrap() < 1000, "{score:?}");
    }
}

/// The released way to run a server: one `tick` for each that is due, however many that is.
#[test]
fn a_server_that_runs_every_tick_that_it_missed_recovers_too() {
    let clock = hitreg_net::VirtualClock::default();
    let rules = rules(|rules| rules.lethal = false);
    let (client_end, server_end, _) = Link::with_ping_ms(120.0).connect(&clock, 1);
    let mut server = hitreg_game::Server::new(rules.clone(), 1).unwrap();
    let mut client = hitreg_game::Client::new(rules, client_end).unwrap();
    let shooter = server.accept(server_end).unwrap();
    server.teleport(shooter, [0.0; 3]);
    let mut controls = hitreg_game::Controls::default();
    controls.aim = Aim::AtHitbox(server.add_target([1000.0, 0.0, 0.0]).unwrap(), 0);
    for now in (0..64 * 9).map(|tick| Duration::from_secs(tick) / 64) {
        clock.advance_to(now);
        while server.next_tick_at() <= now && !(2..5).contains(&now.as_secs()) {
            server.tick();
        }
        controls.trigger = (now.as_secs() == 6).then(|| "pistol".into());
        client.receive(now);
        client.send(&controls);
    }
    let hits = std::iter::from_fn(|| client.poll_event())
        .filter(|event| matches!(event, ClientEvent::Judged(_, Reply::Hit(_))));
    assert_eq!(hits.count(), 10);
}
