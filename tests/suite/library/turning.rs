//! Shapes that turn, and flights that leave the parabola.

use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::rapier3d::prelude::Capsule;
use hitreg::{Ballistics, Drag, DragModel, FreeFlight, Impact};

use super::*;

#[test]
fn a_thin_blade_meets_a_thin_target_at_every_angle_of_its_turn_near_the_origin_and_far_from_it() {
    let blade = Capsule::new(Vector::X * 20.0, Vector::X * 200.0, 0.5);
    for pivot in [Vector3::zeros(), Vector3::repeat(1e6)] {
        for degrees in -70..=70_i32 {
            let mut fixture = Fixture::default();
            let (sin, cos) = (degrees as f32).to_radians().sin_cos();
            let centre = pivot + Vector3::new(cos, sin, 0.0) * 190.0;
            fixture.spawn(&Layout::new([Hitbox::sphere("pin", 0.5)]).unwrap(), centre.into());
            fixture.idle_to(0);
            let [start, end] = [-60_f32, 60.0].map(|yaw| Isometry3::new(pivot, Vector3::z() * yaw.to_radians()));
            let past = fixture.timeline.past(Tick(0), &fixture.physics).unwrap();
            let impacts = past.cast_turning_shape(&blade, start, end).unwrap();
            assert_eq!(impacts.len(), usize::from(degrees.abs() <= 60), "{degrees}");
            assert!(impacts.iter().all(|impact| (impact.location().coords - centre).norm() < 0.7));
        }
    }
}

#[test]
fn a_turning_shape_gives_a_mesh_and_each_character_in_the_order_that_it_meets_them() {
    let mut fixture = Fixture::default();
    let corners = [[100.0, 0.0, -50.0], [150.0, 0.0, -50.0], [125.0, 0.0, 50.0]].map(Vector::from);
    fixture.physics.insert_collider(ColliderBuilder::trimesh(corners.into(), vec![[0, 1, 2]]).unwrap(), None);
    fixture.physics.step();
    let [last, first] = [100.0, -100.0].map(|y| fixture.spawn(&head(), [100.0, y, 0.0]));
    fixture.idle_to(0);
    let past = fixture.timeline.past(Tick(0), &fixture.physics).unwrap();
    let [start, end] = [-1.2, 1.2].map(|yaw| Isometry3::rotation(Vector3::z() * yaw));
    let blade = Capsule::new(Vector::ZERO, Vector::X * 200.0, 1.0);
    let impacts = past.cast_turning_shape(&blade, start, end).unwrap();
    assert!(
        matches!(&impacts[..], [Impact::Character(a), Impact::Wall { .. }, Impact::Character(b)] if [a.victim, b.victim] == [first, last])
    );
    assert_eq!(past.cast_turning_shape(&blade, start, [f32::NAN; 3]), Err(Refusal::BadTrace));
}

#[test]
fn a_bullet_with_drag_flies_as_a_trajectory_table_says_in_metres_with_y_up_at_any_rate() {
    // py-ballisticcalc 3.1.1 has this one at 500 m after 1.0165 s, 4.056 m down and at 353.3 m/s.
    for steps in [5, 65, 500] {
        let ballistics = Ballistics::new([0.0, -9.80665, 0.0].into(), 0.0, f64::from(steps) / 1.0165);
        let mut flight = FreeFlight::new(ballistics, Point3::origin(), [0.0, 0.0, -715.0].into());
        flight.drag = Some(Drag::new(DragModel::G1, 0.304, 1.0));
        (0..steps).for_each(|_| assert_eq!(flight.step(|_| None), Ok(None)));
        let at = flight.location();
        let speed = flight.velocity().norm();
        assert!(
            (at.z + 500.0).abs() < 0.5 && (at.y + 4.056).abs() < 0.01 && (speed - 353.3).abs() < 0.5,
            "{at} {speed}"
        );
    }
}

#[test]
fn a_ball_bounces_to_a_quarter_of_its_height_and_never_leaves_a_closed_room() {
    let mut fixture = Fixture::default();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        fixture
            .wall(Vector3::ith(axis, side * 405.5).into(), (Vector3::repeat(500.0) - Vector3::ith(axis, 499.5)).into());
    }
    fixture.idle_to(0);
    let past = fixture.timeline.past(Tick(0), &fixture.physics).unwrap();
    let fly = |velocity: [f32; 3], restitution: f32| {
        let mut flight =
            FreeFlight::new(Ballistics::new(Vector3::z() * -980.0, 5.0, 60.0), Point3::origin(), velocity.into());
        (flight.bounces, flight.restitution) = (u32::MAX, restitution);
        let step = |_| (assert_eq!(flight.step(|chord| past.trace(chord)), Ok(None)), flight.location()).1;
        (0..600).map(step).collect::<Vec<_>>()
    };
    let dropped = fly([0.0; 3], 0.5);
    let highest = dropped[60..].iter().map(|at| at.z).fold(f32::MIN, f32::max);
    assert!((highest + 300.0).abs() < 1.0 && dropped[599].z < -399.5, "{highest}");
    for velocity in [[3000.0; 3], [50_000.0, 50_000.0, 0.0], [-9000.0, 700.0, -9000.0]] {
        assert!(fly(velocity, 1.0).iter().all(|at| at.coords.amax() < 400.1));
    }
    let mut lost = FreeFlight::new(Ballistics::UNREAL, Point3::origin(), [f32::NAN; 3].into());
    assert_eq!(lost.step(|chord| past.trace(chord)), Err(Refusal::BadTrace));
}

#[test]
fn a_ball_slides_as_far_as_friction_lets_it_at_any_rate() {
    let mut fixture = Fixture::default();
    fixture.wall([0.0, 0.0, -6.0], [1e4, 1e4, 1.0]);
    fixture.idle_to(0);
    let past = fixture.timeline.past(Tick(0), &fixture.physics).unwrap();
    for rate in [15, 30, 64, 256] {
        let ballistics = Ballistics::new(Vector3::z() * -980.0, 5.0, rate.into());
        let mut flight = FreeFlight::new(ballistics, [0.0, 0.0, 0.1].into(), [600.0, 0.0, 0.0].into());
        flight.bounces = 1;
        (0..rate * 5 / 2).for_each(|_| assert_eq!(flight.step(|chord| past.trace(chord)), Ok(None)));
        // v² / 2μg is 612 cm, after 2 s.
        let x = flight.location().x;
        let speed = flight.velocity().x;
        assert!((585.0..625.0).contains(&x) && speed == 0.0, "{rate}: {x} {speed}");
    }
}

/// How far a ball goes over a floor in 3 s by the rules of Unreal's projectile movement, at 60 frames a second.
fn reach_in_unreal([mut along, mut up]: [f64; 2], bounciness: f64, friction: f64) -> f64 {
    let (mut x, mut z, mut is_sliding) = (0.0, 150.0, false);
    for _ in 0..180 {
        let mut left = 1.0 / 60.0;
        while left > 1e-6 && !is_sliding {
            let drop = up * left - 490.0 * left * left;
            let share = if z + drop < 0.0 { z / -drop } else { 1.0 };
            let seconds = left * share;
            (x, z, up, left) = (x + along * seconds, z + drop * share, up - 980.0 * seconds, left - seconds);
            if share < 1.0 {
                (along, up, z) = (along * (1.0 - friction), up.abs() * bounciness, 1e-3);
                is_sliding = up <= 0.01 * along.hypot(up) || along.hypot(up) < 5.0;
            }
        }
        along = (along - if is_sliding { 980.0 * friction * left } else { 0.0 }).max(0.0);
        x += along * left;
    }
    x
}

#[test]
fn with_bounce_friction_a_grenade_goes_as_far_as_in_unreal() {
    let mut fixture = Fixture::default();
    fixture.wall([0.0, 0.0, -6.0], [2e4, 1e4, 1.0]);
    fixture.idle_to(0);
    let past = fixture.timeline.past(Tick(0), &fixture.physics).unwrap();
    for (bounciness, friction) in [(0.6, 0.2), (0.2, 0.3), (0.3, 0.1), (0.8, 0.6), (0.5, 0.0)] {
        for velocity in [[1500.0, 0.0], [1400.0, 500.0], [700.0, 700.0], [900.0, -600.0], [3000.0, 200.0]] {
            let ballistics = Ballistics::new(Vector3::z() * -980.0, 5.0, 60.0);
            let mut flight =
                FreeFlight::new(ballistics, [0.0, 0.0, 150.0].into(), [velocity[0], 0.0, velocity[1]].into());
            (flight.bounces, flight.restitution) = (1000, bounciness);
            (flight.friction, flight.bounce_friction) = (friction, Some(friction));
            (0..180).for_each(|_| assert_eq!(flight.step(|chord| past.trace(chord)), Ok(None)));
            let expected = reach_in_unreal(velocity.map(f64::from), bounciness.into(), friction.into());
            let error = f64::from(flight.location().x) / expected - 1.0;
            assert!(error.abs() < 0.05, "{bounciness} {friction} {velocity:?}: {error} of {expected}");
        }
    }
}
