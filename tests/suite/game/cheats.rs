use hitreg::nalgebra::Vector3;
use hitreg_game::Checks;
use hitreg_game::protocol::ReportedTime;
use hitreg_game::range::Cheat;

use super::*;

#[test]
fn every_cheat_fails_while_honest_clients_lose_nothing_and_succeeds_with_its_check_off() {
    type Switch = fn(&mut Checks) -> &mut bool;
    let cases: [(Cheat, Switch); 12] = [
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
    ];
    for (cheat, switch) in cases {
        let [on, off] = [true, false].map(|is_on| {
            range::run("smg", 300, |range| (range.cheat, *switch(&mut range.rules.checks)) = (Some(cheat), is_on))
        });
        range::assert_agrees(&on);
        let (on, off) = (on.cheat.unwrap(), off.cheat.unwrap());
        assert!(on.attempts >= 4 && on.succeeded == 0 && off.succeeded > 0, "{cheat:?}: {on:?} {off:?}");
    }
}

#[test]
fn a_request_cannot_name_the_view_of_even_one_tick_before() {
    let mut duel = Duel::new(Rules::default());
    let before = duel.game.client(duel.shooter).view().unwrap();
    let mut shot = duel.fire_unclaimed("pistol");
    shot.hit_time = ReportedTime::View(before);
    duel.claim(&shot);
    assert_eq!((duel.refusals(), duel.health()), (vec![Reason::ChangedTime], 100.0));
}

#[test]
fn five_copies_of_one_shot_count_once_and_five_shots_in_one_burst_all_count() {
    let rules = || rules_with_weapon("kind = 'hitscan'\ndamage = 10");
    let mut duel = Duel::new(rules());
    let shot = duel.fire_unclaimed("custom");
    (0..5).for_each(|_| duel.claim(&shot));
    assert_eq!(duel.health(), 90.0);
    assert_eq!(duel.game.server().refusals(duel.shooter).collect::<Vec<_>>(), [(Reason::AlreadyClaimed, 4)]);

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
    let cases =
        [(990.0, 0.0, None), (990.0, 4.0, Some(Reason::WrongScatter)), (30_010.0, 0.0, Some(Reason::OutOfRange))];
    for (distance, aside, refusal) in cases {
        let mut duel = Duel::new(Rules::default());
        let mut shot = duel.fire_unclaimed("pistol");
        let (start, line) = (shot.trace_start.point(), shot.hit_locations[0].point() - shot.trace_start.point());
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
    assert_eq!((duel.refusals(), duel.health()), (vec![Reason::WrongFlightTime], 100.0));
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
