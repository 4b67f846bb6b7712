use hitreg::Refusal;
use hitreg::nalgebra::Vector3;
use hitreg::referee::Drawn;
use hitreg_game::protocol::ShotId;
use hitreg_game::{Arena, RewindBy, ServerEvent};

use super::*;

#[test]
fn a_headshot_on_a_running_target_is_confirmed_and_the_reply_names_the_box() {
    let mut duel = Duel::new(Rules::default()).strafing();
    let shot = duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
    let Some(Reply::Hit(damage)) = duel.game.reply(duel.shooter, shot.id) else { panic!() };
    assert_eq!((damage.len(), damage[0].amount, damage[0].hit.victim), (1, 30.0, duel.target));
    assert_eq!(duel.game.hitbox_name(damage[0].hit), "head");
}

#[test]
fn the_originals_formula_misses_because_it_ignores_how_late_others_are_drawn() {
    for method in [RewindBy::SingleTrip, RewindBy::None] {
        let mut duel = Duel::new(rules(|rules| rules.rewind_by = method)).strafing();
        let shot = duel.fire("pistol");
        assert_eq!(duel.game.seen(duel.shooter, shot.id).len(), 1);
        assert_eq!(duel.health(), 100.0);
    }
}

#[test]
fn a_client_draws_others_one_trip_and_its_delay_late() {
    for delay in [0.05, 0.1] {
        let mut duel = Duel::over(Link::with_ping_ms(125.0), rules(|rules| rules.interpolation_delay = delay..=delay));
        let lag = duel.game.now().as_secs_f64() - duel.game.client(duel.shooter).view_time().unwrap().0;
        assert!((lag - 0.0625 - delay).abs() < 0.001, "{lag}");
    }
}

#[test]
fn pings_snapshots_and_calls_are_all_delayed_by_the_link() {
    let mut duel =
        Duel::over(Link::with_ping_ms(100.0), rules(|rules| (rules.tick_rate, rules.snapshot_rate) = (100, 100)));
    assert_eq!(duel.game.client(duel.shooter).connection().clock().single_trip_time(), Some(ms(50)));

    duel.fire("pistol");
    duel.game.run(0.04);
    assert_eq!(duel.game.server().health(duel.target), Some(100.0));
    duel.game.tick();
    assert_eq!(duel.game.server().health(duel.target), Some(70.0));

    duel.game.server().teleport(duel.shooter, [0.0, 900.0, 0.0]);
    duel.game.run(0.05);
    assert_eq!(duel.game.client(duel.shooter).position().unwrap().y, 0.0);
    duel.game.tick();
    assert_eq!(duel.game.client(duel.shooter).position().unwrap().y, 900.0);
}

#[test]
fn a_resent_shot_keeps_its_view() {
    let mut duel = Duel::new(Rules::default()).strafing();
    duel.game.link(duel.shooter).set(Link::with_ping_ms(120.0).loss_percent(100.0));
    duel.fire("pistol");
    duel.game.run(0.2);
    assert_eq!(duel.game.server().health(duel.target), Some(100.0));
    duel.game.link(duel.shooter).set(Link::with_ping_ms(120.0));
    assert_eq!(duel.health(), 70.0);
}

#[test]
fn a_shot_that_arrives_after_the_window_is_refused_as_too_old() {
    let mut duel = Duel::new(Rules::default());
    duel.game.link(duel.shooter).stall(ms(400));
    duel.fire("pistol");
    assert_eq!(duel.refusals(), [Foul::Rewind(Refusal::TooOld)]);
    assert_eq!(duel.health(), 100.0);
}

#[test]
fn a_view_holds_across_a_long_gap_and_shots_in_it_confirm() {
    let mut duel = Duel::new(Rules::default()).strafing();
    let mut deaf = Link::with_ping_ms(120.0);
    deaf.down.loss = 1.0;
    duel.game.link(duel.shooter).set(deaf);
    duel.game.run(0.13);
    duel.game.link(duel.shooter).set(Link::with_ping_ms(120.0));
    duel.game.run(0.05);
    let Drawn::View(view) = duel.fire("pistol").hit_time else { panic!() };
    assert_eq!(view.older(), view.newer());
    assert_eq!(duel.health(), 70.0);
}

#[test]
fn a_shooter_who_has_not_yet_heard_of_its_teleport_still_hits() {
    let mut duel = Duel::new(Rules::default());
    duel.game.controls(duel.shooter).walk.y = 1.0;
    duel.game.aim_at(duel.shooter, duel.target, "head");
    duel.game.run(0.3);
    duel.game.server().teleport(duel.shooter, [-3000.0, 0.0, 0.0]);
    assert_eq!(duel.fire("pistol").trace_start.point().x, 0.0);
    assert_eq!(duel.health(), 70.0);
    assert_eq!(duel.fire("pistol").trace_start.point().x, -3000.0);
    assert_eq!(duel.health(), 40.0);
}

#[test]
fn a_claim_through_a_wall_is_blocked() {
    let mut duel =
        Duel::new(rules(|rules| rules.arena = Arena::default().wall([500.0, 0.0, 150.0], [10.0, 200.0, 150.0], 0.0)));
    let shot = duel.fire_unclaimed("pistol");
    duel.claim(&shot);
    assert_eq!(duel.health(), 100.0);
    assert_eq!(duel.game.reply(duel.shooter, shot.id), Some(Reply::Blocked));
}

#[test]
fn requests_that_do_not_fit_their_shot_are_refused() {
    let mut duel = Duel::new(Rules::default());
    let shooter = duel.shooter;
    let target = duel.target;
    for case in 0..5 {
        let Shot { id, trace_start, hit_locations, hit_time, .. } = duel.fire_unclaimed("pistol");
        let mut server = duel.game.client(shooter).server();
        match case {
            0 => server.score_request(ShotId(id.0 + 1), target, trace_start, hit_locations[0], hit_time),
            1 => server.score_request(id, PlayerId(99), trace_start, hit_locations[0], hit_time),
            2 => server.score_request(id, shooter, trace_start, hit_locations[0], hit_time),
            3 => server.score_request(
                id,
                target,
                (trace_start.point() + Vector3::x() * 900.0).into(),
                hit_locations[0],
                hit_time,
            ),
            _ => server.shotgun_score_request(id, vec![target], trace_start, hit_locations, hit_time),
        }
        .unwrap();
        duel.game.run(0.2);
    }
    let expected = [
        Foul::UnknownShot,
        Refusal::UnknownCharacter.into(),
        Refusal::SelfHit.into(),
        Foul::FarMuzzle,
        Foul::WrongWeapon,
    ];
    assert_eq!(duel.refusals(), expected);
    assert_eq!(duel.health(), 100.0);
}

#[test]
fn a_malformed_call_is_reported_and_the_match_goes_on() {
    let mut duel = Duel::new(Rules::default());
    let garbage = hitreg_net::Call::encode(hitreg_net::Delivery::Reliable, 1, &7_u8).unwrap();
    duel.game.client(duel.shooter).server().0.send(garbage).unwrap();
    duel.game.tick();
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
    let Some(ServerEvent::Malformed(player, error)) = duel.game.server().poll_event() else { panic!() };
    assert_eq!((player, error.to_string().as_str()), (duel.shooter, "malformed score_request: it is cut short"));
}

#[test]
fn ten_pellets_from_one_seed_are_the_same_on_both_sides_and_each_counts_once() {
    let mut duel = Duel::new(rules(|rules| (rules.audit_shots, rules.lethal) = (true, false))).strafing();
    duel.game.aim_at(duel.shooter, duel.target, "spine_03");
    let shot = duel.fire("shotgun");
    let health = duel.health();
    let seen = duel.game.seen(duel.shooter, shot.id);
    let distinct: std::collections::HashSet<_> = shot.hit_locations.iter().collect();
    assert!(distinct.len() == 10 && (3..10).contains(&seen.len()), "{seen:?}");
    // The audit scatters on the server, from the seed alone.
    assert!(duel.game.events(duel.shooter).contains(&ClientEvent::Audited(shot.id, seen.clone())));
    let damage: f32 = seen.iter().map(|&hit| if duel.game.hitbox_name(hit) == "head" { 15.0 } else { 8.0 }).sum();
    assert_eq!(health, 100.0 - damage);
}

#[test]
fn a_slow_projectile_must_lead_a_crossing_target() {
    for (lead, health) in [(200.0, 90.0), (0.0, 100.0)] {
        let mut duel = Duel::new(rules_with_weapon("kind = 'projectile'\ndamage = 10\nspeed = 5000\ngravity = 0"));
        duel.game.server().teleport(duel.target, [2500.0, -400.0, 0.0]);
        duel.game.controls(duel.target).walk.y = 400.0 / 600.0;
        duel.game.run(1.0);
        let chest = duel.game.client(duel.shooter).drawn_hitbox(duel.target, "spine_03").unwrap().location;
        duel.game.controls(duel.shooter).aim = Aim::At(chest + Vector3::y() * lead);
        duel.fire("custom");
        assert_eq!(duel.health(), health);
    }
}

#[test]
fn a_projectile_may_fly_for_longer_than_the_history() {
    let mut duel = Duel::new(rules_with_weapon("kind = 'projectile'\ndamage = 10\nspeed = 900\ngravity = 0"));
    duel.fire("custom");
    duel.game.run(1.0);
    assert_eq!(duel.game.server().health(duel.target), Some(100.0));
    assert_eq!(duel.health(), 90.0);
}

#[test]
fn the_aim_follows_its_target_whatever_other_controls_are_set() {
    let mut duel = Duel::new(Rules::default());
    duel.game.controls(duel.shooter).crouch = true;
    let mut duel = duel.strafing();
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
}

#[test]
fn a_projectile_is_claimed_by_hand_with_what_its_landing_gives() {
    let mut duel = Duel::new(rules_with_weapon("kind = 'projectile'\ndamage = 10\nspeed = 6400\ngravity = 0"));
    let shot = duel.fire_unclaimed("custom");
    duel.game.run(0.2);
    let (last_step, hit_time) = duel.game.landed(duel.shooter, shot.id).unwrap();
    // A step is 1 m, and the head's face is just short of 10 m away.
    assert_eq!(last_step, 9);
    let mut server = duel.game.client(duel.shooter).server();
    server
        .projectile_score_request(shot.id, duel.target, shot.trace_start, shot.initial_velocity, last_step, hit_time)
        .unwrap();
    assert_eq!(duel.health(), 90.0);
}
