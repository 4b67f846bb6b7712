use hitreg::Refusal;
use hitreg_game::{RewindBy, ServerEvent};

use super::*;

/// At 100 Hz, so that every delay is whole ticks: a ping of 80 ms, and others drawn 30 ms late.
fn duel(change: impl FnOnce(&mut Rules)) -> Duel {
    let mut rules = rules(change);
    (rules.tick_rate, rules.snapshot_rate, rules.interpolation_delay) = (100, 100, 0.03..=0.03);
    Duel::over(Link::with_ping_ms(80.0), rules)
}

fn rewound_ms(mut duel: Duel) -> f64 {
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
    let Some(ServerEvent::Judged { rewound, .. }) = duel.game.server().poll_event() else { panic!() };
    (rewound.unwrap() * 1000.0).round()
}

#[test]
fn a_ping_of_80_ms_and_a_delay_of_30_rewind_by_110() {
    for method in [RewindBy::Ping, RewindBy::Timestamp, RewindBy::Tick, RewindBy::Snapshots] {
        assert_eq!(rewound_ms(duel(|rules| rules.rewind_by = method).strafing()), 110.0, "{method}");
    }
    assert_eq!(rewound_ms(duel(|rules| rules.rewind_by = RewindBy::SingleTrip)), 80.0);
}

/// The newest frame is one tick old.
const PRESENT_MS: f64 = 10.0;

#[test]
fn opting_out_still_corrects_the_interpolation_delay_unless_that_is_off_too() {
    let mut player_out = duel(|_| {});
    player_out.game.controls(player_out.shooter).opt_out = true;
    assert_eq!(rewound_ms(player_out), 30.0);
    assert_eq!(rewound_ms(duel(|rules| rules.opt_out = true)), 30.0);
    assert_eq!(rewound_ms(duel(|rules| (rules.opt_out, rules.correct_opted_out) = (true, false))), PRESENT_MS);
    assert_eq!(rewound_ms(duel(|rules| rules.rewind_by = RewindBy::None)), PRESENT_MS);
}

#[test]
fn above_the_ping_cut_off_a_shot_is_traced_in_the_present_and_does_damage_once() {
    assert_eq!(rewound_ms(duel(|rules| rules.max_ping = Some(0.07))), PRESENT_MS);
    assert_eq!(rewound_ms(duel(|rules| rules.max_ping = Some(0.09))), 110.0);
}

#[test]
fn the_host_of_a_listen_server_sees_each_tick_at_once_and_is_judged_on_it() {
    let mut game = Harness::new(Rules::default(), 1).unwrap();
    let host = game.host([0.0; 3]);
    let target = game.join(Link::default(), [1000.0, 0.0, 0.0]);
    game.controls(target).walk.y = 1.0;
    game.aim_at(host, target, "hand_l");
    game.run(1.0);
    // Seven ticks apart, so that one shot is in a tick of which other clients get no snapshot.
    for _ in 0..2 {
        let shot = game.fire(host, "pistol").unwrap();
        assert_eq!(game.client(host).view_time().unwrap().0, game.now().as_secs_f64());
        game.run(6.0 / 64.0);
        let Some(Reply::Hit(damage)) = game.reply(host, shot.id) else { panic!() };
        assert_eq!(game.seen(host, shot.id), [damage[0].hit]);
    }
}

#[test]
fn after_a_freeze_of_3_s_old_shots_are_refused_and_new_ones_confirm_within_1_s() {
    let mut duel = Duel::new(Rules::default()).strafing();
    duel.game.link(duel.shooter).set(Link::with_ping_ms(120.0).loss_percent(100.0));
    let old = duel.fire("pistol");
    duel.game.link(duel.shooter).set(Link::with_ping_ms(120.0));
    duel.game.freeze(duel.shooter, ms(3000));
    duel.game.run(3.5);
    duel.fire("pistol");
    duel.game.run(0.5);
    assert_eq!(duel.game.server().health(duel.target), Some(70.0));
    assert_eq!(duel.game.reply(duel.shooter, old.id), Some(Reply::Refused(Refusal::TooOld.into())));
}

#[test]
fn the_more_a_method_knows_of_the_view_the_more_it_confirms_of_the_same_shots() {
    let scores = [RewindBy::Snapshots, RewindBy::Timestamp, RewindBy::Tick, RewindBy::Ping, RewindBy::None]
        .map(|method| range::run("pistol", 1000, |range| range.rules.rewind_by = method));
    for pair in scores.windows(2) {
        assert!(pair[0].seen_hits == pair[1].seen_hits && pair[0].confirmed > pair[1].confirmed, "{pair:?}");
    }
}
