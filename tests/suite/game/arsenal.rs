//! The weapons of `examples/arsenal.toml`, and the keys that they show.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg_game::{Arena, FireError, Mark, Weapons};

use super::*;

const ARSENAL: &str = include_str!("../../../examples/arsenal.toml");

fn armed(change: impl FnOnce(&mut Rules)) -> Rules {
    rules(|rules| {
        rules.weapons.add(ARSENAL).unwrap();
        rules.health = 1000.0;
        change(rules);
    })
}

impl Duel {
    /// The health that one shot costs the target.
    fn damage(&mut self, weapon: &str) -> f32 {
        let before = self.game.server().health(self.target).unwrap();
        let shot = self.fire(weapon);
        self.game.explain(self.shooter, shot.id);
        before - self.game.server().health(self.target).unwrap()
    }

    fn move_target(&mut self, feet: [f32; 3]) {
        self.game.server().teleport(self.target, feet);
        self.game.run(1.0);
    }

    fn aim(&mut self, pitch: f32, yaw: f32) {
        self.game.controls(self.shooter).aim = Aim::Along(Rotator::new(pitch, yaw, 0.0));
    }

    fn hold(&mut self, weapon: &str, seconds: f64) {
        self.game.controls(self.shooter).trigger = Some(weapon.to_owned());
        self.game.run(seconds);
        self.game.controls(self.shooter).trigger = None;
    }

    fn shots(&mut self) -> Vec<Shot> {
        let events = self.game.events(self.shooter).drain(..);
        events.filter_map(|event| if let ClientEvent::Fired(shot) = event { Some(shot) } else { None }).collect()
    }
}

fn direction(shot: &Shot) -> Rotator {
    Rotator::facing(shot.hit_locations[0].point() - shot.trace_start.point())
}

#[test]
fn each_weapon_that_is_judged_as_seen_confirms_every_seen_hit_and_reaches_kills() {
    let mut weapons = Weapons::built_in();
    for weapon in weapons.add(ARSENAL).unwrap().into_iter().filter(|weapon| weapon != "flak") {
        for level in ["yard", "tower"] {
            let score = range::run(&weapon, if weapon == "beam" { 1000 } else { 200 }, |range| {
                range.rules.weapons = weapons.clone();
                range.rules.arena = Arena::named(level).unwrap();
            });
            assert!(score.seen_hits > 15 && score.confirmed == score.seen_hits, "{score:?}");
            assert!(score.phantom == 0 && score.refused.is_empty() && score.kills > 0, "{score:?}");
        }
    }
    assert_eq!(weapons.warnings(), []);
}

#[test]
fn the_ranges_time_to_kill_is_that_of_a_weapon_whose_every_hit_kills_or_none_does() {
    for (damage, time) in [(100, Some(0.0)), (0, None)] {
        let rules = rules_with_weapon(&format!("kind = 'hitscan'\ndamage = {damage}"));
        let score = range::run("custom", 100, |range| range.rules.weapons = rules.weapons);
        assert_eq!((score.kills, score.time_to_kill_s), (time.map_or(0, |_| score.confirmed), time));
    }
    // Five body shots, 0.1 s apart, or more if some miss.
    let time = range::run("pistol", 500, |_| {}).time_to_kill_s.unwrap();
    assert!((0.4..1.5).contains(&time), "{time}");
}

#[test]
fn recoil_follows_its_pattern_recovers_and_cannot_be_claimed_away() {
    let keys = "kind = 'hitscan'\ndamage = 1\nrecoil = [[1, 0], [2, -1]]\nrecoil_recovery = 1";
    let mut duel = Duel::new(rules_with_weapon(keys));
    duel.aim(0.0, 90.0);
    duel.hold("custom", 0.35);
    // Half a second of rest, after the delay, takes the second kick back.
    duel.game.run(0.5 + 0.1 - 0.04);
    duel.fire("custom");
    duel.game.run(1.5);
    duel.fire("custom");
    let expected = [[0.0, 90.0], [1.0, 90.0], [3.0, 89.0], [3.0, 89.0], [1.0, 90.0], [0.0, 90.0]];
    let found: Vec<_> = duel.shots().iter().map(direction).collect();
    let is_near =
        |(found, [pitch, yaw]): (&Rotator, [f32; 2])| (found.pitch - pitch).abs().max((found.yaw - yaw).abs()) < 0.1;
    assert!(found.len() == 6 && found.iter().zip(expected).all(is_near), "{found:?}");

    duel.game.aim_at(duel.shooter, duel.target, "head");
    duel.game.run(1.5);
    let first = duel.fire_unclaimed("custom");
    duel.game.run(0.1);
    let mut kicked = duel.fire_unclaimed("custom");
    kicked.hit_locations = first.hit_locations;
    duel.claim(&kicked);
    duel.game.expect_refusal(duel.shooter, kicked.id, Foul::WrongScatter);
}

#[test]
fn running_scatters_a_shot_even_after_one_command_of_standing_still() {
    let widest = |walk: f32, rest: f64| {
        let mut duel = Duel::new(rules_with_weapon("kind = 'hitscan'\ndamage = 1\nmoving_scatter = 80"));
        duel.aim(0.0, 90.0);
        for _ in 0..40 {
            duel.game.controls(duel.shooter).walk.y = walk;
            duel.game.run(0.25);
            duel.game.controls(duel.shooter).walk.y = 0.0;
            duel.game.run(rest);
            duel.fire("custom");
        }
        duel.shots().iter().map(|shot| direction(shot).forward().angle(&Vector3::y()).to_degrees()).fold(0.0, f32::max)
    };
    // 80 cm at 8 m is 5.7 degrees.
    let found = [widest(1.0, 1.0 / 64.0), widest(0.5, 0.0), widest(1.0, 0.25)];
    assert!((4.0..5.8).contains(&found[0]) && (2.0..2.9).contains(&found[1]) && found[2] < 0.05, "{found:?}");
}

#[test]
fn a_bullet_loses_damage_by_the_surface_and_thickness_of_each_wall_whatever_its_client_claims() {
    let wall = |x: u32, thickness: f32, surface: &str| {
        format!("[[box]]\nlocation = [{x}, 0, 0]\nextent = [{}, 200, 300]\nsurface = '{surface}'\n", thickness / 2.0)
    };
    let cart = "[[mover]]\nname = 'cart'\nspeed = 1\npath = [[500, 0, 0], [500, 9, 0]]\nbox = { extent = [2, 99, 300], surface = 'metal' }";
    for (walls, share) in [
        (wall(300, 20.0, "Wood"), 0.75),
        (wall(300, 20.0, "wood") + &wall(600, 9.0, "glass"), 0.55),
        (wall(300, 30.0, "wood") + &wall(320, 30.0, "wood"), 0.375),
        (wall(300, 24.0, "concrete"), 0.04),
        (wall(300, 26.0, "concrete"), 0.0),
        (cart.to_owned(), 0.5),
    ] {
        let mut duel =
            Duel::new(armed(|rules| rules.arena = Arena::from_toml(&format!("floor = true\n{walls}")).unwrap()));
        assert!((duel.damage("carbine") - 70.0 * share).abs() < 0.1, "{walls}");
        let health = duel.health();
        let shot = duel.shots().remove(0);
        duel.claim(&shot);
        assert_eq!(duel.health(), health);
    }
    let mut duel = Duel::new(armed(|_| {}));
    duel.game.server().spawn_cover("shield", [500.0, 0.0, 0.0], [4.5, 99.0, 300.0], Rotator::default());
    duel.game.run(0.5);
    assert!((duel.damage("carbine") - 56.0).abs() < 0.1);
}

#[test]
fn a_reserve_runs_out_and_both_ends_refill_it_alike_through_loss_and_stalls() {
    let keys = "kind = 'hitscan'\ndamage = 0\nmagazine = 3\nreserve = 4\nreload_time = 0.2\nscatter = 5";
    let mut duel = Duel::over(Link::with_ping_ms(120.0).jitter_ms(30.0).loss_percent(15.0), rules_with_weapon(keys));
    let shooter = duel.shooter;
    duel.hold("custom", 3.0);
    let client = duel.game.client(shooter);
    assert_eq!((client.can_fire("custom"), client.reserve("custom")), (Err(FireError::Empty), Some(0)));
    assert_eq!(duel.shots().len(), 7);

    for round in 0..40 {
        duel.game.server().resupply(shooter);
        duel.hold("custom", 0.05 * f64::from(round));
    }
    assert_eq!(duel.refusals(), []);
    duel.game.link(shooter).stall(ms(8000));
    duel.game.server().respawn(shooter, [0.0; 3]);
    duel.hold("custom", 12.0);
    duel.game.server().resupply(shooter);
    duel.game.run(1.0);
    duel.shots();
    duel.hold("custom", 3.0);
    assert_eq!((duel.refusals(), duel.shots().len()), (vec![], 7));
}

fn blasts(duel: &mut Duel) -> Vec<Point3<f32>> {
    let marks = duel.game.client(duel.shooter).take_marks().into_iter();
    marks.filter_map(|mark| if let Mark::Blast { centre, .. } = mark { Some(centre) } else { None }).collect()
}

#[test]
fn a_projectile_with_a_fuse_explodes_where_its_life_ends_and_no_stall_or_claim_moves_that() {
    for (life, damage) in [("lifetime", 0.0), ("fuse", 40.0)] {
        let keys = format!(
            "kind = 'projectile'\ndamage = 40\nspeed = 1800\ngravity = 0\n{life} = 0.5\nblast_inner = 150\nblast_outer = 200"
        );
        let mut duel = Duel::new(rules_with_weapon(&keys));
        assert_eq!(duel.damage("custom"), damage);
        assert!(blasts(&mut duel).iter().map(|centre| centre.x.round()).eq((damage > 0.0).then_some(900.0)));

        let shot = duel.fire("custom");
        let mut server = duel.game.client(duel.shooter).server();
        server
            .projectile_score_request(shot.id, duel.target, shot.trace_start, shot.initial_velocity, 1, shot.hit_time)
            .unwrap();
        duel.game.run(0.3);
        duel.game.freeze(duel.shooter, ms(3000));
        duel.game.run(4.0);
        assert_eq!((duel.health(), duel.refusals().len()), (100.0 - 2.0 * damage, 1));
    }
}

#[test]
fn a_grenade_bounces_back_off_a_wall_hurts_its_owner_and_pushes_them() {
    let keys = "kind = 'projectile'\ndamage = 80\nspeed = 1000\ngravity = 0\nbounces = 1\nfuse = 1
blast_inner = 400\nblast_outer = 600\nself_damage = 0.5\nknockback = 400";
    let mut rules = rules_with_weapon(keys);
    rules.arena = Arena::default().wall([0.0, 515.0, 0.0], [500.0, 10.0, 500.0], 0.0);
    let mut duel = Duel::new(rules);
    duel.aim(0.0, 90.0);
    assert_eq!(duel.damage("custom"), 0.0);
    // 5 m out in half a second, and back at half the speed for the other half.
    assert!((blasts(&mut duel)[0] - Point3::new(0.0, 250.0, 155.0)).norm() < 2.0);
    duel.game.run(1.0);
    assert_eq!(duel.game.client(duel.shooter).health(), Some(60.0));
    // 400 cm/s brakes in 40 cm.
    let feet = duel.game.server().position(duel.shooter).unwrap();
    assert!((-50.0..-33.0).contains(&feet.y), "{feet}");
}

#[test]
fn a_grenade_comes_to_rest_where_all_draw_it_and_its_edge_does_the_least_damage() {
    let mut duel =
        Duel::new(rules_with_weapon("kind = 'projectile'\ndamage = 1\nspeed = 500\nbounces = 9\nlifetime = 9"));
    duel.aim(0.0, 90.0);
    duel.fire("custom");
    duel.game.run(5.0);
    let [own, seen] = [duel.shooter, duel.target].map(|player| duel.game.client(player).projectiles()[0].1);
    assert!(own.z < 5.5 && (own - seen).norm() < 20.0, "{own} {seen}");

    let keys = "kind = 'projectile'\ndamage = 90\nspeed = 1\ngravity = 0\nfuse = 0.1\nblast_outer = 1000\nblast_least_damage = 10";
    let mut duel = Duel::new(rules_with_weapon(keys));
    assert!((10.0..15.0).contains(&duel.damage("custom")));
}

#[test]
fn a_beam_does_its_damage_each_second_at_any_tick_rate() {
    for (tick_rate, delay) in [(10, ""), (30, "fire_delay = 0"), (64, ""), (128, "fire_delay = 0"), (128, "")] {
        let mut duel = Duel::new(rules(|rules| {
            rules
                .weapons
                .add(&format!("[weapon]\nname = 'beam'\nkind = 'hitscan'\ndamage_per_second = 40\n{delay}"))
                .unwrap();
            (rules.tick_rate, rules.snapshot_rate) = (tick_rate, tick_rate);
        }));
        duel.hold("beam", 2.0);
        assert!((duel.health() - 20.0).abs() < 0.01, "{tick_rate} {delay}");
    }
}

#[test]
fn a_bows_speed_and_damage_grow_with_a_charge_that_no_claim_can_raise() {
    for (seconds, share) in [(0.25, 0.25), (0.5, 0.5), (1.0, 1.0), (2.0, 1.0)] {
        let keys = "kind = 'projectile'\ndamage = 50\nspeed = 5000\ngravity = 0\ncharge_time = 1\nuncharged_damage = 0.2\nuncharged_speed = 0.4";
        let mut duel = Duel::new(rules_with_weapon(keys));
        duel.hold("custom", seconds);
        assert!((duel.health() - (90.0 - 40.0 * share)).abs() < 0.01);
        assert!((duel.shots()[0].initial_velocity.vector().norm() - (2000.0 + 3000.0 * share)).abs() < 0.1);

        let shot = duel.fire_unclaimed("custom");
        duel.game.run(0.2);
        let full = shot.initial_velocity.vector().normalize() * 5000.0;
        let mut server = duel.game.client(duel.shooter).server();
        server
            .projectile_score_request(shot.id, duel.target, shot.trace_start, full.into(), 12, shot.hit_time)
            .unwrap();
        duel.game.expect_refusal(duel.shooter, shot.id, Foul::WrongVelocity);
    }
}

#[test]
fn a_longshot_hits_its_aim_at_its_zero_and_falls_short_of_a_head_beyond() {
    let mut duel = Duel::new(armed(|_| {}));
    // By a trajectory table it drops 8 cm in 100 m, and 82 cm in 300 m, where the zero makes up for 24.
    for (distance, damage) in [(10_000.0, 200.0), (30_000.0, 85.0)] {
        duel.move_target([distance, 0.0, 0.0]);
        duel.game.run(1.0);
        duel.game.client(duel.shooter).take_marks();
        assert_eq!(duel.damage("longshot"), damage);
        let head = duel.game.client(duel.shooter).drawn_hitbox(duel.target, "head").unwrap().location;
        let Some(Mark::Impact { location, .. }) = duel.game.client(duel.shooter).take_marks().pop() else { panic!() };
        assert!((head.z - location.z - if damage > 100.0 { 0.0 } else { 57.3 }).abs() < 2.0, "{head} {location}");
    }
}

#[test]
fn a_seeker_follows_a_runner_but_no_faster_than_it_can_turn_and_only_one_in_its_cone() {
    for (keys, damage) in [("turn_rate = 120", 10.0), ("turn_rate = 10", 0.0), ("turn_rate = 120\nlock_angle = 5", 0.0)]
    {
        let keys = format!("kind = 'projectile'\ndamage = 10\nspeed = 1400\ngravity = 0\n{keys}");
        let mut duel = Duel::new(rules_with_weapon(&keys)).strafing();
        duel.aim(0.0, 5.0);
        assert_eq!(duel.damage("custom"), damage, "{keys}");
    }
}

#[test]
fn a_sword_hits_once_at_every_angle_of_its_arc_and_not_beyond_or_through_a_wall() {
    let mut rules = rules_with_weapon("kind = 'melee'\ndamage = 1\nrange = 220\nangle = 120\nswing_time = 0.0625");
    rules.health = 1000.0;
    rules.arena = Arena::default().wall([-100.0, 0.0, 0.0], [1.0, 300.0, 300.0], 0.0);
    let mut duel = Duel::new(rules);
    duel.move_target([200.0, 0.0, 0.0]);
    for yaw in (-60..=60_i32).chain([-80, 80]) {
        duel.aim(3.0, yaw as f32);
        assert_eq!(duel.damage("custom"), f32::from(yaw.abs() <= 60), "{yaw}");
    }
    duel.aim(0.0, 180.0);
    duel.move_target([-150.0, 0.0, 0.0]);
    assert_eq!(duel.damage("custom"), 0.0);
}

#[test]
fn a_slow_sword_goes_with_its_owner_and_ends_at_their_death() {
    let mut duel = Duel::new(rules_with_weapon("kind = 'melee'\ndamage = 1\nrange = 200\nswing_time = 1"));
    duel.move_target([450.0, 0.0, 0.0]);
    duel.game.controls(duel.shooter).walk.x = 1.0;
    assert_eq!(duel.damage("custom"), 1.0);

    duel.game.server().teleport(duel.shooter, [300.0, 0.0, 0.0]);
    duel.game.controls(duel.shooter).walk.x = 0.0;
    duel.game.run(1.0);
    let shot = duel.fire("custom");
    duel.game.run(0.1);
    duel.game.server().set_health(duel.shooter, 0.0);
    duel.game.expect_refusal(duel.shooter, shot.id, Foul::DeadShooter);
}

#[test]
fn a_jump_scatters_shots_until_it_lands_and_a_slight_push_does_not_take_it_away() {
    let mut duel = Duel::new(rules_with_weapon("kind = 'hitscan'\ndamage = 1\nmoving_scatter = 80"));
    duel.aim(0.0, 90.0);
    duel.game.server().push(duel.shooter, [0.0, 0.0, 60.0]);
    duel.game.controls(duel.shooter).jump = true;
    duel.game.tick();
    duel.game.controls(duel.shooter).jump = false;
    duel.game.run(0.45);
    assert!(duel.game.server().position(duel.shooter).unwrap().z > 80.0);
    duel.hold("custom", 0.4);
    assert!(duel.shots().iter().any(|shot| direction(shot).forward().angle(&Vector3::y()) > 0.02));
}

#[test]
fn one_who_walks_through_the_shooter_takes_no_shot_that_points_away_and_point_blank_still_hits() {
    for (weapon, yaw) in [("pistol", 0.0), ("rifle", 0.0), ("carbine", 0.0), ("pistol", 90.0), ("pistol", 180.0)] {
        let mut duel = Duel::new(armed(|_| {}));
        let passer = duel.game.server().add_target([0.0; 3]).unwrap();
        let [shooter, target] = [duel.shooter, duel.target];
        for x in [-10.0, 5.0, 10.0, 30.0, 60.0] {
            // Its head is at the height of the muzzle.
            duel.game.server().move_target(passer, [x, 0.0, -12.0], Rotator::new(0.0, yaw, 0.0));
            duel.game.run(1.0);
            let shot = duel.fire(weapon);
            duel.game.expect_hit(shooter, shot.id, if x < 0.0 { target } else { passer });
            assert!(x > 0.0 || duel.game.server().health(passer) == Some(1000.0));
        }
    }
}

#[test]
fn an_arm_before_its_own_head_takes_the_shot_unless_limbs_do_not_shield() {
    let rig = "bone = { name = 'root' }\nhitbox = [
{ name = 'head', bone = 'root', extent = [12, 12, 12], location = [0, 0, 155] },
{ name = 'arm', bone = 'root', group = 'limb', extent = [5, 30, 5], location = [42, 0, 155] }]";
    for keys in
        ["kind = 'hitscan'", "kind = 'hitscan'\npenetration = 1", "kind = 'projectile'\nspeed = 900\ngravity = 0"]
    {
        for (limbs_shield, y, damage) in [(true, 0.0, 1.0), (false, 0.0, 9.0), (false, 25.0, 1.0)] {
            let mut rules = rules_with_weapon(&format!("damage = 1\nhead_damage = 9\n{keys}"));
            (rules.rig, rules.limbs_shield) = (hitreg::rig::Rig::from_toml(rig).unwrap(), limbs_shield);
            let mut duel = Duel::new(rules);
            duel.game.controls(duel.shooter).aim = Aim::At([1000.0, y, 155.0].into());
            assert_eq!(duel.damage("custom"), damage, "{keys} {limbs_shield} {y}");
        }
    }
}

#[test]
fn the_range_runs_a_burst_pause_of_93_s_and_48_pellets_in_every_tick() {
    for (keys, shots) in [
        ("kind = 'hitscan'\nfire_delay = 0.1\nfire_mode = 'burst'\nburst_pause = 93", 12),
        ("kind = 'shotgun'\nfire_delay = 0\npellets = 48\nscatter = 40", 1500),
    ] {
        let score = range::run("custom", shots, |range| {
            range.rules.weapons.add(&format!("[weapon]\nname = 'custom'\ndamage = 1\n{keys}")).unwrap();
            range.players = if shots < 100 { 2 } else { 8 };
        });
        range::assert_agrees(&score);
    }
}
