use hitreg::nalgebra::Vector3;
use hitreg::referee::Checks;
use hitreg::referee::Drawn;
use hitreg_game::Arena;
use hitreg_game::range::{Cheat, Hunt};

use super::*;

#[test]
fn every_cheat_fails_while_honest_clients_lose_nothing_and_succeeds_with_its_check_off() {
    type Switch = fn(&mut Checks) -> &mut bool;
    let cases: [(Cheat, Switch); 15] = [
        (Cheat::Backtrack, |checks| &mut checks.view),
        (Cheat::Future, |checks| &mut checks.view),
        (Cheat::StretchedView, |checks| &mut checks.view),
        (Cheat::FarMuzzle, |checks| &mut checks.muzzle),
        (Cheat::Wallbang, |checks| &mut checks.walls),
        (Cheat::RapidFire, |checks| &mut checks.rate_of_fire),
        (Cheat::Replay, |checks| &mut checks.once),
        (Cheat::ExtraPellets, |checks| &mut checks.scatter),
        (Cheat::TightSpread, |checks| &mut checks.scatter),
        (Cheat::FastBullet, |checks| &mut checks.projectile),
        (Cheat::WeaponSwap, |checks| &mut checks.weapon),
        (Cheat::SelfHit, |checks| &mut checks.self_hit),
        (Cheat::LagSwitch, |checks| &mut checks.age),
        (Cheat::ThroughCover, |checks| &mut checks.flight),
        (Cheat::Flood, |checks| &mut checks.cost),
    ];
    for (cheat, switch) in cases {
        let [on, off] = [true, false].map(|is_on| {
            range::run("smg", 300, |range| (range.cheat, *switch(&mut range.rules.checks)) = (Some(cheat), is_on))
        });
        range::assert_agrees(&on);
        let on = on.cheat.unwrap();
        let off = off.cheat.unwrap();
        assert!(on.attempts >= 4 && on.succeeded == 0 && off.succeeded > 0, "{cheat:?}: {on:?} {off:?}");
    }
}

#[test]
fn no_lie_about_lag_place_or_stance_gains_while_honest_clients_lose_nothing() {
    use Cheat::*;
    for cheat in [GhostMuzzle, DeadTrade, StopWalk, SeedHunt, Hover, CrouchTap] {
        let score = range::run("smg", 300, |range| range.cheat = Some(cheat));
        range::assert_agrees(&score);
        let score = score.cheat.unwrap();
        assert!(score.attempts >= 20 && score.succeeded == 0, "{cheat:?}: {score:?}");
    }
}

#[test]
fn a_hunt_finds_what_each_check_stops_and_cuts_it_down() {
    type Switch = fn(&mut Checks) -> &mut bool;
    let cases: [(Switch, &str, &str); 5] = [
        (|checks| &mut checks.muzzle, "muzzle", ""),
        (|checks| &mut checks.walls, "clear-line", ""),
        (|checks| &mut checks.once, "damage", "three times"),
        (|checks| &mut checks.speed, "speed", ""),
        (|checks| &mut checks.rate_of_fire, "rate-of-fire", "every command"),
    ];
    for (switch, invariant, trick) in cases {
        let mut hunt = Hunt::default();
        *switch(&mut hunt.rules.checks) = false;
        let mut findings = (1..400).filter_map(|seed| hunt.run(seed).unwrap());
        let finding = findings.find(|finding| finding.invariant == invariant).expect(invariant);
        assert!(finding.tricks.len() <= 2 && finding.tricks.concat().contains(trick), "{finding}");
        assert_eq!(hunt.run(finding.seed).unwrap(), Some(finding.clone()));
        assert_eq!(Hunt::default().run(finding.seed).unwrap(), None);
    }
}

#[test]
fn a_burst_that_lies_down_hides_no_shot_and_a_stop_does_not_renew_the_place_that_a_teleport_has_left() {
    for seed in [2686, 3133, 12438] {
        assert_eq!(Hunt::default().run(seed).unwrap(), None);
    }
}

#[test]
fn a_player_whom_a_train_shoves_along_is_no_finding() {
    let mut hunt = Hunt::default();
    hunt.rules.arena = Arena::named("train").unwrap();
    assert_eq!(hunt.run(1486).unwrap(), None);
}

#[test]
fn a_hunt_plays_under_a_mode_of_ones_own() {
    struct Peace;
    impl hitreg_game::GameMode for Peace {
        fn on_hit(&mut self, _: &mut hitreg_game::Match, _: &hitreg_game::ConfirmedHit) -> Option<f32> {
            None
        }
    }
    let mut hunt = Hunt::default();
    hunt.rules.checks.once = false;
    let seed = (1..400).find(|&seed| hunt.run(seed).unwrap().is_some()).unwrap();
    hunt.set_mode(|| Peace);
    assert_eq!(hunt.run(seed).unwrap(), None);
}

#[test]
fn a_dragged_view_gains_no_more_than_the_greatest_delay_allows_and_a_held_one_no_more_than_the_window() {
    let gain = |cheat, max_delay: f64, window| {
        let score = range::run("smg", 600, |range| {
            range.cheat = Some(cheat);
            range.rules.interpolation_delay = 0.05..=max_delay;
            range.rules.history.max_record_time = hitreg::Window::Seconds(window);
        });
        score.cheat.unwrap().gained_ms
    };
    // An honest view is at least 50 ms behind the snapshots, and 170 ms behind the server. A view may trail by 32 ms.
    for (cheat, max_delay, window, most) in [
        (Cheat::DragView, 0.15, 0.5, 132.0),
        (Cheat::DragView, 0.08, 0.5, 62.0),
        (Cheat::HoldView, 0.15, 0.5, 330.0),
        (Cheat::HoldView, 0.15, 0.3, 130.0),
    ] {
        let gained = gain(cheat, max_delay, window);
        assert!((most / 3.0..=most).contains(&gained), "{cheat:?} {max_delay} {window}: {gained}");
    }
}

#[test]
fn a_bullet_that_a_door_or_a_bystander_stopped_cannot_be_claimed_beyond_it() {
    // It stays shut for the first 100 s.
    let door = Arena::default().door([500.0, 0.0, 150.0], [10.0, 50.0, 150.0], 0.0, [0.0, 200.0, 0.0], 400.0);
    for (arena, has_bystander, health) in
        [(door, false, 100.0), (Arena::default(), true, 100.0), (Arena::default(), false, 80.0)]
    {
        let mut duel = Duel::new(rules(|rules| rules.arena = arena));
        if has_bystander {
            duel.game.server().add_target([500.0, 0.0, 0.0]).unwrap();
        }
        duel.game.controls(duel.shooter).aim = Aim::At([1000.0, 0.0, 130.0].into());
        duel.game.run(0.5);
        let Shot { id, trace_start, initial_velocity, .. } = duel.fire_unclaimed("rifle");
        // A step is 234 cm, so the target is in step 4.
        duel.game.run(4.0 / 64.0);
        let client = duel.game.client(duel.shooter);
        let hit_time = Drawn::View(client.view().unwrap());
        client.server().projectile_score_request(id, duel.target, trace_start, initial_velocity, 4, hit_time).unwrap();
        assert_eq!(duel.health(), health);
        assert_eq!(duel.refusals().contains(&Foul::BeyondImpact), health == 100.0);
    }
}

#[test]
fn a_request_cannot_name_the_view_of_even_one_tick_before() {
    let mut duel = Duel::new(Rules::default());
    let before = duel.game.client(duel.shooter).view().unwrap();
    let mut shot = duel.fire_unclaimed("pistol");
    shot.hit_time = Drawn::View(before);
    duel.claim(&shot);
    assert_eq!((duel.refusals(), duel.health()), (vec![Foul::ChangedTime], 100.0));
}

#[test]
fn five_copies_of_one_shot_count_once_and_five_shots_in_one_burst_all_count() {
    let rules = || rules_with_weapon("kind = 'hitscan'\ndamage = 10");
    let mut duel = Duel::new(rules());
    let shot = duel.fire_unclaimed("custom");
    (0..5).for_each(|_| duel.claim(&shot));
    assert_eq!(duel.health(), 90.0);
    assert_eq!(duel.game.server().refusals(duel.shooter).collect::<Vec<_>>(), [(Foul::AlreadyClaimed, 4)]);

    let mut rules = rules();
    rules.history.max_record_time = hitreg::Window::Seconds(1.0);
    let mut duel = Duel::new(rules);
    duel.game.link(duel.shooter).stall(ms(500));
    duel.game.controls(duel.shooter).trigger = Some("custom".into());
    duel.game.run(0.45);
    duel.game.controls(duel.shooter).trigger = None;
    assert_eq!(duel.game.server().health(duel.target), Some(100.0));
    assert_eq!(duel.health(), 50.0);
}

#[test]
fn a_hit_location_is_anywhere_on_its_bullets_line_within_range() {
    let cases = [(990.0, 0.0, None), (990.0, 4.0, Some(Foul::WrongScatter)), (30_010.0, 0.0, Some(Foul::OutOfRange))];
    for (distance, aside, refusal) in cases {
        let mut duel = Duel::new(Rules::default());
        let mut shot = duel.fire_unclaimed("pistol");
        let start = shot.trace_start.point();
        let line = shot.hit_locations[0].point() - shot.trace_start.point();
        shot.hit_locations[0] = (start + line.normalize() * distance + Vector3::y() * aside).into();
        duel.claim(&shot);
        assert_eq!(duel.refusals(), Vec::from_iter(refusal));
        assert_eq!(duel.health() < 100.0, refusal.is_none());
    }
}

#[test]
fn a_projectile_cannot_be_claimed_before_it_has_flown() {
    let mut duel = Duel::new(Rules::default());
    let Shot { id, trace_start, initial_velocity, hit_time, .. } = duel.fire_unclaimed("rifle");
    let mut server = duel.game.client(duel.shooter).server();
    // It would arrive in step 4.
    server.projectile_score_request(id, duel.target, trace_start, initial_velocity, 4, hit_time).unwrap();
    assert_eq!((duel.refusals(), duel.health()), (vec![Foul::WrongFlightTime], 100.0));
}

#[test]
fn an_honest_client_is_refused_for_nothing_but_age_on_a_terrible_link() {
    let score = range::run("rifle", 1500, |range| {
        range.link = Link::with_ping_ms(200.0).jitter_ms(90.0).loss_percent(30.0);
        range.link = range.link.clone().each_way(|way| (way.burst, way.reordering, way.duplication) = (6.0, 0.3, 0.1));
    });
    assert!(score.refused.keys().all(|&reason| reason == "too-old") && score.confirmed > 500, "{score:?}");
    assert_eq!((score.wrong_box, score.phantom), (0, 0));
}
