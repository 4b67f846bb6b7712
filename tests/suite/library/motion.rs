//! Shooters who ride, and targets that move while a projectile does.

use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::rapier3d::prelude::SharedShape;
use hitreg::{Ballistics, Impact, Level, Trace, View, Viewpoint};

use super::*;

fn head() -> Layout {
    Layout::new([Hitbox::cuboid("head", [12.0; 3]).at([0.0, 0.0, 170.0])]).unwrap()
}

fn met(impact: Option<Impact>) -> Option<Entity> {
    impact.map(|impact| match impact {
        Impact::Character(hit) => hit.victim,
        Impact::Cover { entity, .. } => entity,
        _ => Entity::DANGLING,
    })
}

#[test]
fn a_rider_hits_a_fellow_rider_on_the_train_as_drawn_and_a_pursuer_where_they_were() {
    for turn_rate in [0.0, 0.02] {
        let mut fixture = Fixture::default();
        let cab = Hitbox::cover("cab", SharedShape::cuboid(10.0, 100.0, 100.0)).at([900.0, 0.0, 100.0]);
        let train = fixture.spawn(&Layout::new([cab]).unwrap(), [0.0; 3]);
        let [shooter, fellow, driver, pursuer] = [(); 4].map(|()| fixture.spawn(&head(), [0.0; 3]));
        // 20 m/s at 60 Hz.
        let train_at = |tick: f32| Isometry3::new(Vector3::x() * tick * 100.0 / 3.0, Vector3::z() * tick * turn_rate);
        let pursuer_at = |tick: f32| point(tick * 10.0 - 3000.0, 0.0, 0.0);
        fixture.run_to(30, |fixture, tick| {
            let now = train_at(tick as f32);
            fixture.component(train).place(now).unwrap();
            for (rider, feet) in
                [(shooter, [0.0; 3]), (fellow, [400.0, tick as f32 * 5.0, 0.0]), (driver, [200.0, 0.0, 0.0])]
            {
                fixture.component(rider).place(now * Isometry3::from(feet)).unwrap();
                // The fellow rider boards in mid-match.
                fixture.component(rider).set_vehicle((rider != fellow || tick >= 10).then_some(train));
            }
            fixture.component(pursuer).place(pursuer_at(tick as f32)).unwrap();
        });

        // The view is 150 ms old, and the train is drawn in the present.
        let drawn = train_at(30.0);
        let on_train = |x, y| drawn * point(x, y, 170.0);
        let shoot = |fixture: &Fixture, view: View, aim: Point3<f32>| {
            let past =
                fixture.timeline.past(Viewpoint::of(shooter, view).riding(train, drawn), &fixture.physics).unwrap();
            met(past.trace(&Trace::through(on_train(0.0, 0.0), aim).unwrap()))
        };
        let view = View::between(Tick(20), Tick(22), 0.5);
        let behind = pursuer_at(21.0) + Vector3::z() * 170.0;
        assert_eq!(shoot(&fixture, view, on_train(400.0, 105.0)), Some(fellow));
        assert_eq!(shoot(&fixture, view, on_train(400.0, 150.0)), None);
        assert_eq!(shoot(&fixture, view, behind), Some(pursuer));
        assert_eq!(shoot(&fixture, view, on_train(900.0, -90.0)), Some(train));
        assert_eq!(shoot(&fixture, View::holding(Tick(8)), on_train(400.0, 40.0)), None);
        assert_eq!(shoot(&fixture, View::holding(Tick(8)), train_at(8.0) * point(400.0, 40.0, 170.0)), Some(fellow));

        // A post is in the way only if it is on the line that was drawn.
        for (tick, expected) in [(21.0, fellow), (30.0, Entity::DANGLING)] {
            fixture.wall((train_at(tick) * point(200.0, 52.5, 170.0)).into(), [5.0, 5.0, 100.0]);
            assert_eq!(shoot(&fixture, view, on_train(400.0, 105.0)), Some(expected));
        }
        let viewpoint = Viewpoint::of(shooter, view).riding(train, drawn);
        let mut rewind = fixture.timeline.rewind(viewpoint, Level::EMPTY).unwrap();
        assert!(rewind.confirm_hit(fellow, on_train(0.0, 0.0), on_train(400.0, 105.0)).unwrap().hit().is_some());
    }
}

#[test]
fn every_bolt_hits_a_target_that_comes_straight_at_it_where_the_two_meet() {
    for (ticks_a_step, speed) in [(2, 2000.0), (1, 4000.0)] {
        let mut passed_unswept = 0;
        for start in (0..50).map(|offset| 1000.0 + offset as f32 * 2.3) {
            let mut fixture = Fixture::default();
            let target = fixture.spawn(&head(), [0.0; 3]);
            fixture.run_to(28, |fixture, tick| fixture.move_to_x(target, start - speed * tick as f32 / 60.0));
            let ballistics = Ballistics::new(Vector3::zeros(), 5.0, 60.0 / f64::from(ticks_a_step));
            let path = ballistics.path(point(0.0, 0.0, 170.0), Vector3::x() * 1500.0).unwrap();
            let viewpoint = |step: u32, is_swept: bool| {
                let viewpoint = Viewpoint::from(Tick((step + 1) * ticks_a_step));
                if is_swept { viewpoint.stepping_from(Tick(step * ticks_a_step)) } else { viewpoint }
            };
            let fly = |is_swept: bool| {
                (0..28 / ticks_a_step).find_map(|step| {
                    let past = fixture.timeline.past(viewpoint(step, is_swept), Level::EMPTY).unwrap();
                    Some((step, past.trace(&path.step(step)?)?))
                })
            };
            passed_unswept += usize::from(fly(false).is_none());
            let (step, impact) = fly(true).unwrap();
            // They close the gap between the ball and the face, 17 cm less than that between their centres.
            assert!((impact.location().x - (start - 17.0) * 1500.0 / (1500.0 + speed)).abs() < 0.1, "{impact:?}");
            let mut rewind = fixture.timeline.rewind(viewpoint(step, true), Level::EMPTY).unwrap();
            assert_eq!(rewind.confirm_projectile(target, &path, Some(step)).unwrap().hit(), impact.into_hit().as_ref());
        }
        assert!(passed_unswept > 5, "{passed_unswept}");
    }
}

#[test]
fn a_target_that_jumps_across_a_step_is_not_hit_and_one_that_runs_across_it_is() {
    for teleports in [false, true] {
        let mut fixture = Fixture::default();
        let target = fixture.spawn(&head(), [0.0; 3]);
        fixture.run_to(2, |fixture, tick| {
            fixture.move_to_x(target, tick as f32 * 200.0 - 300.0);
            if teleports {
                fixture.component(target).teleport();
            }
        });
        let past = fixture.timeline.past(Viewpoint::from(Tick(2)).stepping_from(Tick(1)), Level::EMPTY).unwrap();
        let step = Trace::sphere(point(0.0, -10.0, 170.0), point(0.0, 10.0, 170.0), 5.0).unwrap();
        assert_eq!(past.trace(&step).is_none(), teleports);
    }
}
