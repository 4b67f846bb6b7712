//! The built-in character: 18 boxes on a procedural skeleton that runs, crouches, jumps and aims.

use std::f32::consts::TAU;

use hitreg::nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use hitreg::unreal::Rotator;
use hitreg::{BoxInformation, Hitbox, Layout};

use crate::protocol::{CharacterState, Clip};

/// Which angle of a [`Posture`] bends a joint.
#[derive(Clone, Copy)]
enum Hinge {
    Fixed,
    Spine,
    Shoulder,
    Elbow,
    Hip(usize),
    Knee(usize),
    Ankle(usize),
}

struct Bone {
    name: &'static str,
    group: &'static str,
    /// An earlier bone. The pelvis hangs from the root.
    parent: Option<usize>,
    /// From the parent's joint.
    joint: [f32; 3],
    hinge: Hinge,
    /// From the joint.
    centre: [f32; 3],
    extent: [f32; 3],
}

const HIP_HEIGHT: f32 = 92.0;
const LEG_SEGMENT: f32 = 42.0;

#[rustfmt::skip]
const BONES: [Bone; 18] = {
    use Hinge::{Ankle, Elbow, Fixed, Hip, Knee, Shoulder, Spine};
    const fn bone(name: &'static str, group: &'static str, parent: usize, joint: [f32; 3], hinge: Hinge, centre: [f32; 3], extent: [f32; 3]) -> Bone {
        Bone { name, group, parent: Some(parent), joint, hinge, centre, extent }
    }
    [
        Bone { parent: None, ..bone("pelvis", "body", 0, [0., 0., HIP_HEIGHT], Fixed, [0., 0., 3.], [12., 17., 11.]) },
        bone("spine_02",   "body", 0,  [0., 0., 12.],          Spine,    [0., 0., 10.],   [11., 16., 11.]),
        bone("spine_03",   "body", 1,  [0., 0., 20.],          Spine,    [0., 0., 14.],   [13., 19., 15.]),
        bone("head",       "head", 2,  [0., 0., 28.],          Spine,    [1., 0., 13.],   [12., 12., 13.]),
        bone("backpack",   "body", 2,  [-13., 0., 8.],         Fixed,    [-8., 0., 0.],   [8., 14., 17.]),
        bone("blanket",    "body", 2,  [-13., 0., 25.],        Fixed,    [-9., 0., 6.],   [6., 21., 6.]),
        bone("upperarm_l", "limb", 2,  [0., -24., 23.],        Shoulder, [0., 0., -13.],  [6., 6., 16.]),
        bone("lowerarm_l", "limb", 6,  [0., 2., -28.],         Elbow,    [0., 0., -12.],  [5., 5., 14.]),
        bone("hand_l",     "limb", 7,  [0., 2., -25.],         Fixed,    [0., 0., -7.],   [5., 4., 8.]),
        bone("upperarm_r", "limb", 2,  [0., 24., 23.],         Shoulder, [0., 0., -13.],  [6., 6., 16.]),
        bone("lowerarm_r", "limb", 9,  [0., -2., -28.],        Elbow,    [0., 0., -12.],  [5., 5., 14.]),
        bone("hand_r",     "limb", 10, [0., -2., -25.],        Fixed,    [0., 0., -7.],   [5., 4., 8.]),
        bone("thigh_l",    "limb", 0,  [0., -10., 0.],         Hip(0),   [0., 0., -22.],  [9., 8., 22.]),
        bone("calf_l",     "limb", 12, [0., 0., -LEG_SEGMENT], Knee(0),  [0., 0., -21.],  [7., 7., 22.]),
        bone("foot_l",     "limb", 13, [0., 0., -LEG_SEGMENT], Ankle(0), [6., 0., -3.],   [13., 6., 5.]),
        bone("thigh_r",    "limb", 0,  [0., 10., 0.],          Hip(1),   [0., 0., -22.],  [9., 8., 22.]),
        bone("calf_r",     "limb", 15, [0., 0., -LEG_SEGMENT], Knee(1),  [0., 0., -21.],  [7., 7., 22.]),
        bone("foot_r",     "limb", 16, [0., 0., -LEG_SEGMENT], Ankle(1), [6., 0., -3.],   [13., 6., 5.]),
    ]
};

/// Joint angles in radians. A positive one swings a hanging limb forwards and tips the spine back.
struct Posture {
    spine: f32,
    hips: [f32; 2],
    knees: [f32; 2],
    /// How far the bent legs lower the pelvis.
    sink: f32,
}

impl Posture {
    fn of(state: &CharacterState) -> Self {
        let (squat, stride, lean) = match state.clip {
            Clip::Idle => (0.0, 0.0, 0.0),
            Clip::Run => (0.25, 0.6, 0.06),
            Clip::Crouch => (1.15, 0.0, 0.15),
            Clip::CrouchWalk => (1.1, 0.25, 0.15),
            Clip::Jump => (0.55, 0.1, 0.03),
        };
        let (swing, lift) = libm::sincosf(f32::from(state.phase) / 256.0 * TAU);
        Self {
            // Three joints share half of the aim.
            spine: state.facing.rotator().pitch.to_radians() / 6.0 - lean,
            hips: [squat + stride * swing, squat - stride * swing],
            knees: [lift, -lift].map(|lift| -2.0 * squat - stride * lift.max(0.0)),
            sink: 2.0 * LEG_SEGMENT * (1.0 - libm::cosf(squat)),
        }
    }

    fn angle(&self, hinge: Hinge) -> f32 {
        match hinge {
            Hinge::Fixed => 0.0,
            Hinge::Spine => self.spine,
            Hinge::Shoulder => 0.6 + 3.0 * self.spine,
            Hinge::Elbow => 1.0,
            Hinge::Hip(side) => self.hips[side],
            Hinge::Knee(side) => self.knees[side],
            Hinge::Ankle(side) => -self.hips[side] - self.knees[side],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Rig {
    layout: Layout,
}

impl Rig {
    pub(crate) fn built_in() -> Self {
        let hitboxes = BONES.iter().map(|bone| Hitbox::cuboid(bone.name, bone.extent).in_group(bone.group));
        Self { layout: Layout::new(hitboxes).expect("the built-in bones have distinct names and sound sizes") }
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn sample_poses(&self) -> impl serde::Serialize {
        self.layout.hitboxes().iter().map(Hitbox::name).collect::<Vec<_>>()
    }

    /// The root and every hitbox, in world space.
    pub(crate) fn pose(&self, state: &CharacterState) -> (Isometry3<f32>, [BoxInformation; BONES.len()]) {
        let yaw = Rotator::new(0.0, state.facing.rotator().yaw, 0.0);
        let root = Isometry3::from_parts(state.feet.vector().into(), yaw.into());
        let posture = Posture::of(state);
        let sunk_root = root * Isometry3::translation(0.0, 0.0, -posture.sink);
        let mut joints = [sunk_root; BONES.len()];
        let boxes = std::array::from_fn(|index| {
            let bone = &BONES[index];
            let (sin, cos) = libm::sincosf(posture.angle(bone.hinge) * -0.5);
            let bend = UnitQuaternion::new_unchecked(Quaternion::new(cos, 0.0, sin, 0.0));
            let joint =
                bone.parent.map_or(sunk_root, |parent| joints[parent]) * Isometry3::from_parts(bone.joint.into(), bend);
            joints[index] = joint;
            BoxInformation {
                location: joint * Point3::from(bone.centre),
                rotation: joint.rotation,
                extent: Vector3::from(bone.extent),
            }
        });
        (root, boxes)
    }
}
