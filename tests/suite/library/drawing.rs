//! Clients that draw as engines do.

use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::{Level, Playback, Sampling, Trace, View, Viewpoint};

use super::*;

fn time_of(tick: u32) -> ServerTime {
    ServerTime(f64::from(tick) / 60.0)
}

#[test]
fn a_target_at_a_steady_speed_moves_evenly_from_frame_to_frame_with_no_added_delay() {
    for fps in [30.0, 60.0, 144.0, 240.0] {
        let mut playback = Playback::new(&Settings::default(), 0.1..=0.1);
        let mut ticks_run = 0;
        let mut frames = 0;
        for frame in 0..2 * fps as u32 {
            let now = f64::from(frame) / fps;
            while f64::from(ticks_run) / 64.0 <= now {
                let time = f64::from(ticks_run) / 64.0;
                assert!(ticks_run % 2 == 1 || playback.insert(Tick(ticks_run), ServerTime(time), time * 600.0));
                playback.advance(1.0 / 64.0, ServerTime(time));
                ticks_run += 1;
            }
            let Some(view) = playback.frame(now - f64::from(ticks_run - 1) / 64.0) else { continue };
            let [older, newer] = playback.drawn().unwrap();
            let x = older + (newer - older) * f64::from(view.fraction());
            assert!((x - (now - 0.1) * 600.0).abs() < 0.001, "{fps}: frame {frame} draws {x}");
            frames += 1;
        }
        assert!(f64::from(frames) > 1.8 * fps);
    }
}

#[test]
fn a_target_that_is_drawn_40_ms_past_the_newest_snapshot_is_hit_there_although_it_has_turned_back() {
    let run = |limit| {
        let mut game = Fixture::with(|settings| settings.max_extrapolation = limit);
        let target = game.spawn(&head(), [0.0; 3]);
        game.run_to(30, |game, tick| game.move_to_x(target, 30.0 * tick.min(40 - tick) as f32));
        (game, target)
    };
    let mut settings = Settings::default();
    settings.max_extrapolation = 0.05;
    let mut playback = Playback::new(&settings, 0.05..=0.05);
    assert!([18, 20].into_iter().all(|tick| playback.insert(Tick(tick), time_of(tick), ())));
    playback.advance(0.01, ServerTime(time_of(20).0 + 0.09));
    let view = playback.view().unwrap();

    // It was at 600 cm, going 1,800 cm/s, so the head is drawn from 660 to 684.
    let (mut game, target) = run(0.05);
    assert_eq!([659.9, 660.1, 683.9, 684.1].map(|x| game.hits(target, view, x)), [false, true, true, false]);
    let ray = Trace::ray(point(672.0, -100.0, 0.0), point(672.0, 100.0, 0.0)).unwrap();
    let evidence = game.timeline.past(view, Level::EMPTY).unwrap().evidence(&[ray], &[target]);
    assert_eq!(evidence.bodies[0].blended()[0].location.x.round(), 672.0);
    for limit in [0.0, 0.039] {
        let (mut game, target) = run(limit);
        assert_eq!(game.shoot(target, view, 672.0, 0.0), Err(Refusal::BadTime));
    }

    playback.advance(1.0, ServerTime(10.0));
    assert!(game.hits(target, playback.view().unwrap(), 701.9), "it stops at the limit, 90 cm on");
    assert!(!game.hits(target, playback.view().unwrap(), 702.1));
}

#[test]
fn nothing_is_extrapolated_from_a_teleport_or_from_before_a_spawn() {
    let mut game = Fixture::with(|settings| settings.max_extrapolation = 0.1);
    let jumper = game.spawn(&head(), [0.0; 3]);
    game.idle_to(9);
    game.component(jumper).teleport();
    game.move_to_x(jumper, 500.0);
    let newcomer = game.spawn(&head(), [900.0, 0.0, 0.0]);
    game.idle_to(12);
    let view = View::extrapolating(Tick(8), Tick(10), 2.0);
    assert!(game.hits(jumper, view, 500.0) && game.hits(newcomer, view, 900.0));
}

#[test]
fn an_entity_that_is_sent_less_often_is_judged_between_the_snapshots_that_it_was_in() {
    // Both zigzag, 200 cm to and fro in every 8 ticks. Only every eighth tick has the rare one.
    let x_at = |tick: u32| 50.0 * (tick % 8).min(8 - tick % 8) as f32;
    let mut settings = Settings::default();
    (settings.max_view_gap, settings.max_entity_gap) = (0.14, 0.3);
    let mut game = Fixture::with(|own| *own = settings);
    let [often, rare] = [0.0, 100.0].map(|z| game.spawn(&head(), [0.0, 0.0, z]));
    game.run_to(30, |game, tick| {
        game.move_to_x(often, x_at(tick));
        game.component(rare).place([x_at(tick) + tick as f32, 0.0, 100.0]).unwrap();
    });
    let mut playback = Playback::new(&settings, 0.2..=0.2);
    assert!((0..=30).step_by(2).all(|tick| playback.insert(Tick(tick), time_of(tick), tick)));
    playback.advance(0.01, ServerTime(time_of(19).0 + 0.2));
    let (own, snapshots) = playback.entity_view(|tick| tick % 8 == 0).unwrap();
    assert_eq!((own, snapshots), (View::between(Tick(16), Tick(24), 0.375), [&16, &24]));

    let viewpoint = Viewpoint::from(playback.view().unwrap()).drawing_entity_at(rare, own);
    let past = game.timeline.past(viewpoint, Level::EMPTY).unwrap();
    let victim = |x, z| Some(past.trace(&Trace::ray(point(x, -50.0, z), point(x, 50.0, z)).ok()?)?.into_hit()?.victim);
    assert_eq!([victim(150.0, 0.0), victim(19.0, 100.0), victim(169.0, 100.0)], [Some(often), Some(rare), None]);
}

#[test]
fn a_prone_players_head_follows_the_arc_of_a_turn_when_boxes_are_blended_in_the_roots_frame() {
    for (sampling, is_hit) in [(Sampling::InRootFrame, true), (Sampling::Interpolate, false)] {
        let mut game = Fixture::with(|settings| settings.sampling = sampling);
        let prone = game.spawn(&Layout::new([Hitbox::sphere("head", 1.0).at([80.0, 0.0, 0.0])]).unwrap(), [0.0; 3]);
        game.run_to(2, |game, tick| {
            let yaw = (tick as f32 * 45.0 - 45.0).to_radians();
            game.component(prone).place(Isometry3::new(Vector3::x() * 500.0, Vector3::z() * yaw)).unwrap();
        });
        for fraction in [0.25_f32, 0.5, 0.9] {
            let (sin, cos) = (fraction * 90.0 - 45.0).to_radians().sin_cos();
            let drawn = point(500.0 + 80.0 * cos, 80.0 * sin, 0.0);
            let mut rewind = game.timeline.rewind(View::between(Tick(0), Tick(2), fraction), Level::EMPTY).unwrap();
            let verdict = rewind.confirm_hit(prone, drawn + Vector3::z() * 300.0, drawn).unwrap();
            assert_eq!(verdict.hit().is_some(), is_hit, "{sampling:?} {fraction}");
        }
    }
}
