use hitreg_game::Arena;

use super::*;

/// The shooter, 100 ms from the server, fires this many ticks of 10 ms before it dies there.
fn trade(trades: bool, ticks_before_death: i32) -> (f32, Vec<Foul>) {
    let rules = rules(|rules| (rules.tick_rate, rules.snapshot_rate, rules.trades) = (100, 50, trades));
    let mut duel = Duel::over(Link::with_ping_ms(200.0), rules);
    duel.game.aim_at(duel.target, duel.shooter, "head");
    // The target has no lag, so its shot of tick 9 kills in tick 10.
    for tick in 0..20 {
        duel.game.tick_with(|player, _, controls| {
            let fires_at = if player == duel.target { 9 } else { 10 - ticks_before_death };
            controls.trigger =
                (tick == fires_at).then(|| if player == duel.target { "sniper" } else { "pistol" }.into());
        });
        assert_eq!(duel.game.server().health(duel.shooter) == Some(0.0), tick >= 10);
    }
    (duel.health(), duel.refusals())
}

#[test]
fn a_shot_fired_before_its_shooter_died_counts_if_trades_are_on_and_a_later_one_never() {
    let refused = (100.0, vec![Foul::DeadShooter]);
    assert_eq!([trade(true, 5), trade(true, 1)], [(70.0, vec![]), (70.0, vec![])]);
    for (trades, ticks_before_death) in [(false, 5), (true, -1), (false, -1)] {
        assert_eq!(trade(trades, ticks_before_death), refused);
    }
}

#[test]
fn the_cover_limit_spares_a_victim_who_has_been_hidden_for_longer() {
    for (limit, health) in [(None, 70.0), (Some(0.25), 70.0), (Some(0.05), 100.0)] {
        let wall = Arena::default().wall([900.0, 1000.0, 150.0], [10.0, 800.0, 150.0], 0.0);
        let mut duel = Duel::new(rules(|rules| (rules.arena, rules.cover_limit) = (wall, limit)));
        duel.game.controls(duel.target).walk.y = 1.0;
        // Seen at the wall's edge, and 220 ms past it when the shot arrives.
        while duel.game.client(duel.shooter).drawn_hitbox(duel.target, "head").unwrap().location.y < 195.0 {
            duel.game.tick();
        }
        duel.fire("pistol");
        assert_eq!(duel.health(), health);
        assert_eq!(duel.refusals().contains(&Foul::BehindCover), health == 100.0);
    }
}

#[test]
fn the_server_judges_a_door_as_the_shooter_saw_it() {
    // It is so fast that it covers the line of fire until 3 s, and again from 12 s.
    let door = Arena::default().door([500.0, 0.0, 150.0], [10.0, 50.0, 150.0], 0.0, [0.0, 0.0, 1e5], 12.0);
    for (seen_at, health) in [(2.95, 100.0), (11.93, 70.0)] {
        let mut duel = Duel::new(rules(|rules| rules.arena = door.clone()));
        while duel.game.client(duel.shooter).view_time().unwrap().0 < seen_at - 0.02 {
            duel.game.tick();
        }
        let shot = duel.fire_unclaimed("pistol");
        duel.claim(&shot);
        assert_eq!(duel.health(), health);
    }
}

#[test]
fn a_deathmatch_has_deaths_trades_and_shots_behind_cover() {
    let score = range::run("smg", 3000, |range| range.rules.lethal = true);
    assert!(score.deaths > 50 && score.gone > 0 && score.trades > 0 && score.behind_cover > 0, "{score:?}");
    assert!(score.wrong_box == 0 && score.lost <= score.refused["dead-shooter"], "{score:?}");
    assert_eq!((score.refused.len(), score.phantom), (1, 0));

    let strict = range::run("smg", 3000, |range| {
        (range.rules.lethal, range.rules.trades, range.rules.cover_limit) = (true, false, Some(0.05));
    });
    // A true tie is a trade whatever the rules.
    assert!(strict.trades * 2 < score.trades, "{} and {}", strict.trades, score.trades);
    assert!(strict.longest_behind_cover_ms <= 50 && score.longest_behind_cover_ms > 50);
}
