use hitreg::rapier3d::prelude::{QueryFilter, Ray, RigidBodyBuilder};
use hitreg::{Impact, Level, Trace, Viewpoint};

use super::*;

/// A head with a mesh collider around it, which was at x = 0 until tick 10 and has been at x = 500 since.
fn moved_with_mesh() -> (Fixture, Entity) {
    let mut game = Fixture::default();
    let mesh = game.wall([500.0, 0.0, 0.0], [40.0; 3]);
    let target = game.world.spawn((LagCompensation::new(&head()).with_mesh(mesh),));
    game.run_to(20, |game, tick| game.move_to_x(target, if tick <= 10 { 0.0 } else { 500.0 }));
    (game, target)
}

#[test]
fn the_target_is_hit_where_it_was_without_a_physics_step() {
    let (mut game, target) = moved_with_mesh();
    assert!(game.hits(target, Tick(5), 0.0));
    assert_eq!(game.shoot(target, Tick(5), 500.0, 0.0), Ok(Verdict::Miss));
}

#[test]
fn a_characters_mesh_does_not_block_its_own_hitboxes() {
    let (mut game, target) = moved_with_mesh();
    assert_eq!(game.shoot(target, Tick(20), 500.0, 0.0).unwrap().hit().unwrap().location, point(500.0, -12.0, 0.0));
}

/// The owner of each box that has been moved. The query's own reach is far from everyone.
fn moved(rewind: &mut hitreg::Rewind) -> Vec<Entity> {
    rewind.with_rapier(point(0.0, 1e6, 0.0), 0.0, |queries| {
        let boxes = queries.hitboxes.intersect_aabb_conservative(queries.hitboxes.bvh.root_aabb());
        boxes.map(|(collider, _)| queries.owner(collider).unwrap().0).collect()
    })
}

#[test]
fn only_characters_that_a_trace_can_reach_are_moved() {
    let mut game = Fixture::default();
    let row: Vec<Entity> = (0..50).map(|index| game.spawn(&head(), [index as f32 * 200.0, 0.0, 0.0])).collect();
    game.idle_to(1);
    let mut rewind = game.timeline.rewind(Tick(0), &game.physics).unwrap();
    rewind.confirm_hit(row[3], point(600.0, -1000.0, 0.0), point(600.0, 0.0, 0.0)).unwrap();
    assert_eq!(moved(&mut rewind), [row[3]]);
}

#[test]
fn users_run_their_own_rapier_queries_inside_a_rewind() {
    let (mut game, target) = moved_with_mesh();
    let wall = game.wall([500.0, 300.0, 0.0], [40.0; 3]);
    let ray = |x: f32| Ray::new(Vector::new(x, -1000.0, 0.0), Vector::Y);
    let mut rewind = game.timeline.rewind(Tick(5), &game.physics).unwrap();
    rewind.with_rapier(point(0.0, 0.0, 0.0), 1000.0, |queries| {
        let (collider, distance) = queries.hitboxes.cast_ray(&ray(0.0), 2000.0, true).unwrap();
        let (owner, hitbox) = queries.owner(collider).unwrap();
        assert_eq!((owner, hitbox.name(), distance), (target, "head", 988.0));
        assert_eq!(queries.hitboxes.cast_ray(&ray(500.0), 2000.0, true), None);
        assert_eq!(queries.level.cast_ray(&ray(500.0), 2000.0, true), Some((wall, 1260.0)));
    });
    let found = rewind
        .with_rapier(point(0.0, 0.0, 0.0), f32::INFINITY, |queries| queries.hitboxes.cast_ray(&ray(0.0), 2000.0, true));
    assert!(found.is_some());
}

#[test]
fn mesh_collision_is_off_for_a_rewind_while_the_live_world_still_has_it() {
    let (mut game, _) = moved_with_mesh();
    let ray = Ray::new(Vector::new(500.0, -1000.0, 0.0), Vector::Y);
    let mut rewind = game.timeline.rewind(Tick(5), &game.physics).unwrap();
    let rewound =
        rewind.with_rapier(point(0.0, 0.0, 0.0), 1000.0, |queries| queries.level.cast_ray(&ray, 2000.0, true));
    // This compiles only as long as the guard does not borrow the world to change it.
    let live = game.physics.cast_ray(&ray, 2000.0, true, QueryFilter::new());
    drop(rewind);
    assert_eq!((rewound, live.map(|(_, distance)| distance)), (None, Some(960.0)));
}

#[test]
fn a_guard_that_is_leaked_leaves_no_box_in_the_past() {
    let (mut game, target) = moved_with_mesh();
    let mut rewind = game.timeline.rewind(Tick(5), &game.physics).unwrap();
    rewind.confirm_hit(target, point(0.0, -1000.0, 0.0), point(0.0, 0.0, 0.0)).unwrap();
    assert_eq!(moved(&mut rewind), [target]);
    std::mem::forget(rewind);
    assert!(game.hits(target, HitTime::Present, 500.0));
}

#[test]
fn rewinds_do_not_compound_a_boxs_size() {
    let (mut game, target) = moved_with_mesh();
    for _ in 0..100 {
        assert_eq!([11.9, 12.1].map(|x| game.hits(target, Tick(5), x)), [true, false]);
    }
}

#[test]
fn the_shooter_is_neither_hit_nor_in_the_way() {
    let mut game = Fixture::default();
    let shooter = game.spawn(&head(), [0.0, -1000.0, 0.0]);
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(0);
    let mut rewind = game.timeline.rewind(Viewpoint::of(shooter, Tick(0)), &game.physics).unwrap();
    let start = point(0.0, -1000.0, 0.0);
    let aim = point(0.0, 0.0, 0.0);
    assert!(rewind.confirm_hit(target, start, aim).unwrap().hit().is_some());
    assert_eq!(rewind.confirm_hit(shooter, start, aim), Err(Refusal::SelfHit));
}

#[test]
fn sensors_and_filtered_colliders_do_not_block() {
    let mut game = Fixture::default();
    game.physics.insert_collider(ColliderBuilder::ball(50.0).translation(Vector::Y * -800.0).sensor(true), None);
    let bush = game.wall([0.0, -600.0, 0.0], [50.0; 3]);
    let wall = game.wall([0.0, -300.0, 0.0], [50.0; 3]);
    game.idle_to(0);
    let ray = Trace::ray(point(0.0, -1000.0, 0.0), point(0.0, 0.0, 0.0)).unwrap();
    let first = |level: Level| match game.timeline.past(Tick(0), level).unwrap().trace(&ray) {
        Some(Impact::Wall { collider, .. }) => collider,
        other => panic!("{other:?}"),
    };
    assert_eq!(first((&game.physics).into()), bush);
    assert_eq!(first(Level::from(&game.physics).blocking_only(&|handle, _| handle != bush)), wall);
}

#[test]
fn the_other_colliders_of_a_characters_body_do_not_block_but_those_of_a_fixed_body_do() {
    for (body, hits) in [(RigidBodyBuilder::kinematic_position_based(), true), (RigidBodyBuilder::fixed(), false)] {
        let mut game = Fixture::default();
        let (body, mesh) = game.physics.insert(body, ColliderBuilder::ball(30.0));
        game.physics.insert_collider(ColliderBuilder::ball(30.0).translation(Vector::Y * -100.0), Some(body));
        game.physics.step();
        let target = game.world.spawn((LagCompensation::new(&head()).with_mesh(mesh),));
        game.run_to(1, |game, _| game.move_to_x(target, 0.0));
        assert_eq!(game.hits(target, Tick(1), 0.0), hits);
    }
}
