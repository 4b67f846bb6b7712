//! A body's nodes and bones, as the joints of a puppet.

use std::collections::HashMap;

use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use hitreg::nalgebra::Isometry3;
use hitreg::{Hitbox, Joint, Puppet, Stance};

use crate::bones::HitregBones;
use crate::convert;
use crate::hitbox::{HitregHitbox, uneven_scale};
use crate::parts::parts_of;

/// What a body is made of. Finding it changes nothing, so the editor can ask for its faults.
pub(crate) struct Figure {
    pub(crate) body: Gd<Node3D>,
    pub(crate) puppet: Puppet,
    pub(crate) hitboxes: Vec<Gd<HitregHitbox>>,
    /// For each joint.
    limbs: Vec<Limb>,
    modifiers: HashMap<Gd<Skeleton3D>, Gd<HitregBones>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Limb {
    Node(Gd<Node3D>),
    Bone(Gd<Skeleton3D>, i32),
}

/// The joints that have been found so far, each after its parent.
struct Tree {
    body: Gd<Node3D>,
    limbs: Vec<Limb>,
    joints: Vec<Joint>,
}

impl Figure {
    pub(crate) fn of(body: &Gd<Node3D>, eye: Option<&Gd<Node3D>>, has_all_bones: bool) -> Result<Self, String> {
        let body_name = body.get_name().to_string();
        let scale = convert::even_scale(body.get_global_basis()).ok_or_else(|| uneven_scale(&body_name))?;
        let nodes = parts_of::<HitregHitbox>(body);
        if nodes.is_empty() {
            return Err(format!("No shot can hit {body_name}. Add a HitregHitbox to it, or give it a rig file."));
        }
        let mut tree = Tree { body: body.clone(), limbs: Vec::new(), joints: Vec::new() };
        let mut hitboxes: Vec<(Option<usize>, Hitbox)> = Vec::new();
        for node in &nodes {
            let joint = tree.parent_of(&node.clone().upcast())?;
            hitboxes.push((joint, node.bind().hitbox(scale * tree.scale_of(joint))?));
        }
        if let Some(eye) = eye {
            tree.of_node(eye.clone())?;
        }
        if has_all_bones {
            tree.add_other_bones();
        }
        let puppet = Puppet::new(scale, tree.joints, hitboxes).map_err(|error| format!("In {body_name}, {error}."))?;
        Ok(Self { body: body.clone(), puppet, hitboxes: nodes, limbs: tree.limbs, modifiers: HashMap::new() })
    }

    /// Whether none of its nodes has been freed.
    pub(crate) fn is_whole(&self) -> bool {
        let is_there = |limb: &Limb| match limb {
            Limb::Node(node) => node.is_instance_valid(),
            Limb::Bone(skeleton, bone) => skeleton.is_instance_valid() && *bone < skeleton.get_bone_count(),
        };
        self.body.is_instance_valid()
            && self.hitboxes.iter().all(Gd::is_instance_valid)
            && self.limbs.iter().all(is_there)
    }

    pub(crate) fn capture(&mut self) -> Stance {
        let locals = self.limbs.iter().map(|limb| match limb {
            Limb::Node(node) => convert::rigid(node.get_transform()),
            Limb::Bone(skeleton, bone) => modifier(&mut self.modifiers, skeleton).bind().animated(*bone),
        });
        self.puppet.capture(convert::rigid(self.body.get_global_transform()), locals)
    }

    pub(crate) fn place(&mut self, root: &Isometry3<f32>) {
        let scale = self.body.get_global_basis().get_scale();
        self.body.set_global_transform(convert::transform(root, scale));
    }

    pub(crate) fn draw_nodes(&mut self, locals: &[Isometry3<f32>]) {
        for (limb, local) in self.limbs.iter_mut().zip(locals) {
            if let Limb::Node(node) = limb {
                node.set_position(convert::in_godot(local.translation.vector));
                node.set_quaternion(convert::rotation(local));
            }
        }
    }

    pub(crate) fn draw_bones(&mut self, locals: &[Isometry3<f32>]) {
        for (limb, &local) in self.limbs.iter().zip(locals) {
            if let Limb::Bone(skeleton, bone) = limb {
                modifier(&mut self.modifiers, skeleton).bind_mut().impose(*bone, local);
            }
        }
    }
}

impl Drop for Figure {
    fn drop(&mut self) {
        self.modifiers.values_mut().filter(|bones| bones.is_instance_valid()).for_each(|bones| bones.queue_free());
    }
}

fn modifier<'a>(
    modifiers: &'a mut HashMap<Gd<Skeleton3D>, Gd<HitregBones>>,
    skeleton: &Gd<Skeleton3D>,
) -> &'a mut Gd<HitregBones> {
    modifiers.entry(skeleton.clone()).or_insert_with(|| HitregBones::add_to(&mut skeleton.clone()))
}

impl Tree {
    fn parent_of(&mut self, node: &Gd<Node3D>) -> Result<Option<usize>, String> {
        let adrift = || format!("{} must move with its body, through Node3Ds that are not top level.", node.get_name());
        self.of_node(node.get_parent_node_3d().ok_or_else(adrift)?)
    }

    fn of_node(&mut self, node: Gd<Node3D>) -> Result<Option<usize>, String> {
        if node == self.body {
            return Ok(None);
        }
        // An attachment stands for its bone, and is never read, since it can be a frame behind.
        if let Ok(attachment) = node.clone().try_cast::<BoneAttachment3D>() {
            let bone_of = |skeleton: Gd<Skeleton3D>| (skeleton.find_bone(&attachment.get_bone_name()), skeleton);
            return match attachment.get_skeleton().map(bone_of) {
                Some((bone @ 0.., skeleton)) => self.of_bone(skeleton, bone, true).map(Some),
                _ => Err(format!("The BoneAttachment3D {} is on no bone.", node.get_name())),
            };
        }
        let parent = self.parent_of(&node)?;
        let scale = convert::even_scale(node.get_basis()).ok_or_else(|| uneven_scale(&node.get_name().to_string()))?;
        Ok(Some(self.add(Limb::Node(node), Joint { parent, rest: convert::Vector::zeros(), scale })))
    }

    fn of_bone(&mut self, skeleton: Gd<Skeleton3D>, bone: i32, moves_hitbox: bool) -> Result<usize, String> {
        let parent = match skeleton.get_bone_parent(bone) {
            ..0 => self.of_node(skeleton.clone().upcast())?,
            parent => Some(self.of_bone(skeleton.clone(), parent, moves_hitbox)?),
        };
        let rest = skeleton.get_bone_rest(bone);
        let scale = match convert::even_scale(rest.basis) {
            None if moves_hitbox => return Err(uneven_scale(&format!("the bone {}", skeleton.get_bone_name(bone)))),
            scale => scale.unwrap_or(1.0),
        };
        Ok(self.add(Limb::Bone(skeleton, bone), Joint { parent, rest: convert::vector(rest.origin), scale }))
    }

    fn add_other_bones(&mut self) {
        for limb in self.limbs.clone() {
            let Limb::Node(node) = limb else { continue };
            let Ok(skeleton) = node.try_cast::<Skeleton3D>() else { continue };
            for bone in 0..skeleton.get_bone_count() {
                self.of_bone(skeleton.clone(), bone, false).expect("its skeleton is a joint already");
            }
        }
    }

    fn add(&mut self, limb: Limb, joint: Joint) -> usize {
        self.limbs.iter().position(|known| *known == limb).unwrap_or_else(|| {
            self.limbs.push(limb);
            self.joints.push(joint);
            self.joints.len() - 1
        })
    }

    fn scale_of(&self, joint: Option<usize>) -> f32 {
        joint.map_or(1.0, |joint| self.joints[joint].scale * self.scale_of(self.joints[joint].parent))
    }
}
