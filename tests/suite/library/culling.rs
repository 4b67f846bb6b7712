//! Culling may keep too much, but never too little.

use hitreg::nalgebra::{Isometry3, UnitQuaternion, Vector3};
use hitreg::{BoxInformation, Level, Trace, View};
use rand::{RngExt, SeedableRng};

use super::*;

/// Each of 128 thin rods turns by `turn` radians between two ticks. A ray across the tip of each must hit it.
fn assert_every_tip_is_hit(turn: f32, from_origin: f32) {
    let mut dice = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let mut axis = || Vector3::from_fn(|_, _| dice.random_range(-1.0..1.0_f32)).normalize();
    for count in [1, 2, 3, 5, 63, 64, 65, 127, 128] {
        let extent = Vector3::new(50.0, 1.0, 1.0);
        let layout = Layout::new((0..count).map(|index| Hitbox::cuboid(&index.to_string(), extent))).unwrap();
        let mut world = World::new();
        let mut timeline = Timeline::default();
        let entity = world.spawn((LagCompensation::new(&layout),));
        let rod = |index| Isometry3::new(Vector3::new(from_origin, index as f32 * 200.0, 0.0), axis() * 2.0);
        let mut poses: Vec<_> = (0..count).map(rod).collect();
        for tick in 0..2 {
            let boxes: Vec<_> = poses.iter().map(|&pose| BoxInformation::new(pose, extent)).collect();
            world.get::<&mut LagCompensation>(entity).unwrap().pose([0.0; 3], &boxes).unwrap();
            timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 64.0)).unwrap();
            poses.iter_mut().for_each(|pose| pose.rotation *= UnitQuaternion::new(axis() * turn));
        }
        let view = View::between(Tick(0), Tick(1), 0.5);
        let sample = timeline.past(view, Level::EMPTY).unwrap().sample(entity).unwrap();
        let lines: Vec<_> =
            sample.hitboxes().map(|(_, rod)| [20.0, 0.0].map(|y| rod.pose() * Point3::new(49.9, y, 0.9))).collect();
        for (index, [start, tip]) in lines.into_iter().enumerate() {
            let impact = timeline.past(view, Level::EMPTY).unwrap().trace(&Trace::through(start, tip).unwrap());
            assert_eq!(impact.and_then(|impact| impact.into_hit()).map(|hit| hit.hitbox_index), Some(index));
            let mut rewind = timeline.rewind(view, Level::EMPTY).unwrap();
            assert_eq!(rewind.confirm_shotgun(&[entity], start, &[tip, tip]).unwrap().counts()[0].body, 2);
        }
    }
}

#[test]
fn a_turning_box_is_hit_at_its_tip_near_the_origin_and_far_from_it() {
    assert_every_tip_is_hit(1.0, 0.0);
    assert_every_tip_is_hit(2.5, 200_000.0);
}

#[test]
fn a_box_that_makes_exactly_half_a_turn_is_hit_whichever_way_round_it_is_blended() {
    assert_every_tip_is_hit(std::f32::consts::PI, 0.0);
}
