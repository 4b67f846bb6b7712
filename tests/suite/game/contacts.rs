//! Where a shot starts and what it meets: guns that poke through things, swings, blasts, and projectiles among movers.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::rig::Rig;
use hitreg_game::Arena;

use super::*;

const GRENADE: &str = "kind = 'projectile'\ndamage = 50\nspeed = 1200\nbounces = 100\nrestitution = 0.1\nfriction = 2";
const ROCKET: &str = "kind = 'projectile'\ndamage = 100\nspeed = 1500\ngravity = 0\nlifetime = 3\nblast_outer = 400\nself_damage = 0.5\nknockback = 800";
const STICKY: &str = "kind = 'projectile'\ndamage = 5\nspeed = 3000\ngravity = 0\nsticks = true\nfuse = 2\nblast_damage = 50\nblast_inner = 150\nblast_outer = 151";
const DOWN: Aim = Aim::Along(Rotator { pitch: -90.0, yaw: 0.0, roll: 0.0 });

/// A shooter at the origin, on a link of `ping`, who has the weapon `custom`.
fn alone(keys: &str, ping: Link, change: impl FnOnce(&mut Rules)) -> (Harness, PlayerId) {
    let mut rules = rules_with_weapon(keys);
    rules.health = 1000.0;
    change(&mut rules);
    let mut game = Harness::new(rules, 1).unwrap();
    let shooter = game.join(ping, [0.0; 3]);
    (game, shooter)
}

fn near() -> Link {
    Link::with_ping_ms(60.0)
}

fn foe_at(game: &mut Harness, shooter: PlayerId, feet: [f32; 3], hitbox: &str) -> PlayerId {
    let foe = game.server().add_target(feet).unwrap();
    game.server().move_target(foe, feet, Rotator::new(0.0, 180.0, 0.0));
    game.aim_at(shooter, foe, hitbox);
    game.run(1.0);
    foe
}

fn damage_to(game: &mut Harness, player: PlayerId) -> f32 {
    1000.0 - game.server().health(player).unwrap()
}

/// A floor, and a platform of 20 by 20 m whose top is 10 cm up. It waits for 2.5 s, and then goes to `to`.
fn with_platform(to: [f32; 3], speed: f32) -> Arena {
    let level = format!(
        "floor = true\n[[mover]]\nname = 'lift'\npath = [[0, 0, 0], {to:?}]\nspeed = {speed}\nwait = 2.5\n\
         box = [{{ location = [0, 0, 5], extent = [1000, 1000, 5] }}]"
    );
    Arena::from_toml(&level).unwrap()
}

#[test]
fn a_rocket_that_is_fired_along_a_wall_which_the_gun_touches_reaches_its_foe() {
    let (mut game, shooter) = alone(ROCKET, near(), |rules| {
        rules.muzzle = Some(Vector3::new(50.0, 30.0, 140.0));
        rules.arena = Arena::default().wall([0.0, 45.0, 150.0], [500.0, 10.0, 150.0], 0.0);
    });
    let foe = foe_at(&mut game, shooter, [3000.0, 0.0, 0.0], "spine_03");
    let shot = game.fire(shooter, "custom").unwrap();
    assert_eq!((game.expect_hit(shooter, shot.id, foe), damage_to(&mut game, shooter)), (100.0, 0.0));
}

#[test]
fn a_gun_that_pokes_through_a_door_or_cover_is_blocked_and_a_client_that_fires_from_there_is_refused() {
    for is_door in [true, false] {
        let (centre, extent) = ([60.0, 0.0, 150.0], [5.0, 200.0, 150.0]);
        let (mut game, shooter) = alone("kind = 'hitscan'\ndamage = 20", near(), |rules| {
            rules.muzzle = Some(Vector3::new(100.0, 20.0, 140.0));
            if is_door {
                rules.arena = Arena::default().door(centre, extent, 0.0, [0.0, 0.0, 400.0], 400.0);
            }
        });
        if !is_door {
            game.server().spawn_cover("shield", centre, extent, Rotator::default());
        }
        foe_at(&mut game, shooter, [600.0, 0.0, 0.0], "spine_03");
        let shot = game.fire(shooter, "custom").unwrap();
        game.expect_blocked(shooter, shot.id, if is_door { "door" } else { "shield" });

        game.run(0.5);
        let mut command = hitreg::protocol::Command::default();
        let muzzle = game.server().muzzle(shooter).unwrap().into();
        command.input = vec![0; 7];
        command.facing = game.server().aim(shooter).unwrap().into();
        command.picture.drawn = hitreg::referee::Drawn::OptedOut(0.0);
        command.trigger = Some(hitreg::protocol::TriggerPull { weapon: 0, muzzle, frame: None });
        game.client(shooter).server().command(command).unwrap();
        game.run(0.5);
        assert_eq!(Vec::from_iter(game.server().refusals(shooter)), [(Foul::MuzzleBehindWall, 1)]);
    }
}

#[test]
fn a_foe_who_is_nearer_than_the_muzzle_is_hit() {
    for distance in [70.0, 85.0] {
        let (mut game, shooter) = alone("kind = 'hitscan'\ndamage = 20", near(), |rules| {
            rules.muzzle = Some(Vector3::new(120.0, 0.0, 140.0))
        });
        let foe = foe_at(&mut game, shooter, [distance, 0.0, 0.0], "spine_03");
        let shot = game.fire(shooter, "custom").unwrap();
        assert_eq!(game.expect_hit(shooter, shot.id, foe), 20.0);
    }
}

#[test]
fn a_knife_strikes_the_hitbox_that_it_is_aimed_at() {
    for hitbox in ["head", "spine_03"] {
        let (mut game, shooter) = alone("kind = 'melee'\ndamage = 20\nrange = 250\nangle = 100", near(), |_| {});
        let foe = foe_at(&mut game, shooter, [150.0, 0.0, 0.0], hitbox);
        let shot = game.fire(shooter, "custom").unwrap();
        game.expect_hit(shooter, shot.id, foe);
        let Some(Reply::Hit(damage)) = game.reply(shooter, shot.id) else { panic!() };
        assert_eq!(game.hitbox_name(damage[0].hit), hitbox);
    }
}

#[test]
fn a_blast_reaches_a_capsule_whose_top_alone_is_in_sight() {
    let capsule = "bone = { name = 'root' }\nhitbox = { name = 'body', bone = 'root', shape = 'capsule', radius = 34, length = 108, location = [0, 0, 88] }";
    for (half_height, damage) in [(50.0, 50.0), (150.0, 0.0)] {
        let keys = "kind = 'projectile'\ndamage = 50\nspeed = 3000\ngravity = 0\nblast_inner = 600\nblast_outer = 700";
        let (mut game, shooter) = alone(keys, near(), |rules| {
            rules.rig = Rig::from_toml(capsule).unwrap();
            rules.arena = Arena::default().wall([700.0, 0.0, half_height], [10.0, 400.0, half_height], 0.0);
        });
        let foe = foe_at(&mut game, shooter, [770.0, 0.0, 0.0], "body");
        game.controls(shooter).aim = Aim::At([400.0, 0.0, 5.0].into());
        game.fire(shooter, "custom").unwrap();
        game.run(1.0);
        assert_eq!(damage_to(&mut game, foe), damage);
    }
}

/// Returns the damage, and the greatest height on the server.
fn rocket_jump(game: &mut Harness, shooter: PlayerId) -> [f32; 2] {
    let controls = game.controls(shooter);
    (controls.aim, controls.walk.y) = (DOWN, 1.0);
    game.run(0.2);
    game.controls(shooter).jump = true;
    game.tick();
    game.controls(shooter).jump = false;
    game.events(shooter).clear();
    game.fire(shooter, "custom").unwrap();
    let mut heights = vec![game.client(shooter).position().unwrap().z];
    let mut blast_at = None;
    let mut top: f32 = 0.0;
    for tick in 1..128 {
        game.tick();
        heights.push(game.client(shooter).position().unwrap().z);
        top = top.max(game.server().position(shooter).unwrap().z);
        let has_landed = game.events(shooter).iter().any(|event| matches!(event, ClientEvent::Landed { .. }));
        blast_at = blast_at.or(has_landed.then_some(tick));
    }
    // The step that follows the blast is the one that the next frame shows.
    let [before, at, after] = [0, 1, 2].map(|step| heights[blast_at.unwrap() - 1 + step]);
    assert!(after - at > at - before + 2.0, "{before} {at} {after}");
    assert!(!game.events(shooter).iter().any(|event| matches!(event, ClientEvent::Corrected { .. })));
    [damage_to(game, shooter), top]
}

#[test]
fn a_rocket_jump_is_the_same_on_any_link_and_starts_with_the_blast() {
    for (flight, is_on_mover) in [("owner-view", false), ("present", false), ("present", true)] {
        let links = [
            Link::default(),
            Link::with_ping_ms(20.0),
            Link::with_ping_ms(250.0).jitter_ms(20.0),
            Link::with_ping_ms(300.0),
        ];
        let jumps = links.map(|link| {
            let (mut game, shooter) = alone(&format!("{ROCKET}\nflight = '{flight}'"), link, |rules| {
                rules.skip_correction = 0.0;
                if is_on_mover {
                    rules.arena = with_platform([20_000.0, 0.0, 0.0], 800.0);
                }
            });
            game.server().teleport(shooter, [0.0, -900.0, if is_on_mover { 10.0 } else { 0.0 }]);
            game.run(3.5);
            rocket_jump(&mut game, shooter)
        });
        // The rocket takes 0.1 s to the floor, and the runner is then 66 cm further and 40 cm up. Their feet are about
        // 67 cm from the blast, which so does 50 (1 - 67 / 400). The mover adds 88 cm sideways.
        let expected = if is_on_mover { 37.0 } else { 41.6 };
        assert!((jumps[0][0] - expected).abs() < 1.5 && jumps[0][1] > 200.0, "{jumps:?}");
        let is_same =
            |[damage, top]: &[f32; 2]| (damage - jumps[0][0]).abs() < 0.5 && (top / jumps[0][1] - 1.0).abs() < 0.01;
        assert!(jumps.iter().all(is_same), "{flight} {is_on_mover}: {jumps:?}");
    }
}

#[test]
fn a_grenade_that_lies_on_a_lift_rides_up_and_hurts_the_rider() {
    for (speed, thrown_at) in [(300.0, 1.0), (300.0, 2.6), (900.0, 2.5)] {
        let keys = format!("{GRENADE}\nfuse = 4\nblast_inner = 200\nblast_outer = 250");
        let (mut game, shooter) = alone(&keys, near(), |rules| rules.arena = with_platform([0.0, 0.0, 600.0], speed));
        game.server().teleport(shooter, [0.0, 0.0, 10.0]);
        let rider = game.join(near(), [100.0, 0.0, 10.0]);
        game.controls(shooter).aim = DOWN;
        game.run(thrown_at);
        game.fire(shooter, "custom").unwrap();
        game.run(2.9);
        let [(_, own)] = game.client(shooter).projectiles()[..] else { panic!() };
        game.run(1.5);
        assert!(own.z > 400.0 && damage_to(&mut game, rider) == 50.0, "{speed} {thrown_at}: {own}");
    }
}

#[test]
fn nobody_draws_a_grenade_under_the_floor() {
    let keys =
        "kind = 'projectile'\ndamage = 0\nspeed = 1800\nbounces = 50\nrestitution = 0.4\nfuse = 5\nblast_outer = 100";
    let (mut game, shooter) = alone(keys, Link::with_ping_ms(200.0), |_| {});
    let watcher = game.join(Link::with_ping_ms(200.0), [0.0, 900.0, 0.0]);
    game.controls(shooter).aim = Aim::Along(Rotator::new(-60.0, 0.0, 0.0));
    game.run(1.5);
    game.fire(shooter, "custom").unwrap();
    let mut last = [Point3::origin(); 2];
    for _ in 0..300 {
        game.tick();
        for (player, last) in [shooter, watcher].into_iter().zip(&mut last) {
            *last = game.client(player).projectiles().first().map_or(*last, |&(_, at)| at);
            assert!(last.z >= 0.0, "{player:?} {last}");
        }
    }
    assert!((last[0] - last[1]).norm() < 20.0 && last[0].z < 6.0, "{last:?}");
}

#[test]
fn a_sticky_projectile_rides_a_wall_a_mover_or_a_hitbox_until_its_fuse_ends() {
    let (mut game, shooter) = alone(STICKY, near(), |rules| {
        rules.arena = Arena::default().wall([500.0, 0.0, 200.0], [10.0, 200.0, 200.0], 0.0)
    });
    let beside = foe_at(&mut game, shooter, [450.0, 100.0, 0.0], "head");
    game.controls(shooter).aim = Aim::At([490.0, 0.0, 300.0].into());
    game.fire(shooter, "custom").unwrap();
    game.run(1.9);
    let [(_, stuck)] = game.client(shooter).projectiles()[..] else { panic!() };
    assert!((stuck - Point3::new(484.5, 0.0, 298.5)).norm() < 1.0 && damage_to(&mut game, beside) == 0.0, "{stuck}");

    let (mut game, shooter) = alone(STICKY, near(), |rules| rules.arena = with_platform([0.0, 5000.0, 0.0], 800.0));
    game.server().teleport(shooter, [-1200.0, 0.0, 0.0]);
    let rider = game.join(near(), [-850.0, 0.0, 10.0]);
    game.controls(shooter).aim = Aim::At([-950.0, 0.0, 10.0].into());
    game.run(2.0);
    game.fire(shooter, "custom").unwrap();
    game.run(2.5);
    assert_eq!(damage_to(&mut game, rider), 50.0);

    let (mut game, shooter) = alone(STICKY, near(), |_| {});
    let runner = game.join(near(), [500.0, 0.0, 0.0]);
    let bystander = game.server().add_target([500.0, 1000.0, 0.0]).unwrap();
    game.aim_at(shooter, runner, "spine_03");
    game.run(1.0);
    game.fire(shooter, "custom").unwrap();
    game.run(0.2);
    game.controls(runner).walk.y = 1.0;
    game.run(2.5);
    assert_eq!([runner, bystander].map(|player| damage_to(&mut game, player)), [55.0, 50.0]);
}

#[test]
fn a_sticky_projectile_drops_from_a_host_who_has_died() {
    let (mut game, shooter) = alone(&STICKY.replace("gravity = 0", ""), near(), |_| {});
    let host = foe_at(&mut game, shooter, [500.0, 0.0, 0.0], "spine_03");
    game.fire(shooter, "custom").unwrap();
    game.run(0.5);
    game.server().respawn(host, [0.0, 3000.0, 0.0]);
    game.run(1.3);
    let [(_, lying)] = game.client(shooter).projectiles()[..] else { panic!() };
    assert!((lying.x - 480.0).abs() < 15.0 && lying.z < 6.0, "{lying}");
}

#[test]
fn a_projectile_catches_up_by_its_shooters_lag_as_far_as_its_limit_and_meets_the_past_on_the_way() {
    let keys = |limit| {
        format!("kind = 'projectile'\ndamage = 10\nspeed = 1000\ngravity = 0\nflight = 'present'\ncatch_up = {limit}")
    };
    let arrival = |limit: f64, ping| {
        let (mut game, shooter) = alone(&keys(limit), Link::with_ping_ms(ping), |_| {});
        let foe = foe_at(&mut game, shooter, [1000.0, 0.0, 0.0], "spine_03");
        game.run(4.0);
        let (fired, drawn) =
            (game.fire(shooter, "custom").map(|_| game.now()).unwrap(), game.client(shooter).view_time().unwrap());
        game.run_until(|game| damage_to(game, foe) > 0.0);
        ((game.now() - fired).as_secs_f64(), fired.as_secs_f64() - drawn.0)
    };
    let (plain, behind) = arrival(0.0, 200.0);
    // The lag is the age of the picture when the shot arrives, less the snapshot by which any such flight trails.
    let lag = behind + 0.1 - 1.0 / 32.0;
    assert!((plain - arrival(0.1, 200.0).0 - 0.1).abs() < 0.02 && (plain - arrival(0.4, 200.0).0 - lag).abs() < 0.02);

    let hits = [0.0, 0.4].map(|limit| {
        let (mut game, shooter) = alone(&keys(limit), Link::with_ping_ms(200.0), |_| {});
        let runner = game.join(near(), [60.0, -900.0, 0.0]);
        game.controls(runner).walk.y = 1.0;
        game.run_until(|game| {
            game.client(shooter).drawn_hitbox(runner, "head").is_some_and(|head| head.location.y > -25.0)
        });
        game.fire(shooter, "custom").unwrap();
        game.run(1.0);
        damage_to(&mut game, runner)
    });
    assert_eq!(hits, [0.0, 10.0]);
}
