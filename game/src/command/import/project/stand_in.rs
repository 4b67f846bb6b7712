//! A skeleton for a project that lacks its own, which is often content that may not be passed on.

use hitreg::nalgebra::Vector3;
use hitreg::unreal::Rotator;

use crate::command::import::uasset::Bone;

/// A figure of about 175 cm that faces Y, with the bone axes of Unreal's mannequin: X runs along each bone, and the
/// right side is the left reversed. Each has its name, its parent's position, its location and its rotator.
const BONES: [(&str, usize, [f32; 3], [f32; 3]); 19] = [
    ("pelvis", 0, [0.0, 0.0, 80.0], [90.0, 90.0, 90.0]),
    ("spine_02", 0, [20.0, 0.0, 0.0], [0.0; 3]),
    ("spine_03", 1, [15.0, 0.0, 0.0], [0.0; 3]),
    ("head", 2, [40.0, 0.0, 0.0], [0.0; 3]),
    ("backpack", 2, [15.0, -20.0, 0.0], [0.0, -80.0, 180.0]),
    ("clavicle_l", 2, [20.0, 0.0, 0.0], [-65.0, -90.0, 90.0]),
    ("upperarm_l", 5, [12.0, 0.0, 0.0], [-45.0, 25.0, 0.0]),
    ("lowerarm_l", 6, [30.0, 0.0, 0.0], [0.0; 3]),
    ("hand_l", 7, [35.0, 0.0, 0.0], [0.0, 0.0, -90.0]),
    ("clavicle_r", 2, [20.0, 0.0, 0.0], [-65.0, 90.0, 90.0]),
    ("upperarm_r", 9, [-12.0, 0.0, 0.0], [-45.0, 25.0, 0.0]),
    ("lowerarm_r", 10, [-30.0, 0.0, 0.0], [0.0; 3]),
    ("hand_r", 11, [-35.0, 0.0, 0.0], [0.0, 0.0, -90.0]),
    ("thigh_l", 0, [0.0, 0.0, -12.0], [0.0; 3]),
    ("calf_l", 13, [-30.0, 0.0, 0.0], [0.0; 3]),
    ("foot_l", 14, [-45.0, 0.0, 0.0], [0.0; 3]),
    ("thigh_r", 0, [0.0, 0.0, 12.0], [0.0, 180.0, 0.0]),
    ("calf_r", 16, [30.0, 0.0, 0.0], [0.0; 3]),
    ("foot_r", 17, [45.0, 0.0, 0.0], [0.0; 3]),
];

pub(super) fn bones() -> Vec<Bone> {
    let bones = BONES.into_iter().enumerate().map(|(index, (name, parent, location, [pitch, yaw, roll]))| Bone {
        name: name.to_owned(),
        parent: (index > 0).then_some(parent),
        location: location.into(),
        rotation: Rotator::new(pitch, yaw, roll).into(),
        scale: Vector3::repeat(1.0),
    });
    bones.collect()
}
