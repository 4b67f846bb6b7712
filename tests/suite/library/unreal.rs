use hitreg::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use hitreg::unreal::{NetQuantize, NetQuantize10, NetQuantize100, NetQuantizeNormal, Rotator};
use proptest::prelude::*;

fn apart(first: UnitQuaternion<f32>, second: UnitQuaternion<f32>) -> f32 {
    (first.coords - second.coords).norm().min((first.coords + second.coords).norm())
}

#[test]
fn rotators_match_quaternions_that_the_engine_wrote() {
    let pairs: [([f64; 3], [f64; 4]); 3] = [
        ([13.38520, 90.11524, -79.86092], [0.5135713, 0.3880935, 0.5919137, 0.4850417]),
        ([-4.01628, -90.00001, 19.28601], [-0.0939458, 0.1428018, -0.6925371, 0.7008381]),
        ([81.80546, 133.09262, 140.37975], [-0.0794496, -0.7406667, -0.0101934, 0.6670815]),
    ];
    for (angles, quaternion) in pairs {
        let [pitch, yaw, roll] = angles.map(|angle| angle as f32);
        let expected = UnitQuaternion::new_normalize(Quaternion::from(quaternion).cast());
        assert!(apart(Rotator::new(pitch, yaw, roll).into(), expected) < 1e-5);
        let back = Rotator::from(expected);
        assert!(Vector3::new(back.pitch - pitch, back.yaw - yaw, back.roll - roll).norm() < 1e-3, "{back:?}");
    }
}

#[test]
fn quantizing_rounds_ties_away_from_zero_and_is_always_finite() {
    assert_eq!(NetQuantize::from(Vector3::new(0.5, -2.5, 1.49)).vector(), Vector3::new(1.0, -3.0, 1.0));
    assert_eq!(NetQuantize10::from(Vector3::new(0.25, -0.25, 0.04)).vector(), Vector3::new(0.3, -0.3, 0.0));
    assert_eq!(NetQuantize100::from(Vector3::new(0.125, -0.125, 1.004)).vector(), Vector3::new(0.13, -0.13, 1.0));
    assert_eq!(
        NetQuantizeNormal::from(Vector3::new(1.0, 0.00002, 0.00001)).vector(),
        Vector3::new(1.0, 1.0 / 32767.0, 0.0)
    );
    assert_eq!(
        NetQuantize::from(Vector3::new(f32::NAN, f32::INFINITY, 0.0)).vector(),
        Vector3::new(0.0, i32::MAX as f32, 0.0)
    );
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_rotator_survives_a_round_trip_and_faces_where_its_quaternion_does(
        pitch in prop_oneof![-2000.0..2000.0_f32, Just(90.0), Just(-90.0)],
        yaw in -2000.0..2000.0_f32,
        roll in -2000.0..2000.0_f32,
    ) {
        let rotator = Rotator::new(pitch, yaw, roll);
        let rotation = UnitQuaternion::from(rotator);
        prop_assert!(apart(Rotator::from(rotation).into(), rotation) < 1e-4);
        prop_assert!((rotation * Vector3::x() - rotator.forward()).norm() < 1e-5);
        prop_assert!((Rotator::facing(rotator.forward() * 7.0).forward() - rotator.forward()).norm() < 1e-5);
    }
}
