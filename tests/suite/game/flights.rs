//! Projectiles that the server flies, and melee.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg_game::{Arena, ServerEvent};

use super::*;

#[test]
fn a_rocket_flies_in_its_owners_view_and_hits_a_target_that_is_led_on_the_screen() {
    let mut duel = Duel::new(Rules::default());
    duel.game.server().teleport(duel.target, [1000.0, -850.0, 0.0]);
    duel.game.controls(duel.target).walk.y = 1.0;
    duel.game.run(1.0);
    let chest = duel.game.client(duel.shooter).drawn_hitbox(duel.target, "spine_03").unwrap().location;
    // 10 m take two thirds of a second, in which the target runs 4 m.
    duel.game.controls(duel.shooter).aim = Aim::At(chest + Vector3::y() * 400.0);
    let shot = duel.fire("rocket");
    assert_eq!(duel.health(), 0.0);
    let Some(Reply::Hit(damage)) = duel.game.reply(duel.shooter, shot.id) else { panic!() };
    assert_eq!((damage.len(), damage[0].splash), (1, false));
    assert_eq!(duel.game.seen(duel.shooter, shot.id), [damage[0].hit]);
}

#[test]
fn splash_falls_off_with_distance_stops_at_walls_and_is_judged_in_the_owners_view() {
    let arena = Arena::default().wall([1015.0, 0.0, 150.0], [10.0, 50.0, 150.0], 0.0);
    let mut game = Harness::new(rules(|rules| (rules.arena, rules.lethal) = (arena, false)), 1).unwrap();
    let shooter = game.join(Link::with_ping_ms(200.0), [0.0; 3]);
    let [near, half, far, hidden, escaped] =
        [[900.0, 100.0], [999.0, 380.0], [999.0, -560.0], [1100.0, 0.0], [900.0, -100.0]]
            .map(|[x, y]| game.join(Link::default(), [x, y, 0.0]));
    game.controls(shooter).aim = Aim::At(Point3::new(1000.0, 0.0, 155.0));
    game.run(2.0);
    game.fire(shooter, "rocket").unwrap();
    game.run(0.6);
    game.server().teleport(escaped, [-5000.0, 0.0, 0.0]);
    game.run(1.0);
    let [near, half, far, hidden, escaped] =
        [near, half, far, hidden, escaped].map(|player| game.server().health(player).unwrap());
    assert_eq!([near, far, hidden, escaped], [1.0, 100.0, 100.0, 1.0]);
    // Its arm is 30 cm nearer than its feet, so half-way from 200 to 500 cm.
    assert!((half - 50.0).abs() < 1.0, "{half}");
}

#[test]
fn a_projectile_in_the_present_can_be_dodged_and_is_corrected_by_one_snapshot() {
    for (flight, dodges, health) in [("present", false, 90.0), ("present", true, 100.0), ("owner-view", true, 90.0)] {
        let keys = format!("kind = 'projectile'\ndamage = 10\nspeed = 1000\ngravity = 0\nflight = '{flight}'");
        let mut duel = Duel::new(rules_with_weapon(&keys));
        duel.fire("custom");
        duel.game.run(0.9);
        duel.game.controls(duel.target).walk.y = f32::from(dodges);
        assert_eq!(duel.health(), health, "{flight}");
        if !dodges {
            let Some(ServerEvent::Judged { rewound, .. }) = duel.game.server().poll_event() else { panic!() };
            assert_eq!(rewound, Some(1.0 / 32.0));
        }
    }
}

#[test]
fn clients_extrapolate_a_server_flown_projectile_until_it_lands() {
    let mut duel = Duel::new(Rules::default());
    let watcher = duel.game.join(Link::with_ping_ms(250.0), [0.0, 900.0, 0.0]);
    duel.game.run(2.0);
    duel.fire("rocket");
    duel.game.run(0.5);
    // It left the server 4 ticks after the trigger, and the owner has flown one step more than 0.5 s.
    for (player, seconds) in [(watcher, 28.0 / 64.0), (duel.shooter, 33.0 / 64.0)] {
        let [(owner, location)] = duel.game.client(player).projectiles()[..] else { panic!() };
        assert!(owner == duel.shooter && (location.x - 1500.0 * seconds).abs() < 5.0, "{location}");
    }
    duel.game.run(0.5);
    assert_eq!(duel.game.client(watcher).projectiles(), []);
}

#[test]
fn an_owner_who_stops_sending_cannot_leave_a_rocket_hanging() {
    let mut duel = Duel::new(Rules::default());
    duel.fire("rocket");
    duel.game.freeze(duel.shooter, ms(6000));
    assert_eq!(duel.health(), 0.0);
}

#[test]
fn a_knife_cuts_everyone_in_its_cone_as_they_were_seen() {
    let mut game = Harness::new(Rules::default(), 1).unwrap();
    let attacker = game.join(Link::with_ping_ms(200.0), [0.0; 3]);
    let targets = [[150.0, 0.0], [120.0, 120.0], [20.0, 150.0], [300.0, 0.0]]
        .map(|[x, y]| game.join(Link::default(), [x, y, 0.0]));
    game.run(2.0);
    game.server().teleport(targets[0], [5000.0, 0.0, 0.0]);
    game.run(0.1);
    game.fire(attacker, "knife").unwrap();
    game.run(0.5);
    assert_eq!(targets.map(|target| game.server().health(target).unwrap()), [50.0, 50.0, 100.0, 100.0]);
}

#[test]
fn the_range_agrees_on_the_knife_and_the_rocket() {
    range::assert_agrees(&range::run("knife", 300, |_| {}));
    let rocket = range::run("rocket", 300, |_| {});
    assert!(rocket.seen_hits > 15 && rocket.splash > 15, "{rocket:?}");
    assert_eq!((rocket.confirmed, rocket.phantom), (rocket.seen_hits, 0));
}
