//! The index is only a cache, so a trace through it must agree with the frames themselves.

use hitreg::nalgebra::Vector3;
use hitreg::{Level, Trace, View, Viewpoint};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

#[test]
fn rays_through_a_changing_crowd_find_what_a_search_of_every_sample_finds() {
    compare_with_every_sample(0.5, 28);
}

#[test]
fn they_do_so_too_far_back_in_a_long_window_where_neighbouring_ticks_have_different_trees() {
    compare_with_every_sample(5.0, 250);
}

fn compare_with_every_sample(window: f64, ticks_back: u32) {
    let mut fixture = Fixture::with(|settings| settings.max_record_time = hitreg::Window::Seconds(window));
    let mut dice = Pcg64Mcg::seed_from_u64(4);
    let mut crowd = Vec::new();
    let mut hits = 0;
    let beads = |count: u8| {
        Layout::new(
            (0..count).map(|bead| Hitbox::sphere(&bead.to_string(), 25.0).at([0.0, 0.0, f32::from(bead) * 9.0])),
        )
        .unwrap()
    };
    let layouts = [0, 1, 5, 70].map(beads);
    let somewhere =
        |dice: &mut Pcg64Mcg| Vector3::new(dice.random_range(9e4..9.3e4), dice.random_range(0.0..3e3), 0.0_f32);
    for tick in 0..400 {
        for _ in 0..if tick < 200 { dice.random_range(0..4) } else { 0 } {
            let component =
                LagCompensation::new(&layouts[dice.random_range(0..4)]).in_draw_group(dice.random_range(0..2));
            crowd.push((fixture.world.spawn((component,)), somewhere(&mut dice)));
        }
        crowd.retain(|&(entity, _)| dice.random_bool(0.995) || fixture.world.despawn(entity).is_err());
        for (entity, place) in &mut crowd {
            *place += Vector3::from_fn(|_, _| dice.random_range(-15.0..15.0));
            fixture.component(*entity).place(*place).unwrap();
            match dice.random_range(0..400) {
                0 => *fixture.component(*entity) = LagCompensation::new(&layouts[3]),
                1 => fixture.component(*entity).save_frame(fixture.at(f64::from(tick) - 0.5)).unwrap(),
                2 => fixture.component(*entity).set_layout(&layouts[2]),
                3 => *place = somewhere(&mut dice),
                _ => {}
            }
        }
        fixture.idle_to(tick);
        for _ in 0..if tick > 40 { 10 } else { 0 } {
            let older = tick - dice.random_range(5..ticks_back.min(tick));
            let viewpoint = Viewpoint::from(View::between(Tick(older), Tick(older + 5), dice.random()));
            let viewpoint = viewpoint.drawing_group_at(1, fixture.at(f64::from(tick) - dice.random_range(0.0..29.0)));
            let past = fixture.timeline.past(viewpoint, Level::EMPTY).unwrap();
            let (start, end) =
                (somewhere(&mut dice) + Vector3::z() * dice.random_range(0.0..600.0), somewhere(&mut dice));
            let from = start.cast::<f64>();
            let line = (end - start).cast::<f64>();
            let mut expected: Vec<Entity> = Vec::new();
            for sample in past.samples() {
                let offsets = sample.hitboxes().map(|(_, placed)| placed.location.coords.cast::<f64>() - from);
                let gaps = offsets
                    .map(|offset| (offset - line * (offset.dot(&line) / line.norm_squared()).clamp(0.0, 1.0)).norm());
                expected.extend(gaps.filter(|&gap| gap < 25.0).map(|_| sample.entity()));
            }
            let ray = Trace::ray(start.into(), end.into()).unwrap();
            let all = past.trace_all(&ray);
            assert_eq!(past.trace(&ray).map(|first| first.location()), all.first().map(|first| first.location()));
            let mut found: Vec<Entity> = all.into_iter().map(|impact| impact.into_hit().unwrap().victim).collect();
            [&mut found, &mut expected].into_iter().for_each(|list| list.sort());
            assert_eq!(found, expected);
            hits += found.len();
        }
    }
    assert!(hits > 3000, "{hits}");
}

#[test]
fn of_two_characters_in_one_pose_the_one_made_first_is_met_first_in_whichever_order_they_are_spawned() {
    let layout = Layout::new([Hitbox::sphere("head", 10.0)]).unwrap();
    for spawn_order in [[0, 1], [1, 0]] {
        let mut components = [(); 2].map(|()| Some(LagCompensation::new(&layout)));
        let mut fixture = Fixture::default();
        let mut entities = [Entity::DANGLING; 2];
        for index in spawn_order {
            let mut component = components[index].take().unwrap();
            component.place([100.0, 0.0, 0.0]).unwrap();
            entities[index] = fixture.world.spawn((component,));
        }
        fixture.idle_to(2);
        let past = fixture.timeline.past(Tick(1), Level::EMPTY).unwrap();
        let ray = Trace::ray(point(0.0, 0.0, 0.0), point(200.0, 0.0, 0.0)).unwrap();
        let victim = |impact: hitreg::Impact| impact.into_hit().unwrap().victim;
        assert_eq!(past.trace(&ray).map(victim), Some(entities[0]));
        assert_eq!(past.trace_all(&ray).into_iter().map(victim).collect::<Vec<_>>(), entities);
    }
}
