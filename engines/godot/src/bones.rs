//! Reading and setting a skeleton's final pose.

use godot::classes::node::InternalMode;
use godot::classes::skeleton_3d::ModifierCallbackModeProcess;
use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use hitreg::nalgebra::Isometry3;

use crate::convert;

/// The last modifier of a skeleton. It sees the pose after every clip and every other modifier, and has the last word.
#[derive(GodotClass)]
#[class(internal, init, base = SkeletonModifier3D)]
pub(crate) struct HitregBones {
    /// By bone. It is empty until the skeleton has updated.
    animated: Vec<Isometry3<f32>>,
    imposed: Vec<Option<Isometry3<f32>>>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for HitregBones {
    fn process_modification_with_delta(&mut self, _: f64) {
        let Some(mut skeleton) = self.base().get_skeleton() else { return };
        self.animated = (0..skeleton.get_bone_count()).map(|bone| pose_of(&skeleton, bone)).collect();
        for (bone, pose) in (0..skeleton.get_bone_count()).zip(&self.imposed) {
            let Some(pose) = pose else { continue };
            let scale = skeleton.get_bone_rest(bone).basis.get_scale();
            skeleton.set_bone_pose_position(bone, convert::in_godot(pose.translation.vector));
            skeleton.set_bone_pose_rotation(bone, convert::rotation(pose));
            skeleton.set_bone_pose_scale(bone, scale);
        }
    }
}

impl HitregBones {
    pub(crate) fn add_to(skeleton: &mut Gd<Skeleton3D>) -> Gd<Self> {
        let bones = Self::new_alloc();
        skeleton.add_child_ex(&bones).internal(InternalMode::BACK).done();
        // In any other mode, what is drawn would trail the frame that shots are fired at.
        skeleton.set_modifier_callback_mode_process(ModifierCallbackModeProcess::IDLE);
        bones
    }

    pub(crate) fn animated(&self, bone: i32) -> Isometry3<f32> {
        let unmodified = || self.base().get_skeleton().map(|skeleton| pose_of(&skeleton, bone));
        self.animated.get(bone as usize).copied().or_else(unmodified).unwrap_or_default()
    }

    pub(crate) fn impose(&mut self, bone: i32, pose: Isometry3<f32>) {
        let bone = bone as usize;
        self.imposed.resize(self.imposed.len().max(bone + 1), None);
        self.imposed[bone] = Some(pose);
    }
}

fn pose_of(skeleton: &Gd<Skeleton3D>, bone: i32) -> Isometry3<f32> {
    convert::pose(skeleton.get_bone_pose_position(bone), skeleton.get_bone_pose_rotation(bone))
}
