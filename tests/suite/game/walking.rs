//! Stairs, ramps, lifts and vehicles, and meshes that nobody gets through.

use hitreg::nalgebra::{Point3, Vector2, Vector3};
use hitreg::rapier3d::parry::query::{Ray, RayCast};
use hitreg::rapier3d::prelude::TriMesh;
use hitreg_game::{Arena, ServerEvent};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

struct Walker {
    game: Harness,
    player: PlayerId,
}

impl Walker {
    fn on(level: &str, feet: [f32; 3]) -> Self {
        Self::with(rules(|rules| rules.arena = Arena::from_toml(level).unwrap()), feet)
    }

    fn with(rules: Rules, feet: [f32; 3]) -> Self {
        let mut game = Harness::new(rules, 1).unwrap();
        let player = game.join(Link::with_ping_ms(150.0).jitter_ms(30.0).loss_percent(10.0), feet);
        game.run(1.0);
        Self { game, player }
    }

    /// Walks, rests, and returns where the server has it. Its client must never have been corrected.
    fn walk(&mut self, way: [f32; 2], seconds: f64) -> Point3<f32> {
        self.game.controls(self.player).walk = way.into();
        self.game.run(seconds);
        self.game.controls(self.player).walk = Vector2::zeros();
        self.game.run(0.5);
        let events = self.game.events(self.player);
        assert!(!events.iter().any(|event| matches!(event, ClientEvent::Corrected { .. })), "{events:?}");
        self.game.server().position(self.player).unwrap()
    }
}

fn block(location: [f32; 3], extent: [f32; 3], rest: &str) -> String {
    format!("[[box]]\nlocation = {location:?}\nextent = {extent:?}\n{rest}\n")
}

#[test]
fn stairs_and_a_ramp_of_30_degrees_are_walked_up_and_down_at_full_speed_with_no_correction() {
    let landing = block([1400.0, 0.0, 90.0], [600.0, 200.0, 90.0], "");
    let stairs = block([650.0, 0.0, 90.0], [150.0, 200.0, 90.0], "steps = 10");
    // Its top runs from (488.2, 0) to (800, 180).
    let ramp = block([649.1, 0.0, 81.3], [180.0, 200.0, 10.0], "rotation = [30, 0, 0]");
    for (climb, tick_rate) in [(&stairs, 64), (&ramp, 64), (&stairs, 20), (&ramp, 128)] {
        let arena = Arena::from_toml(&format!("floor = true\n{landing}{climb}")).unwrap();
        let rules = rules(|rules| (rules.arena, rules.tick_rate, rules.snapshot_rate) = (arena, tick_rate, tick_rate));
        let mut walker = Walker::with(rules, [0.0; 3]);
        let top = walker.walk([1.0, 0.0], 2.0);
        assert!((top - Point3::new(1200.0, 0.0, 180.0)).norm() < 1.0, "{climb} {top}");
        let bottom = walker.walk([-1.0, 0.0], 2.0);
        assert!(bottom.coords.norm() < 2.0 && bottom.z == 0.0, "{climb} {bottom}");
    }
}

#[test]
fn the_step_height_the_capsule_the_slope_and_the_speeds_decide_where_a_walk_ends() {
    type Change = fn(&mut hitreg_game::MovementSettings);
    let step = |height: f32| block([1300.0, 0.0, height / 2.0], [1000.0, 500.0, height / 2.0], "");
    let lintel = block([1300.0, 0.0, 200.0], [1000.0, 500.0, 50.0], "");
    let cases: [(String, Change, [f32; 2]); 7] = [
        (step(45.0), |_| {}, [600.0, 45.0]),
        (step(46.0), |_| {}, [266.0, 0.0]),
        (step(46.0), |movement| movement.step_height = 50.0, [600.0, 46.0]),
        (step(46.0), |movement| movement.radius = 50.0, [250.0, 0.0]),
        (step(10.0), |movement| movement.run_speed = 400.0, [400.0, 10.0]),
        (lintel.clone(), |_| {}, [266.0, 0.0]),
        (lintel, |movement| movement.height = 140.0, [600.0, 0.0]),
    ];
    for (obstacle, change, [x, z]) in cases {
        let mut rules = rules(|rules| rules.arena = Arena::from_toml(&format!("floor = true\n{obstacle}")).unwrap());
        change(&mut rules.movement);
        let end = Walker::with(rules, [0.0; 3]).walk([1.0, 0.0], 1.0);
        assert!((end - Point3::new(x, 0.0, z)).norm() < 0.1, "{obstacle}: {end}");
    }
    let cliff = block([500.0, 0.0, 0.0], [900.0, 500.0, 10.0], "rotation = [55, 0, 0]");
    assert_eq!(Walker::on(&format!("floor = true\n{cliff}"), [0.0; 3]).walk([1.0, 0.0], 3.0).z, 0.0);
    let error = Harness::new(rules(|rules| rules.movement.step_height = f32::NAN), 1).unwrap_err();
    assert!(error.to_string().contains("`movement.step_height` is NaN"), "{error}");
}

#[test]
fn a_jump_is_as_high_as_its_speed_and_gravity_make_it_unless_there_is_a_ceiling() {
    for (ceiling, speed, height) in [(900.0, 420.0, 90.0), (900.0, 840.0, 360.0), (216.0, 840.0, 40.0)] {
        let roof = block([0.0, 0.0, ceiling + 1.0], [500.0, 500.0, 1.0], "");
        let arena = Arena::from_toml(&format!("floor = true\n{roof}")).unwrap();
        let mut walker =
            Walker::with(rules(|rules| (rules.arena, rules.movement.jump_speed) = (arena, speed)), [0.0; 3]);
        walker.game.controls(walker.player).jump = true;
        let heights = (0..128).map(|_| {
            walker.game.tick();
            walker.game.client(walker.player).position().unwrap().z
        });
        let highest = heights.fold(0.0, f32::max);
        // A tick's rise either way.
        assert!((highest - height).abs() < speed / 64.0, "{highest}");
    }
}

const LIFT: &str = "floor = true
[[box]]
location = [700, 0, 290]
extent = [499, 200, 10]
[[mover]]
name = 'lift'
path = [[0, 0, 5], [0, 0, 300]]
speed = 295
wait = 3
box = { location = [0, 0, -10], extent = [200, 200, 10] }";

#[test]
fn a_lift_is_boarded_ridden_and_left_with_no_correction() {
    let mut walker = Walker::on(LIFT, [-600.0, 0.0, 0.0]);
    assert_eq!(walker.walk([1.0, 0.0], 1.0).z, 5.0);
    walker.game.run(1.0);
    assert!((walker.game.server().position(walker.player).unwrap().z - 152.5).abs() < 10.0);
    assert_eq!(walker.walk([0.0, 0.0], 0.5).z, 300.0);
    let landing = walker.walk([1.0, 0.0], 1.0);
    assert_eq!((landing.z, walker.walk([0.0, 0.0], 4.0)), (300.0, landing));
}

fn train(rest: &str) -> String {
    format!(
        "floor = true\n{rest}\n[[mover]]\nname = 'train'\npath = [[0, 0, 100], [100000, 0, 100]]\nspeed = 2000
box = {{ location = [0, 0, -10], extent = [1000, 300, 10] }}"
    )
}

#[test]
fn a_rider_keeps_their_place_through_a_jump_a_stall_and_a_pause_and_a_post_sweeps_them_off() {
    let post = block([30_000.0, 0.0, 200.0], [1.0, 500.0, 50.0], "");
    let mut walker = Walker::on(&train(&post), [0.0, 0.0, 100.0]);
    let place = |walker: &mut Walker| {
        let train = walker.game.server().next_tick_at().as_secs_f32() * 2000.0;
        walker.game.server().position(walker.player).unwrap() - Vector3::x() * train
    };
    walker.walk([1.0, 0.0], 0.5);
    walker.game.controls(walker.player).jump = true;
    walker.game.run(0.1);
    walker.game.controls(walker.player).jump = false;
    walker.walk([0.0, 0.0], 1.0);
    walker.game.link(walker.player).stall(ms(1500));
    walker.game.run(3.0);
    walker.game.pause_server(ms(2000));
    walker.game.run(4.0);
    assert!((place(&mut walker) - Point3::new(300.0, 0.0, 100.0)).norm() < 0.1, "{}", place(&mut walker));

    walker.game.events(walker.player).clear();
    let end = walker.walk([0.0, 0.0], 8.0);
    assert!(end.z == 0.0 && end.x < 30_000.0 + 500.0, "{end}");
}

#[test]
fn one_who_leaves_the_level_respawns_at_a_place_that_was_found_to_stand_on() {
    let mut walker = Walker::on(&block([0.0, 0.0, -510.0], [400.0, 400.0, 10.0], ""), [0.0, 0.0, -500.0]);
    walker.game.controls(walker.player).walk.x = 1.0;
    walker.game.run(1.0);
    walker.game.controls(walker.player).walk.x = 0.0;
    walker.game.run(3.0);
    let events: Vec<_> = std::iter::from_fn(|| walker.game.server().poll_event()).collect();
    assert_eq!(events, [ServerEvent::FellOut(walker.player)]);
    let feet = walker.game.server().position(walker.player).unwrap();
    assert!(feet.z == -500.0 && feet.xy().coords.amax() < 400.0, "{feet}");
}

/// Players run and jump at random. By parry's own ray, no waist ever crosses a triangle.
fn assert_nobody_gets_through(arena: Arena, seconds: u32) {
    let corners: Vec<_> = arena.triangles().flatten().map(Into::into).collect();
    let indices = (0..corners.len() as u32 / 3).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
    let mesh = TriMesh::new(corners, indices).unwrap();
    let mut game = Harness::new(rules(|rules| rules.arena = arena), 1).unwrap();
    let mut dice = Pcg64Mcg::seed_from_u64(1);
    let mut join = |index| {
        let feet = game.server().spawn_point(index);
        (game.join(Link::default(), feet), feet)
    };
    let mut players: Vec<_> = (0..8).map(&mut join).collect();
    let mut distance = 0.0;
    for _ in 0..seconds * 64 {
        game.tick();
        for (player, before) in &mut players {
            let feet = game.client(*player).position().unwrap_or(*before);
            let way = feet - std::mem::replace(before, feet);
            let waist = Ray::new((feet - way + Vector3::z() * 90.0).into(), way.into());
            let is_respawn = way.norm() > 200.0;
            assert!(is_respawn || way == Vector3::zeros() || !mesh.intersects_local_ray(&waist, 1.0), "{feet} {way}");
            distance += if is_respawn { 0.0 } else { way.xy().norm() };
            let controls = game.controls(*player);
            controls.jump = dice.random_bool(0.02);
            if dice.random_bool(0.02) {
                controls.walk = Vector2::from_fn(|_, _| dice.random_range(-100.0..100.0));
            }
        }
    }
    assert!(distance / 8.0 / seconds as f32 > 200.0, "{distance}");
}

#[test]
fn nobody_gets_through_a_heap_of_thin_plates_at_every_angle() {
    let mut dice = Pcg64Mcg::seed_from_u64(3);
    let mut level = block([0.0, 0.0, -1.0], [1500.0, 1500.0, 1.0], "");
    for _ in 0..150 {
        let [x, y, pitch, yaw] = [1500.0, 1500.0, 90.0, 180.0].map(|most: f32| dice.random_range(-most..most));
        level += &block(
            [x, y, dice.random_range(0.0..300.0)],
            [150.0, 80.0, 0.1],
            &format!("rotation = [{pitch}, {yaw}, 0]"),
        );
    }
    assert_nobody_gets_through(Arena::from_toml(&level).unwrap(), 60);
}

#[test]
#[ignore = "needs a level, named by HITREG_LEVEL, and perhaps HITREG_LEVEL_SCALE"]
fn nobody_gets_through_a_real_level() {
    let scale = std::env::var("HITREG_LEVEL_SCALE").ok().map(|scale| scale.parse().unwrap());
    assert_nobody_gets_through(Arena::load(std::env::var("HITREG_LEVEL").unwrap(), scale).unwrap(), 600);
}

#[test]
fn players_start_in_a_room_and_not_on_its_wider_roof() {
    let slabs =
        block([0.0, 0.0, -10.0], [800.0, 800.0, 10.0], "") + &block([0.0, 0.0, 310.0], [1200.0, 1200.0, 10.0], "");
    let walls = [-800.0, 800.0].map(|at| {
        block([at, 0.0, 150.0], [10.0, 800.0, 150.0], "") + &block([0.0, at, 150.0], [800.0, 10.0, 150.0], "")
    });
    let arena = Arena::from_toml(&(slabs + &walls.concat())).unwrap();
    let mut game = Harness::new(rules(|rules| rules.arena = arena), 1).unwrap();
    assert!((0..20).all(|index| game.server().spawn_point(index).z == 0.0));
}
