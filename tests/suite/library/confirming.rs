use hitreg::nalgebra::Vector3;
use hitreg::{Ballistics, Impact};

use super::*;

/// A chest at the root, and a head 40 cm along Y.
fn prone() -> Layout {
    Layout::new([Hitbox::cuboid("head", [12.0; 3]).at([0.0, 40.0, 0.0]), Hitbox::cuboid("spine_03", [20.0; 3])])
        .unwrap()
}

fn weightless() -> Ballistics {
    Ballistics::new(Vector3::zeros(), 5.0, 60.0)
}

#[test]
fn a_ray_through_the_chest_into_the_head_is_a_body_shot() {
    let mut game = Fixture::default();
    let target = game.spawn(&prone(), [0.0; 3]);
    game.idle_to(0);
    let verdict = game.shoot(target, Tick(0), 0.0, 0.0).unwrap();
    let hit = verdict.hit().unwrap();
    assert_eq!((hit.victim, hit.hitbox().name(), hit.location), (target, "spine_03", point(0.0, -20.0, 0.0)));
}

#[test]
fn a_verdict_names_the_wall_or_character_that_blocked_it() {
    let mut game = Fixture::default();
    let targets = [0.0, 200.0].map(|x| game.spawn(&head(), [x, 0.0, 0.0]));
    let wall = game.wall([0.0, -500.0, 0.0], [50.0; 3]);
    let bystander = game.spawn(&head(), [200.0, -500.0, 0.0]);
    game.idle_to(0);
    assert!(
        matches!(game.shoot(targets[0], Tick(0), 0.0, 0.0), Ok(Verdict::Blocked(Impact::Wall { collider, .. })) if collider == wall)
    );
    assert!(
        matches!(game.shoot(targets[1], Tick(0), 200.0, 0.0), Ok(Verdict::Blocked(Impact::Character(hit))) if hit.victim == bystander)
    );
    // It meets the wall, but would not have reached the target anyway.
    assert_eq!(game.shoot(targets[0], Tick(0), 30.0, 0.0), Ok(Verdict::Miss));
}

#[test]
fn a_ray_ends_a_quarter_past_its_hit_location() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0, 1012.0, 0.0]);
    game.idle_to(0);
    let mut rewind = game.timeline.rewind(Tick(0), &game.physics).unwrap();
    let reaches = [799.0, 801.0]
        .map(|y| rewind.confirm_hit(target, point(0.0, 0.0, 0.0), point(0.0, y, 0.0)).unwrap().hit().is_some());
    assert_eq!(reaches, [false, true]);
}

#[test]
fn traces_that_are_not_finite_or_too_large_are_refused() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(0);
    for x in [f32::NAN, f32::INFINITY, 1e30] {
        assert_eq!(game.shoot(target, Tick(0), x, 0.0), Err(Refusal::BadTrace));
        assert_eq!(Ballistics::UNREAL.path(Point3::origin(), Vector3::x() * x), Err(Refusal::BadTrace));
    }
    let mut rewind = game.timeline.rewind(Tick(0), &game.physics).unwrap();
    assert_eq!(rewind.confirm_shotgun(&[target], Point3::origin(), &[Point3::origin(); 257]), Err(Refusal::TooLarge));
}

#[test]
fn each_pellet_counts_once_even_for_a_victim_listed_twice_or_with_no_head_pellet() {
    let standing =
        Layout::new([Hitbox::cuboid("head", [12.0; 3]).at([0.0, 0.0, 40.0]), Hitbox::cuboid("pelvis", [20.0; 3])])
            .unwrap();
    let mut game = Fixture::default();
    let first = game.spawn(&standing, [0.0; 3]);
    let second = game.spawn(&standing, [100.0, 0.0, 0.0]);
    game.idle_to(0);
    let pellets = [(0.0, 40.0), (0.0, 0.0), (5.0, 5.0), (100.0, 0.0), (50.0, 0.0)].map(|(x, z)| point(x, 0.0, z));
    let mut rewind = game.timeline.rewind(Tick(0), &game.physics).unwrap();
    let verdict = rewind.confirm_shotgun(&[first, second, first], point(50.0, -1000.0, 0.0), &pellets).unwrap();
    let counts: Vec<_> = verdict.counts().iter().map(|count| (count.victim, count.head, count.body)).collect();
    assert_eq!(counts, [(first, 1, 2), (second, 0, 1)]);
    assert_eq!(verdict.pellets[4], Verdict::Miss);
}

#[test]
fn a_projectile_flies_the_chords_of_the_exact_parabola() {
    let mut ballistics = Ballistics::UNREAL;
    (ballistics.sim_frequency, ballistics.max_sim_time) = (2.0, 1.25);
    let path = ballistics.path(Point3::origin(), Vector3::x() * 1000.0).unwrap();
    let ends: Vec<_> = path.steps().map(|step| step.end()).collect();
    assert_eq!(ends, [point(500.0, 0.0, -122.5), point(1000.0, 0.0, -490.0), point(1250.0, 0.0, -765.625)]);
}

#[test]
fn a_ball_meets_a_boxs_rounded_edge_not_a_larger_box() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(0);
    let mut rewind = game.timeline.rewind(Tick(0), &game.physics).unwrap();
    let mut contact = |x: f32, z: f32| {
        let path = weightless().path(point(x, -1000.0, z), Vector3::y() * 5000.0).unwrap();
        rewind.confirm_projectile(target, &path, None).unwrap().hit().map(|hit| hit.location)
    };
    // 3, 4, 5: the centre is 3 cm beside the face and 4 cm before it.
    assert_eq!(contact(15.0, 0.0), Some(point(15.0, -16.0, 0.0)));
    assert_eq!(contact(16.0, 16.0), None);
}

#[test]
fn someone_who_walks_in_behind_a_bullet_does_not_block_it_but_a_wall_does() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.spawn(&head(), [0.0, -800.0, 0.0]);
    game.idle_to(0);
    // 100 cm a step, so step 9 ends at the head.
    let path = weightless().path(point(0.0, -1000.0, 0.0), Vector3::y() * 6000.0).unwrap();
    let confirm = |game: &mut Fixture, step| {
        game.timeline.rewind(Tick(0), &game.physics)?.confirm_projectile(target, &path, step)
    };
    assert!(matches!(confirm(&mut game, Some(9)), Ok(Verdict::Hit(_))));
    assert!(matches!(confirm(&mut game, None), Ok(Verdict::Blocked(Impact::Character(_)))));
    assert_eq!(confirm(&mut game, Some(8)), Ok(Verdict::Miss));
    assert_eq!(confirm(&mut game, Some(u32::MAX)), Err(Refusal::BadTrace));
    game.wall([0.0, -500.0, 0.0], [50.0; 3]);
    assert!(matches!(confirm(&mut game, Some(9)), Ok(Verdict::Blocked(Impact::Wall { .. }))));
}
