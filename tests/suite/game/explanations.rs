//! Each kind of shot is measured and told as what it is.

use hitreg_game::Arena;

use super::*;

/// A target that is one ball of radius 20, at the height of the muzzle and `away` along X. The shooter faces `yaw`.
fn words(weapon: &str, arena: Arena, away: f32, yaw: f32) -> String {
    let mut rules = rules_with_weapon(weapon);
    let ball = "hitbox = [{ bone = 'head', shape = 'sphere', radius = 20, location = [0, 0, 155] }]";
    rules.rig = hitreg::rig::Rig::from_toml(ball).unwrap();
    rules.arena = arena;
    let mut duel = Duel::new(rules);
    duel.game.server().teleport(duel.target, [away, 0.0, 0.0]);
    duel.game.controls(duel.shooter).aim = Aim::Along(Rotator::new(0.0, yaw, 0.0));
    duel.game.run(1.0);
    duel.game.server().keep_records(true);
    duel.fire("custom");
    duel.records()[0].explain().join(" ")
}

fn wall_at(x: f32) -> Arena {
    Arena::default().wall([x, 0.0, 150.0], [10.0, 400.0, 150.0], 0.0)
}

#[track_caller]
fn assert_says(words: String, expected: &[&str]) {
    assert!(expected.iter().all(|phrase| words.contains(phrase)), "{words}");
}

#[test]
fn a_swing_is_measured_from_its_edge_and_not_from_its_aim() {
    let knife = "kind = 'melee'\ndamage = 1\nrange = 250\nangle = 100";
    // 30 degrees outside its side, at 90 cm, is 45 cm to the middle of the ball.
    assert_says(words(knife, Arena::default(), 90.0, 80.0), &["The edge of its swing was 25.0 cm from the head"]);
    assert_says(words(knife, Arena::default(), 300.0, 40.0), &["The edge of its swing was 30.0 cm from the head"]);
    assert_says(
        words(knife, wall_at(100.0), 200.0, 0.0),
        &["blocked by wall 0", "reached the head", "wall 0 stood between"],
    );

    // The blade passes the target near the end of its swing.
    let sword = "kind = 'melee'\ndamage = 1\nrange = 220\nangle = 120\nswing_time = 0.25";
    assert_says(
        words(sword, Arena::default(), 300.0, -45.0),
        &["The edge of its blade's arc was 60.0 cm from the head"],
    );
    // Its blade starts 100 cm out, and is 5 cm thick.
    let pike = "kind = 'melee'\ndamage = 1\nrange = 1005\nswing_time = 0.25";
    assert_says(words(pike, Arena::default(), 60.0, 0.0), &["The edge of its blade's arc was 15.0 cm from"]);
}

#[test]
fn a_blast_names_whom_it_hurt_or_how_far_it_fell_short_or_what_hid_them() {
    // It flies 400 cm along X, and a blast stands back by 0.2% of its radius.
    let bomb = "kind = 'projectile'\ndamage = 80\nspeed = 800\ngravity = 0\nfuse = 0.5\nblast_outer = 200";
    let hurt = "Its blast, which reaches 200 cm, hit player1 for 39.8 (100 cm from its centre).";
    assert_says(words(bomb, Arena::default(), 520.0, 0.0), &["hit only with its blast", hurt]);
    assert_says(words(bomb, Arena::default(), 650.0, 0.0), &["The edge of its blast was 30.4 cm from", "hit nobody."]);
    assert_says(words(bomb, wall_at(450.0), 550.0, 0.0), &["Its blast reached player1, but wall 0 stood"]);
}

#[test]
fn a_beam_ends_at_its_range_a_bullet_names_what_it_went_through_and_a_grenade_its_bounce() {
    let beam = "kind = 'hitscan'\ndamage_per_second = 10\nrange = 500";
    assert_says(words(beam, Arena::default(), 600.0, 0.0), &["Its beam reached the end of its range 80.0 cm from"]);

    let carbine = "kind = 'hitscan'\ndamage = 10\nwall_penetration = 30";
    assert_says(words(carbine, wall_at(300.0), 600.0, 0.0), &["hit player1 in the head", "It went through wall 0"]);
    let two_walls = wall_at(300.0).wall([400.0, 0.0, 150.0], [10.0, 400.0, 150.0], 0.0);
    assert_says(words(carbine, two_walls, 600.0, 0.0), &["blocked by wall 1", "It went through wall 0."]);

    let ball = "kind = 'projectile'\ndamage = 1\nspeed = 2000\ngravity = 0\nbounces = 1\nrestitution = 1";
    assert_says(words(ball, wall_at(-300.0), 600.0, 180.0), &["hit player1 in the head", "It had bounced by then."]);
}

#[test]
fn a_flight_says_that_its_target_had_died_when_it_got_there() {
    for (dies, keys) in [(true, ""), (true, "blast_outer = 200"), (false, "")] {
        let rocket = format!("kind = 'projectile'\ndamage = 1\nspeed = 1000\ngravity = 0\n{keys}");
        let mut duel = Duel::new(rules_with_weapon(&rocket));
        duel.game.server().keep_records(true);
        duel.game.fire(duel.shooter, "custom").unwrap();
        duel.game.run(0.4);
        if dies {
            duel.game.server().set_health(duel.target, 0.0);
        }
        duel.game.run(4.0);
        let words = duel.records()[0].explain().join(" ");
        assert_eq!(words.contains("It reached player1, who was dead by then."), dies, "{words}");
    }
}

#[test]
fn a_projectile_that_a_wall_stops_is_told_of_whom_it_was_heading_for_and_not_of_one_behind_the_shooter() {
    let mut duel = Duel::new(rules(|rules| rules.arena = wall_at(500.0)));
    duel.game.join(Link::default(), [-120.0, 0.0, 0.0]);
    duel.game.run(1.0);
    duel.game.server().keep_records(true);
    duel.fire("rifle");
    let words = duel.records()[0].explain().join(" ");
    assert_says(words, &["was stopped by wall 0", "It ended on wall 0 before it came as far as player1."]);
}

#[test]
#[should_panic(expected = "knows of no such shot")]
fn a_shot_that_was_never_fired_is_no_miss() {
    let mut duel = Duel::new(Rules::default());
    duel.game.expect_miss(duel.shooter, hitreg_game::protocol::ShotId(3));
}

#[test]
#[should_panic(expected = "knows of no such shot")]
fn a_shot_that_never_arrives_is_no_miss() {
    let mut duel = Duel::new(Rules::default());
    duel.game.link(duel.shooter).set(Link::default().loss_percent(100.0));
    let shot = duel.game.fire(duel.shooter, "pistol").unwrap();
    duel.game.expect_miss(duel.shooter, shot.id);
}
