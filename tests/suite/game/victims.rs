//! A hit from the side of its victim.

use hitreg::nalgebra::Point3;
use hitreg_game::Arena;
use hitreg_game::range::Range;

use super::*;

/// Their centres along Y. Each is 150 cm wide and 20 thick, halfway between the two sides.
const PILLARS: [f32; 7] = [-900.0, -600.0, -300.0, 0.0, 300.0, 600.0, 900.0];

fn is_hidden(from: Point3<f32>, to: Point3<f32>) -> bool {
    let [near, far] = [490.0, 510.0].map(|x| from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x));
    PILLARS.iter().any(|centre| near.min(far) < centre + 75.0 && near.max(far) > centre - 75.0)
}

fn number_before(words: &str, phrase: &str) -> f32 {
    words.split_once(phrase).expect(words).0.split(' ').next_back().unwrap().parse().unwrap()
}

#[test]
fn a_deathmatch_has_each_death_and_the_time_behind_cover_that_the_true_positions_give() {
    let mut rules = rules_with_weapon("kind = 'hitscan'\ndamage = 35");
    let ball = "hitbox = [{ bone = 'head', shape = 'sphere', radius = 5, location = [0, 0, 155] }]";
    rules.rig = hitreg::rig::Rig::from_toml(ball).unwrap();
    rules.arena =
        PILLARS.iter().fold(Arena::default(), |arena, &y| arena.wall([500.0, y, 150.0], [10.0, 75.0, 150.0], 0.0));
    rules.respawn_delay = 0.5;
    let tick = 1.0 / f64::from(rules.tick_rate);
    let mut duel = Duel::over(Link::with_ping_ms(200.0), rules);
    let Duel { shooter, target, .. } = duel;
    duel.game.link(target).set(Link::with_ping_ms(80.0));
    duel.game.run(3.0);
    duel.game.server().keep_records(true);

    let (mut places, mut records, mut deaths) = (Vec::new(), Vec::new(), 0);
    for count in 0..4000 {
        let server = duel.game.server();
        if server.position(target).unwrap().x < 900.0 {
            server.teleport(target, [1000.0, 0.0, 0.0]);
        }
        duel.game.controls(target).walk.y = if count / 170 % 2 == 0 { 1.0 } else { -1.0 };
        duel.game.controls(shooter).trigger = (count < 3900).then(|| "custom".to_owned());
        duel.game.tick();
        let server = duel.game.server();
        places.push((server.now().0, server.position(target).unwrap()));
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Recorded(record) => records.push(record),
                ServerEvent::Died { .. } => deaths += 1,
                _ => {}
            }
        }
    }
    assert!(deaths > 20 && records.iter().map(|record| record.kills().len()).sum::<usize>() == deaths, "{deaths}");

    let (mut hidden_hits, mut open_hits) = (0, 0);
    for record in records.iter().filter(|record| !record.hurt().is_empty()) {
        let words = record.explain().join(" ");
        if words.contains("teleported") {
            continue;
        }
        let muzzle = record.paths()[0][0];
        let before = places.iter().rev().skip_while(|(time, _)| *time > record.arrived().0 + tick / 2.0);
        let hidden: Vec<_> = before.take_while(|(_, place)| is_hidden(muzzle, *place)).collect();
        let millis = f64::from(record.behind_cover_ms().unwrap());
        assert!(
            (millis - hidden.len() as f64 * tick * 1000.0).abs() <= tick * 1000.0 + 1.0,
            "{}: {words}",
            hidden.len()
        );
        if let ([(_, now), .., (_, first)], true) = (&hidden[..], millis > 0.0) {
            hidden_hits += 1;
            assert!((number_before(&words, " cm past the edge") - (now - first).norm()).abs() < 20.0, "{words}");
            let parts = [" ms of their own ping", " ms of the ping of player0", " ms of interpolation"];
            let [own, shooters, delay] = parts.map(|phrase| number_before(&words, phrase));
            assert!((own - 80.0).abs() < 20.0 && (shooters - 200.0).abs() < 20.0, "{words}");
            assert!((shooters + delay - number_before(&words, " ms back")).abs() <= 1.0, "{words}");
            assert_eq!(own + shooters + delay, number_before(&words, " ms after being"));
        }
        open_hits += usize::from(millis == 0.0);
    }
    assert!(hidden_hits > 10 && open_hits > 10, "{hidden_hits} {open_hits}");
}

#[test]
fn every_weapons_deaths_are_in_its_records_and_so_are_those_by_a_players_own_blast() {
    let mut range = Range::default();
    range.rules.lethal = true;
    range.rules.weapons.add(include_str!("../../../examples/arsenal.toml")).unwrap();
    range.link = Link::with_ping_ms(200.0).loss_percent(5.0);
    for (weapon, shots) in
        [("shotgun", 150), ("rifle", 150), ("rocket", 150), ("sticky", 80), ("beam", 1500), ("sword", 80)]
    {
        range.shots = shots;
        let mut kills = 0;
        let score = range.run_recorded(weapon, |_| {}, |shot| kills += shot.kills().len() as u64).unwrap();
        assert!(kills > 0 && kills == score.deaths, "{weapon}: {kills} of {}", score.deaths);
    }

    let rocket = "kind = 'projectile'\ndamage = 100\nspeed = 1500\nblast_outer = 300\nself_damage = 1";
    let mut duel = Duel::new(rules_with_weapon(rocket));
    duel.game.server().keep_records(true);
    duel.game.server().set_health(duel.shooter, 1.0);
    duel.game.controls(duel.shooter).aim = Aim::At([60.0, 0.0, 0.0].into());
    duel.fire("custom");
    assert_eq!(duel.records()[0].kills(), ["player0"]);
}

#[test]
fn a_death_that_the_game_declares_a_moment_after_a_hit_is_its_kill_and_a_later_one_is_not() {
    for (seconds, kills) in [(0.05, 1), (0.2, 0)] {
        let mut duel = Duel::new(Rules::default());
        let Duel { shooter, target, .. } = duel;
        duel.game.server().keep_records(true);
        duel.fire("pistol");
        duel.game.run_until(|game| game.server().health(target) < Some(100.0));
        duel.game.run(seconds);
        duel.game.server().hurt(target, shooter, 100.0);
        assert_eq!(duel.records()[0].kills().len(), kills);
    }
}

#[test]
fn a_teleport_behind_a_wall_is_named_and_is_not_cover() {
    let arena = Arena::default().wall([1500.0, 0.0, 150.0], [10.0, 400.0, 150.0], 0.0);
    let mut duel = Duel::new(rules(|rules| (rules.arena, rules.cover_limit) = (arena, Some(0.02))));
    duel.game.server().keep_records(true);
    duel.game.server().teleport(duel.target, [2000.0, 0.0, 0.0]);
    duel.game.run(0.05);
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
    let record = &duel.records()[0];
    let words = record.explain().join(" ");
    assert!(record.behind_cover_ms() == Some(0) && words.contains("Before it arrived, player1 teleported."), "{words}");
}

#[test]
fn a_victim_of_a_bullet_through_a_wall_was_hidden_and_one_of_a_bolt_is_measured_from_its_muzzle() {
    let mut rules =
        rules_with_weapon("kind = 'hitscan'\ndamage = 10\nwall_penetration = 30\nserver_side_rewind = false");
    rules.arena = Arena::default().wall([500.0, 0.0, 150.0], [10.0, 400.0, 150.0], 0.0);
    let mut duel = Duel::new(rules);
    duel.game.server().keep_records(true);
    duel.fire("custom");
    assert!(duel.records()[0].behind_cover_ms() >= Some(480));

    // The wall hides all beyond y = -60 on the target's line. The bolt's last step begins past it.
    let mut rules = rules_with_weapon("kind = 'projectile'\ndamage = 10\nspeed = 20000\ngravity = 0");
    rules.arena = Arena::default().wall([500.0, -430.0, 150.0], [10.0, 400.0, 150.0], 0.0);
    let mut duel = Duel::over(Link::with_ping_ms(300.0), rules);
    duel.game.server().keep_records(true);
    duel.game.controls(duel.target).walk.y = -1.0;
    duel.game.run(0.15);
    duel.fire("custom");
    assert!(duel.records()[0].behind_cover_ms() > Some(100));
}

#[test]
fn a_time_to_kill_includes_the_charge_and_a_beam_has_one_before_its_first_kill() {
    let mut range = Range::default();
    let weapons = "[[weapon]]\nname = 'lance'\nkind = 'hitscan'\ndamage = 1000\nfire_delay = 0.1\ncharge_time = 0.75\n\
        [[weapon]]\nname = 'beam'\nkind = 'hitscan'\ndamage_per_second = 50";
    range.rules.weapons.add(weapons).unwrap();
    range.shots = 100;
    // Each hit kills at once, so all of the time is the charge. Bots do not always wait for a full one.
    assert!((0.3..=0.75).contains(&range.run("lance", |_| {}).unwrap().time_to_kill_s.unwrap()));
    // It takes 2 s with no miss.
    let beam = range.run("beam", |_| {}).unwrap();
    assert!(beam.kills == 0 && (2.0..4.0).contains(&beam.time_to_kill_s.unwrap()), "{beam:?}");
}
