use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::rapier3d::prelude::SharedShape;
use hitreg::{Compensated, Impact, Level, OutsideWindow, Past, Sampling, StateHistory, Trace, View, Viewpoint, Window};

use super::*;

/// A head at x = 10 cm times the tick, recorded up to tick 60.
fn runner(mut fixture: Fixture) -> (Fixture, Entity) {
    let target = fixture.spawn(&head(), [0.0; 3]);
    fixture.run_to(60, |fixture, tick| fixture.move_to_x(target, tick as f32 * 10.0));
    (fixture, target)
}

fn x_of(past: &Past, entity: Entity) -> f32 {
    past.sample(entity).unwrap().root().translation.x
}

fn ray_at(x: f32) -> Trace {
    Trace::ray(point(x, -1000.0, 0.0), point(x, 1000.0, 0.0)).unwrap()
}

fn victim<'a>(fixture: &'a Fixture, viewpoint: impl Into<Viewpoint<'a>>, x: f32) -> Option<Entity> {
    Some(fixture.timeline.past(viewpoint, &fixture.physics).unwrap().trace(&ray_at(x))?.into_hit()?.victim)
}

#[test]
fn a_closure_runs_at_a_time_a_tick_or_a_view_returns_any_value_and_nests() {
    let (fixture, target) = runner(Fixture::default());
    let timeline = &fixture.timeline;
    let view = View::between(Tick(50), Tick(54), 0.25);
    let nested = timeline.past(Tick(40), Level::EMPTY).map(|outer| {
        let inner = timeline.past(view, Level::EMPTY).map(|inner| x_of(&inner, target));
        (inner, x_of(&outer, target), timeline.past(Tick(40), Level::EMPTY).map(|again| x_of(&again, target)))
    });
    assert_eq!(nested, Ok((Ok(510.0), 400.0, Ok(400.0))));
    assert_eq!(timeline.past(fixture.at(45.5), Level::EMPTY).map(|past| x_of(&past, target)), Ok(455.0));
}

#[test]
fn many_threads_query_at_once() {
    let (fixture, target) = runner(Fixture::default());
    let timeline = &fixture.timeline;
    let level = Level::from(&fixture.physics);
    let shared = &timeline.past(Tick(40), level).unwrap();
    std::thread::scope(|scope| {
        for tick in 50..54 {
            scope.spawn(move || {
                assert_eq!(x_of(&timeline.past(Tick(tick), level).unwrap(), target), tick as f32 * 10.0);
                assert!(shared.trace(&ray_at(400.0)).is_some());
            });
        }
    });
}

#[test]
fn a_request_with_a_view_is_rewound_and_one_without_runs_in_the_present() {
    struct Attack(View);
    struct Chat;
    impl Compensated for Chat {}
    impl Compensated for Attack {
        fn hit_time(&self) -> HitTime {
            self.0.into()
        }
    }
    let (fixture, target) = runner(Fixture::default());
    let requests: [&dyn Compensated; 2] = [&Attack(View::holding(Tick(45))), &Chat];
    let seen = requests.map(|request| fixture.timeline.past(request, Level::EMPTY).map(|past| x_of(&past, target)));
    assert_eq!(seen, [Ok(450.0), Ok(600.0)]);
}

#[test]
fn the_shooter_and_what_has_no_history_are_in_the_present_unless_asked_for() {
    let (mut fixture, shooter) = runner(Fixture::default());
    let unrecorded = fixture.world.spawn(());
    let present = [7.0, 0.0, 0.0];
    let own = fixture.timeline.past(Viewpoint::of(shooter, Tick(40)), Level::EMPTY).unwrap();
    assert_eq!([shooter, unrecorded].map(|entity| own.root_or(entity, present).translation.x), [7.0, 7.0]);
    assert_eq!((x_of(&own, shooter), own.trace(&ray_at(400.0))), (400.0, None));
    let other = fixture.timeline.past(Tick(40), Level::EMPTY).unwrap();
    assert_eq!(other.root_or(shooter, present).translation.x, 400.0);
    assert_eq!(other.sample(shooter).unwrap().hitbox("HEAD").unwrap().location.x, 400.0);
}

#[test]
fn any_entity_is_recorded_with_the_facing_that_it_is_given_and_turns_the_short_way() {
    let mut fixture = Fixture::default();
    let turret = fixture.spawn(&Layout::new([]).unwrap(), [0.0; 3]);
    fixture.run_to(1, |fixture, tick| {
        let yaw = [170_f32, -170.0][tick as usize].to_radians();
        fixture.component(turret).place(Isometry3::rotation(Vector3::z() * yaw)).unwrap();
    });
    let root = fixture.timeline.past(fixture.at(0.5), Level::EMPTY).unwrap().root_or(turret, [0.0; 3]);
    assert!((root.rotation * Vector3::x() + Vector3::x()).norm() < 1e-5);
}

#[test]
fn settings_load_from_a_config_section_and_choose_nearest_ticks_and_clamping() {
    let section = "max_record_time = { ticks = 10 }\nsampling = 'nearest'\noutside_window = 'clamp'";
    let loaded: Settings = toml::from_str(section).unwrap();
    assert_eq!(
        (loaded.max_record_time, loaded.sampling, loaded.outside_window),
        (Window::Ticks(10), Sampling::Nearest, OutsideWindow::Clamp)
    );
    assert!(toml::from_str::<Settings>("samplng = 'nearest'").is_err());

    let (fixture, target) = runner(Fixture::with(|settings| *settings = loaded));
    let seen = [55.4, 55.6, 50.0, 20.0, 90.0].map(|tick| {
        fixture.timeline.past(fixture.at(tick), Level::EMPTY).map(|past| (x_of(&past, target), past.is_clamped()))
    });
    assert_eq!(seen, [(550.0, false), (560.0, false), (500.0, false), (500.0, true), (600.0, true)].map(Ok));

    let (mut refusing, target) = runner(Fixture::with(|settings| settings.max_record_time = Window::Ticks(10)));
    assert!(refusing.hits(target, Tick(50), 500.0));
    assert_eq!(refusing.shoot(target, Tick(49), 490.0, 0.0), Err(Refusal::TooOld));
}

#[test]
fn a_tick_that_is_not_recorded_yet_is_never_silently_another() {
    let (fixture, _) = runner(Fixture::default());
    assert_eq!(fixture.timeline.past(Tick(61), Level::EMPTY).err(), Some(Refusal::Future));
    assert!(fixture.timeline.past(fixture.at(61.0), Level::EMPTY).unwrap().is_clamped());
}

#[test]
fn players_drawn_50_ms_late_and_monsters_150_ms_late_both_confirm() {
    let mut fixture = Fixture::default();
    let player = fixture.spawn(&head(), [0.0; 3]);
    let monster = fixture.world.spawn((LagCompensation::new(&head()).in_draw_group(1),));
    fixture.run_to(60, |fixture, tick| {
        [player, monster].into_iter().for_each(|one| fixture.move_to_x(one, tick as f32 * 10.0))
    });
    let viewpoint = Viewpoint::from(Tick(57)).drawing_group_at(1, Tick(51));
    let mut rewind = fixture.timeline.rewind(viewpoint, Level::EMPTY).unwrap();
    for (target, x) in [(player, 570.0), (monster, 510.0)] {
        assert!(rewind.confirm_hit(target, point(x, -1000.0, 0.0), point(x, 0.0, 0.0)).unwrap().hit().is_some());
    }
}

#[test]
fn teammates_the_dead_and_the_unsent_neither_take_a_hit_nor_block() {
    let mut fixture = Fixture::default();
    let [corpse, mate, unsent, enemy] = [0.0, 100.0, 200.0, 300.0].map(|y| fixture.spawn(&head(), [0.0, y, 0.0]));
    fixture.component(mate).set_team(Some(1));
    fixture.component(enemy).set_team(Some(2));
    fixture.idle_to(4);
    fixture.component(corpse).die();
    fixture.idle_to(9);
    let now = || Viewpoint::from(Tick(9));
    let was_sent = |entity| entity != unsent;
    let viewpoints = [
        Tick(4).into(),
        now().including_dead(),
        now(),
        now().ignoring_team(1),
        now().ignoring_team(1).seeing_only(&was_sent),
    ];
    assert_eq!(
        viewpoints.map(|viewpoint| victim(&fixture, viewpoint, 0.0)),
        [corpse, corpse, mate, unsent, enemy].map(Some)
    );
}

#[test]
fn a_door_counts_as_it_was_seen() {
    let mut fixture = Fixture::default();
    let target = fixture.spawn(&head(), [0.0; 3]);
    let door =
        fixture.spawn(&Layout::new([Hitbox::cover("door", SharedShape::cylinder(5.0, 50.0))]).unwrap(), [0.0; 3]);
    for (shut_first, last) in [(true, 19), (false, 39)] {
        fixture.run_to(last, |fixture, tick| {
            let is_shut = (tick % 20 < 10) == shut_first;
            fixture.component(door).place([if is_shut { 0.0 } else { 200.0 }, -500.0, 0.0]).unwrap();
        });
        let early = Tick(last - 15);
        let late = Tick(last);
        let (shut, open) = if shut_first { (early, late) } else { (late, early) };
        let blocked = fixture.shoot(target, shut, 0.0, 0.0);
        assert!(matches!(blocked, Ok(Verdict::Blocked(Impact::Cover { entity, .. })) if entity == door));
        assert!(fixture.hits(target, open, 0.0));
    }
}

#[test]
fn a_shield_counts_as_it_was_seen() {
    let mut fixture = Fixture::default();
    let target = fixture.spawn(&head(), [0.0; 3]);
    let mut shielded = StateHistory::default();
    for tick in 0..=200 {
        fixture.idle_to(tick);
        shielded.record(&fixture.timeline, !(180..191).contains(&tick));
    }
    // The last view blends towards a snapshot with the shield up, but shows the older one's state.
    let views = [(178, 180), (180, 182), (192, 194), (190, 192)]
        .map(|(older, newer)| View::between(Tick(older), Tick(newer), 0.9));
    let seen = views
        .map(|view| *shielded.seen_in(fixture.shoot(target, view, 0.0, 0.0).unwrap().hit().unwrap().frames).unwrap());
    assert_eq!(seen, [true, false, true, false]);
}

#[test]
fn a_state_history_forgets_what_no_view_can_reach() {
    let mut fixture = Fixture::default();
    let mut history = StateHistory::default();
    let value = std::rc::Rc::new(());
    for tick in 0..600 {
        fixture.idle_to(tick);
        history.record(&fixture.timeline, (tick, value.clone()));
    }
    // 0.625 s at 60 Hz, the frame before that, and our own reference.
    assert_eq!(std::rc::Rc::strong_count(&value), 40);
}

#[test]
fn a_box_that_was_switched_off_is_not_hit() {
    let (mut fixture, target) = runner(Fixture::default());
    fixture.component(target).set_enabled("head", false).unwrap();
    fixture.idle_to(65);
    fixture.component(target).set_enabled("head", true).unwrap();
    fixture.idle_to(70);
    assert_eq!([60, 63, 66].map(|tick| fixture.hits(target, Tick(tick), 600.0)), [true, false, true]);
}

#[test]
fn time_behind_cover_runs_from_the_last_tick_at_which_any_of_the_victim_showed() {
    let mut fixture = Fixture::default();
    fixture.wall([1005.0, -20.0, 0.0], [500.0, 1.0, 100.0]);
    let (mut fixture, target) = runner(fixture);
    let hidden_for = |fixture: &mut Fixture, tick: Tick, x: f32| {
        let hit = fixture.shoot(target, tick, x, 0.0).unwrap().hit().unwrap().clone();
        fixture.timeline.past(tick, &fixture.physics).unwrap().time_behind_cover(&hit, point(x, -1e6, 0.0))
    };
    // The wall starts at x = 505. The centre passes it after tick 50, and the left edge after tick 51.
    assert!((hidden_for(&mut fixture, Tick(45), 450.0) - 10.0 / 60.0).abs() < 1e-9);
    assert!((hidden_for(&mut fixture, Tick(45), 439.0) - 9.0 / 60.0).abs() < 1e-9);
    fixture.move_to_x(target, 512.0);
    fixture.idle_to(70);
    assert_eq!(hidden_for(&mut fixture, Tick(62), 502.0), 0.0);
}
