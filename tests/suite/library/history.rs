use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::unreal::Rotator;
use hitreg::{BoxInformation, LayoutError, Level, PoseError, RecordError, View, Window};

use super::*;

fn running_head(uptime: f64) -> (Fixture, Entity) {
    let mut game = Fixture { uptime, ..Fixture::default() };
    let target = game.spawn(&head(), [0.0; 3]);
    game.run_to(110, |game, tick| game.move_to_x(target, tick as f32 * 10.0));
    (game, target)
}

#[test]
fn a_time_between_ticks_is_blended_even_after_a_week_of_uptime() {
    for uptime in [0.0, 604_800.0] {
        let (mut game, target) = running_head(uptime);
        let time = game.at(100.5);
        // The head spans 993 to 1017.
        let hits = [992.9, 995.0, 1016.9, 1020.0].map(|x| game.hits(target, time, x));
        assert_eq!(hits, [false, true, true, false]);
    }
}

#[test]
fn the_search_finds_the_frames_around_the_time_and_a_fraction_of_zero_is_the_older() {
    let (mut game, target) = running_head(0.0);
    for tick in 81..110 {
        let (older, newer) = (game.at(tick.into()), game.at((tick + 1).into()));
        let between = game.shoot(target, game.at(f64::from(tick) + 0.25), tick as f32 * 10.0, 0.0).unwrap();
        let frames = between.hit().unwrap().frames;
        assert_eq!((frames.older, frames.newer), (older, newer));
        assert!((frames.fraction - 0.25).abs() < 1e-5);

        let past = game.timeline.past(View::between(Tick(tick), Tick(tick + 1), 0.0), Level::EMPTY).unwrap();
        assert_eq!(past.sample(target).unwrap().root().translation.x, tick as f32 * 10.0);
    }
}

#[test]
fn uneven_ticks_are_blended_by_their_times() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    for (tick, time, x) in [(0, 0.0, 0.0), (1, 0.01, 100.0), (7, 0.41, 500.0)] {
        game.move_to_x(target, x);
        game.timeline.record(&mut game.world, Tick(tick), ServerTime(time)).unwrap();
    }
    assert_eq!(
        [187.0, 189.0, 211.0, 213.0].map(|x| game.hits(target, ServerTime(0.11), x)),
        [false, true, true, false]
    );
}

#[test]
fn a_view_blends_its_own_two_snapshots_and_ignores_the_ticks_between() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.run_to(10, |game, tick| game.move_to_x(target, if tick == 6 { 300.0 } else { 0.0 }));
    let view = View::between(Tick(4), Tick(8), 0.5);
    assert_eq!((game.hits(target, view, 0.0), game.hits(target, view, 300.0)), (true, false));
    assert!(game.hits(target, game.at(6.0), 300.0));
}

#[test]
fn rotation_blends_by_the_shortest_arc() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.run_to(1, |game, tick| {
        let facing = Rotator::new(0.0, [170.0, -170.0][tick as usize], 0.0);
        game.component(target).place(Isometry3::from_parts([0.0; 3].into(), facing.into())).unwrap();
    });
    let past = game.timeline.past(game.at(0.5), Level::EMPTY).unwrap();
    let forward = past.sample(target).unwrap().hitbox("HEAD").unwrap().rotation * Vector3::x();
    assert!((forward + Vector3::x()).norm() < 1e-5, "{forward}");
}

#[test]
fn three_frames_cannot_answer_200_ms_ago() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(2);
    assert_eq!(game.shoot(target, game.at(2.0 - 12.0), 0.0, 0.0), Err(Refusal::NoHistory));
}

#[test]
fn a_history_of_one_frame_answers_that_frame() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    assert_eq!(game.shoot(target, ServerTime(0.0), 0.0, 0.0), Err(Refusal::NoHistory));
    game.idle_to(0);
    assert!(game.hits(target, ServerTime(0.0), 0.0));
}

#[test]
fn times_that_cannot_be_answered_are_refused_with_their_reason() {
    let (mut game, target) = running_head(0.0);
    let cases: [(HitTime, Refusal); 9] = [
        (game.at(79.9).into(), Refusal::TooOld),
        (game.at(113.1).into(), Refusal::Future),
        (ServerTime(f64::NAN).into(), Refusal::BadTime),
        (ServerTime(f64::NEG_INFINITY).into(), Refusal::TooOld),
        (ServerTime(f64::INFINITY).into(), Refusal::Future),
        (Tick(3).into(), Refusal::TooOld),
        (Tick(111).into(), Refusal::Future),
        (View::between(Tick(101), Tick(100), 0.5).into(), Refusal::BadTime),
        (View::between(Tick(90), Tick(98), 0.5).into(), Refusal::BadTime),
    ];
    for (when, refusal) in cases {
        assert_eq!(game.shoot(target, when, 0.0, 0.0), Err(refusal), "{when:?}");
    }
    assert!(game.hits(target, game.at(112.9), 1100.0));
}

#[test]
fn the_oldest_view_in_the_window_still_has_its_older_frame() {
    let (mut game, target) = running_head(0.0);
    assert!(game.hits(target, game.at(80.0), 800.0));
    assert!(game.hits(target, View::between(Tick(74), Tick(81), 0.9), 803.0));
    assert_eq!(game.shoot(target, View::between(Tick(74), Tick(81), 0.8), 796.0, 0.0), Err(Refusal::TooOld));
    // 0.5 s and the 0.125 s gap are 37.5 ticks.
    assert_eq!(game.component(target).frames().len(), 39);
}

#[test]
fn a_target_who_has_since_crouched_takes_a_headshot_where_it_stood() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.run_to(70, |game, tick| {
        game.component(target).place([0.0, 0.0, if tick < 60 { 170.0 } else { 110.0 }]).unwrap()
    });
    assert!(game.shoot(target, ServerTime(0.95), 0.0, 170.0).unwrap().hit().unwrap().hitbox().is_head());
    assert_eq!(game.shoot(target, ServerTime(1.05), 0.0, 170.0), Ok(Verdict::Miss));
}

#[test]
fn a_teleport_is_never_blended() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(49);
    game.component(target).teleport();
    game.move_to_x(target, 10_000.0);
    game.idle_to(60);
    let places = [0.0, 5000.0, 10_000.0];
    assert_eq!(places.map(|x| game.hits(target, game.at(49.5), x)), [true, false, false]);
    assert_eq!(places.map(|x| game.hits(target, View::between(Tick(47), Tick(53), 0.5), x)), [true, false, false]);
    assert_eq!(places.map(|x| game.hits(target, game.at(50.0), x)), [false, false, true]);
    assert!(game.shoot(target, game.at(49.5), 0.0, 0.0).unwrap().hit().unwrap().is_on_current_life(&game.world));
}

#[test]
fn speed_alone_is_no_break() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.run_to(1, |game, tick| game.move_to_x(target, tick as f32 * 10_000.0));
    assert!(game.hits(target, game.at(0.5), 5000.0));
}

#[test]
fn a_changed_set_of_boxes_holds_the_older_frame() {
    let stack = |count: usize| {
        Layout::new(
            (0..count)
                .map(|index| Hitbox::cuboid(&format!("box{index}"), [12.0; 3]).at([0.0, 0.0, index as f32 * 30.0])),
        )
        .unwrap()
    };
    let mut game = Fixture::default();
    let target = game.spawn(&stack(18), [0.0; 3]);
    game.run_to(60, |game, tick| {
        if tick == 50 {
            game.component(target).set_layout(&stack(14));
        }
        game.move_to_x(target, tick as f32 * 10.0);
    });
    let past = game.timeline.past(game.at(49.5), Level::EMPTY).unwrap();
    let boxes: Vec<f32> = past.sample(target).unwrap().hitboxes().map(|(_, placed)| placed.location.x).collect();
    assert_eq!(boxes, [490.0; 18]);
}

#[test]
fn a_hit_on_an_earlier_life_is_not_on_the_current_one() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(99);
    game.component(target).respawn();
    game.idle_to(105);
    let mut is_current =
        |tick| game.shoot(target, Tick(tick), 0.0, 0.0).unwrap().hit().unwrap().is_on_current_life(&game.world);
    assert_eq!([is_current(95), is_current(100)], [false, true]);
}

#[test]
fn a_hit_or_pellet_on_someone_who_has_died_since_is_on_no_current_life() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(10);
    let hit = game.shoot(target, Tick(5), 0.0, 0.0).unwrap().hit().unwrap().clone();
    let mut rewind = game.timeline.rewind(Tick(5), Level::EMPTY).unwrap();
    let count =
        rewind.confirm_shotgun(&[target], point(0.0, -1000.0, 0.0), &[point(0.0, 0.0, 0.0)]).unwrap().counts()[0];
    drop(rewind);
    let are_current = |game: &Fixture| [hit.is_on_current_life(&game.world), count.is_on_current_life(&game.world)];
    assert_eq!(are_current(&game), [true; 2]);
    game.component(target).die();
    assert_eq!(are_current(&game), [false; 2]);
    game.component(target).respawn();
    assert_eq!(are_current(&game), [false; 2]);
}

#[test]
fn a_character_who_has_left_blocks_until_the_window_has_passed() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    let leaver = game.spawn(&head(), [0.0, -100.0, 0.0]);
    game.idle_to(10);
    game.world.despawn(leaver).unwrap();
    assert!(matches!(game.shoot(target, Tick(10), 0.0, 0.0), Ok(Verdict::Blocked(_))));
    game.idle_to(40);
    assert!(matches!(game.shoot(target, View::between(Tick(10), Tick(12), 0.9), 0.0, 0.0), Ok(Verdict::Blocked(_))));
    assert!(!game.shoot(leaver, Tick(10), 0.0, 0.0).unwrap().hit().unwrap().is_on_current_life(&game.world));
    assert!(game.hits(target, Tick(11), 0.0));
    game.idle_to(50);
    assert_eq!(game.shoot(leaver, Tick(50), 0.0, 0.0), Err(Refusal::UnknownCharacter));
}

#[test]
fn a_reused_id_has_no_past() {
    let mut game = Fixture::default();
    let first = game.spawn(&head(), [0.0; 3]);
    game.idle_to(10);
    game.world.despawn(first).unwrap();
    let second = game.spawn(&head(), [0.0; 3]);
    assert_eq!(first.id(), second.id());
    game.idle_to(20);
    assert_eq!(game.shoot(second, Tick(5), 0.0, 0.0), Err(Refusal::NoHistory));

    // Even where the whole handle is forced to be the same, the old life is not the new one.
    game.world.spawn_at(second, (LagCompensation::new(&head()),));
    game.move_to_x(second, 0.0);
    game.idle_to(25);
    assert!(!game.shoot(second, Tick(15), 0.0, 0.0).unwrap().hit().unwrap().is_on_current_life(&game.world));
}

#[test]
fn bad_numbers_are_refused_and_leave_the_history_as_it_was() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(5);
    let root = Isometry3::identity();
    let sound = BoxInformation::new(Isometry3::translation(500.0, 0.0, 0.0), Vector3::repeat(12.0));
    let name = || "head".to_owned();
    let mut component = game.component(target);
    assert_eq!(component.place([f32::NAN, 0.0, 0.0]), Err(PoseError::BadRoot));
    assert_eq!(
        component.pose(root, &[BoxInformation { location: point(f32::INFINITY, 0.0, 0.0), ..sound }]),
        Err(PoseError::BadPose(name()))
    );
    assert_eq!(
        component.pose(root, &[BoxInformation { extent: -sound.extent, ..sound }]),
        Err(PoseError::BadExtent(name()))
    );
    assert_eq!(component.pose(root, &[sound, sound]), Err(PoseError::WrongCount { given: 2, expected: 1 }));
    assert_eq!(component.save_frame(game.at(5.0)), Err(PoseError::BadTime(game.at(5.0))));
    drop(component);
    let same = game.at(5.0);
    let later = game.at(6.0);
    assert_eq!(game.timeline.record(&mut game.world, Tick(6), same), Err(RecordError::BadTime(same)));
    assert_eq!(game.timeline.record(&mut game.world, Tick(5), later), Err(RecordError::BadTick(Tick(5))));
    assert!(game.timeline.record(&mut game.world, Tick(6), ServerTime(f64::NAN)).is_err());

    game.idle_to(6);
    assert_eq!(game.component(target).frames().len(), 7);
    assert!(game.hits(target, Tick(6), 0.0));
}

#[test]
fn bad_layouts_and_settings_are_refused() {
    let cube = |name: &str, size: f32| Hitbox::cuboid(name, [size; 3]);
    assert_eq!(
        Layout::new([cube("head", 1.0), cube("Head", 1.0)]).unwrap_err(),
        LayoutError::RepeatedName("Head".into())
    );
    assert_eq!(Layout::new([cube("head", -1.0)]).unwrap_err(), LayoutError::BadNumber("head".into()));
    assert_eq!(Layout::new((0..).map(|index| cube(&format!("{index}"), 1.0))).unwrap_err(), LayoutError::TooMany);
    let mut settings = Settings::default();
    settings.max_record_time = Window::Seconds(f64::NAN);
    assert!(Timeline::new(settings).err().unwrap().to_string().contains("max_record_time"));
}

#[test]
fn a_longer_window_answers_older_times() {
    let mut game = Fixture::with(|settings| settings.max_record_time = Window::Seconds(2.0));
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(200);
    assert!(game.hits(target, Tick(80), 0.0));
    assert_eq!(game.shoot(target, Tick(79), 0.0, 0.0), Err(Refusal::TooOld));
}

#[test]
fn a_character_that_is_despawned_between_the_snapshots_of_a_view_holds_at_the_older() {
    for is_loaded in [false, true] {
        let mut game = Fixture::default();
        let target = game.spawn(&head(), [0.0; 3]);
        if is_loaded {
            game.component(target).save_frame(ServerTime(-1.0)).unwrap();
        }
        game.run_to(13, |game, tick| game.move_to_x(target, tick as f32 * 100.0));
        game.world.despawn(target).unwrap();
        game.idle_to(20);
        let past = game.timeline.past(View::between(Tick(10), Tick(16), 0.5), Level::EMPTY).unwrap();
        assert_eq!(past.sample(target).unwrap().root().translation.x, 1000.0);
    }
}

#[test]
fn a_movement_capsule_that_is_replaced_in_mid_match_does_not_block() {
    let mut game = Fixture::default();
    let target = game.spawn(&head(), [0.0; 3]);
    game.idle_to(2);
    let first = game.wall([0.0; 3], [40.0; 3]);
    assert!(!game.hits(target, HitTime::Present, 0.0));
    let component = game.world.remove_one::<LagCompensation>(target).unwrap();
    game.world.insert_one(target, component.with_mesh(first)).unwrap();
    game.idle_to(3);
    assert!(game.hits(target, Tick(1), 0.0));

    let second = game.wall([0.0; 3], [30.0; 3]);
    game.component(target).set_meshes([second]);
    game.idle_to(4);
    assert!(!game.hits(target, Tick(1), 0.0), "the first is a wall again");
    game.physics.remove_collider(first);
    game.physics.step();
    assert!(game.hits(target, Tick(1), 0.0));
}

#[test]
fn a_draw_group_that_changes_in_mid_match_takes_effect() {
    let (mut game, target) = running_head(0.0);
    let component = game.world.remove_one::<LagCompensation>(target).unwrap();
    game.world.insert_one(target, component.in_draw_group(3)).unwrap();
    game.idle_to(111);
    let viewpoint = hitreg::Viewpoint::from(Tick(108)).drawing_group_at(3, Tick(100));
    let past = game.timeline.past(viewpoint, Level::EMPTY).unwrap();
    assert_eq!(past.sample(target).unwrap().root().translation.x, 1000.0);
}
