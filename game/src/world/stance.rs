//! Leaning and lying prone, which tilt a whole character. So they work with any rig, and the eye goes with the hitboxes.

use hitreg::nalgebra::{Isometry3, UnitQuaternion, Vector3};
use hitreg::protocol::Facing;
use hitreg::unreal::Rotator;

use crate::level::MovementSettings;
use crate::protocol::{Stride, Tilt};

const LEAN_SECONDS: f64 = 0.15;
const PRONE_SECONDS: f64 = 0.4;
/// The share of the capsule's radius by which a lean moves a standing eye, which so stays out of every wall.
const LEAN_REACH: f32 = 0.9;
const MOST_LEAN_DEGREES: f32 = 15.0;
const PRONE_DEGREES: f32 = 82.0;
/// The share of the eye's height by which lying down lifts the heels, so that the chest is on the ground and not in it.
const PRONE_LIFT: f32 = 0.1;

/// Returns `tilt` after one command of `stride`. Both take time, so no shot can leave from a stance that is never seen.
pub(super) fn tilted(tilt: Tilt, stride: Stride, tick_seconds: f64) -> Tilt {
    let towards = |now: i8, goal: i8, seconds: f64| {
        let step = (f64::from(Tilt::FULL) * tick_seconds / seconds).ceil() as i16;
        (i16::from(now) + (i16::from(goal) - i16::from(now)).clamp(-step, step)) as i8
    };
    let lean = if stride.prone { 0 } else { stride.lean.signum() };
    Tilt {
        lean: towards(tilt.lean, lean * Tilt::FULL, LEAN_SECONDS),
        prone: towards(tilt.prone, i8::from(stride.prone) * Tilt::FULL, PRONE_SECONDS),
    }
}

/// From a character's own space to the world's axes at their feet. A prone eye stays above the feet.
pub(crate) fn root_of(tilt: Tilt, facing: Facing, settings: &MovementSettings) -> Isometry3<f32> {
    let yaw = UnitQuaternion::from(Rotator::new(0.0, facing.rotator().yaw, 0.0));
    if tilt == Tilt::default() {
        return Isometry3::from_parts(Vector3::zeros().into(), yaw);
    }
    let eye = settings.eye_height(false);
    let most_lean = libm::asinf((LEAN_REACH * settings.radius / eye).min(1.0)).to_degrees().min(MOST_LEAN_DEGREES);
    let pitch = PRONE_DEGREES * tilt.prone_share();
    let turn = UnitQuaternion::from(Rotator::new(-pitch, 0.0, most_lean * tilt.lean_share()));
    let heels = Vector3::new(-libm::sinf(pitch.to_radians()), 0.0, PRONE_LIFT * tilt.prone_share()) * eye;
    Isometry3::from_parts((yaw * heels).into(), yaw * turn)
}
