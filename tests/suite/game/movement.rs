use hitreg::nalgebra::{Point3, Vector2};
use hitreg_game::Arena;
use hitreg_game::range::Cheat;

use super::*;

/// A player who has been walking along X for a while.
fn walker(link: Link, rules: Rules) -> (Harness, PlayerId) {
    let mut game = Harness::new(rules, 1).unwrap();
    let player = game.join(link, [0.0; 3]);
    game.run(3.0);
    game.controls(player).walk.x = 1.0;
    game.run(1.0);
    (game, player)
}

/// The distance of each correction, and whether it snapped.
fn corrections(game: &mut Harness, player: PlayerId) -> Vec<(f32, bool)> {
    let correction = |event| {
        if let ClientEvent::Corrected { distance, snapped, .. } = event { Some((distance, snapped)) } else { None }
    };
    game.events(player).drain(..).filter_map(correction).collect()
}

fn positions(game: &mut Harness, player: PlayerId) -> [Point3<f32>; 2] {
    [game.client(player).position().unwrap(), game.server().position(player).unwrap()]
}

#[test]
fn a_client_moves_at_once_and_predicts_the_server_exactly_among_walls() {
    let link = Link::with_ping_ms(200.0).jitter_ms(30.0).loss_percent(10.0);
    let (mut game, player) = walker(link, rules(|rules| rules.arena = Arena::with_cover()));
    for turn in 0..60 {
        let controls = game.controls(player);
        (controls.walk, controls.jump) = (Vector2::new((turn as f32).cos(), (turn as f32).sin()), turn % 5 == 0);
        game.run(0.3);
    }
    *game.controls(player) = Default::default();
    game.run(2.0);
    let [before, on_server] = positions(&mut game, player);
    assert_eq!((before, corrections(&mut game, player)), (on_server, vec![]));
    game.controls(player).walk.y = 1.0;
    game.tick();
    assert_eq!(positions(&mut game, player).map(|feet| feet == before), [false, true]);
}

#[test]
fn after_a_stall_half_a_second_of_backlog_runs_and_older_movement_is_dropped() {
    for (stall, dropped) in [(450, 0.0), (750, 150.0), (2000, 900.0)] {
        let (mut game, player) = walker(Link::with_ping_ms(125.0), Rules::default());
        game.link(player).stall(ms(stall));
        game.run(4.0);
        let total: f32 = corrections(&mut game, player).iter().map(|&(distance, _)| distance).sum();
        // A long backlog takes another round trip to drain, which makes it later still.
        assert!(total >= dropped - 20.0 && total <= dropped * 1.1, "{stall}: {total}");
    }
}

#[test]
fn at_600_ms_with_stalls_a_walker_never_snaps_with_slack_and_does_without() {
    for (slack, snaps) in [(200.0, false), (0.0, true)] {
        let (mut game, player) = walker(Link::with_ping_ms(600.0).jitter_ms(20.0), rules(|rules| rules.slack = slack));
        let mut least_step = f32::MAX;
        for tick in 0..64 * 60 {
            if tick % 200 == 0 {
                game.link(player).stall(ms(750));
            }
            let before = game.client(player).position().unwrap().x;
            game.tick();
            least_step = least_step.min(game.client(player).position().unwrap().x - before);
        }
        let corrections = corrections(&mut game, player);
        assert!(corrections.len() >= 19 && corrections.iter().all(|&(_, snapped)| snapped == snaps), "{corrections:?}");
        assert_eq!(least_step < 0.0, snaps);
    }
}

/// How far short of where it stopped the walker ends, if it stops as a stall ends in which it went `turned` ticks along Y.
fn shortfall_of_a_stop(rules: Rules, stall: u64, turned: u32) -> f32 {
    let (mut game, player) = walker(Link::with_ping_ms(125.0), rules);
    game.link(player).stall(ms(stall));
    game.controls(player).walk = Vector2::y();
    game.run(f64::from(turned) / 64.0);
    game.controls(player).walk = Vector2::x();
    game.run(stall as f64 / 1000.0 - f64::from(turned) / 64.0);
    game.controls(player).walk.x = 0.0;
    let stopped = game.client(player).position().unwrap();
    game.run(3.0);
    let [drawn, on_server] = positions(&mut game, player);
    assert_eq!(drawn, on_server);
    (stopped - on_server).norm()
}

#[test]
fn a_stop_is_accepted_within_the_slack_and_never_through_a_wall() {
    assert_eq!(shortfall_of_a_stop(Rules::default(), 750, 0), 0.0);
    assert!(shortfall_of_a_stop(rules(|rules| rules.slack = 100.0), 750, 0) > 130.0);
    assert!(shortfall_of_a_stop(Rules::default(), 1000, 0) > 280.0);
    // The server drops the sidestep, so it passes on the other side of a wall that runs along X.
    let wall = Arena::default().wall([1200.0, 70.0, 100.0], [500.0, 2.0, 100.0], 0.0);
    assert_eq!(shortfall_of_a_stop(Rules::default(), 750, 15), 0.0);
    assert!(shortfall_of_a_stop(rules(|rules| rules.arena = wall), 750, 15) > 130.0);
}

#[test]
fn a_stop_does_not_undo_a_teleport() {
    let (mut game, player) = walker(Link::with_ping_ms(125.0), Rules::default());
    game.controls(player).walk.x = 0.3;
    game.run(1.0);
    game.controls(player).walk.x = 0.0;
    game.run(0.03);
    let aside = game.server().position(player).unwrap() + hitreg::nalgebra::Vector3::y() * 100.0;
    game.server().teleport(player, aside);
    game.run(1.0);
    assert_eq!(positions(&mut game, player).map(|feet| feet.y), [100.0; 2]);
}

#[test]
fn a_shot_leaves_from_where_the_shooter_stood_although_the_server_dropped_its_movement() {
    let mut duel = Duel::new(Rules::default());
    duel.game.controls(duel.shooter).walk.y = 1.0;
    duel.game.aim_at(duel.shooter, duel.target, "head");
    // Snapshots still arrive, so the view is fresh.
    let mut mute = Link::with_ping_ms(120.0);
    mute.up.loss = 1.0;
    duel.game.link(duel.shooter).set(mute);
    duel.game.run(0.7);
    duel.game.link(duel.shooter).set(Link::with_ping_ms(120.0));
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
    assert!(corrections(&mut duel.game, duel.shooter)[0].0 > 100.0);
}

#[test]
fn a_speed_hack_gains_no_more_than_jitter_allows_in_a_minute_and_gains_with_the_guard_off() {
    let hack = |guard| {
        let score = range::run("pistol", 400, |range| {
            (range.players, range.cheat, range.rules.checks.speed) = (2, Some(Cheat::SpeedHack), guard);
        });
        score.cheat.unwrap()
    };
    let guarded = hack(true);
    let unguarded = hack(false);
    assert!(guarded.attempts > 300 && guarded.succeeded == 0 && guarded.gained_cm <= 50.0, "{guarded:?}");
    assert!(unguarded.succeeded > 50, "{unguarded:?}");
}

#[test]
fn pausing_does_not_save_time_up_for_a_dash() {
    let (mut game, player) = walker(Link::with_ping_ms(125.0), Rules::default());
    game.freeze(player, ms(450));
    game.run(1.5);
    let before = game.server().position(player).unwrap().x;
    game.set_clock_rate(player, 4.0);
    game.run(1.0);
    assert!(game.server().position(player).unwrap().x - before <= 600.0 + 2.0 * 9.375);
}

/// How unevenly a target whose input comes every 4 ticks moves on the shooter's screen, in cm a tick.
fn unevenness(skip_correction: f64) -> f32 {
    let mut duel =
        Duel::new(rules(|rules| (rules.skip_correction, rules.lethal) = (skip_correction, false))).strafing();
    let mut drawn = Vec::new();
    let mut shots = Vec::new();
    for tick in 0..256 {
        if tick % 4 == 0 {
            duel.game.link(duel.target).stall(ms(62));
        }
        drawn.push(duel.game.client(duel.shooter).drawn_hitbox(duel.target, "pelvis").unwrap().location.y);
        if tick % 23 == 22 { shots.push(duel.fire("pistol")) } else { duel.game.tick() }
    }
    duel.game.run(1.0);
    for shot in shots {
        let Some(Reply::Hit(damage)) = duel.game.reply(duel.shooter, shot.id) else { panic!() };
        assert_eq!(duel.game.seen(duel.shooter, shot.id), [damage[0].hit]);
    }
    drawn[32..].windows(2).map(|pair| (pair[1] - pair[0] - 9.375).abs()).sum::<f32>() / 223.0
}

#[test]
fn skip_correction_smooths_a_target_whose_input_comes_in_bursts_and_shots_at_it_confirm() {
    let with = unevenness(0.05);
    let without = unevenness(0.0);
    println!("uneven by {with} cm a tick with skip correction, and {without} without");
    assert!(with < 1.0 && without > 5.0);
}

#[test]
fn skip_correction_goes_50_ms_at_most_stops_at_walls_and_leaves_the_true_position() {
    // The walker is at x = 600 when its link stalls, and is 34 cm in radius.
    for (wall_at, shown) in [(5000.0, 630.0), (655.0, 611.0)] {
        let arena = Arena::default().wall([wall_at, 0.0, 100.0], [10.0, 100.0, 100.0], 0.0);
        let (mut game, player) = walker(Link::default(), rules(|rules| rules.arena = arena));
        let watchers = [60.0, 0.0].map(|ping| game.join(Link::with_ping_ms(ping), [0.0, 900.0, 0.0]));
        game.link(player).stall(ms(5000));
        game.run(1.0);
        assert_eq!(game.server().position(player).unwrap().x.round(), 600.0);
        for watcher in watchers {
            assert!((game.client(watcher).drawn_hitbox(player, "pelvis").unwrap().location.x - shown).abs() < 0.5);
        }
    }
}
