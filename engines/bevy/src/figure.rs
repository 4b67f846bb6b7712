//! The entities under a body, as the joints of a puppet.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use hitreg::nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use hitreg::rig::Rig;
use hitreg::{Joint, Puppet, Stance};

use crate::parts::{Eye, Hitbox, Sent};

pub(crate) struct Figure {
    pub(crate) body: Entity,
    pub(crate) puppet: Puppet,
    /// Each with its parent's position here.
    joints: Vec<(Entity, Option<usize>)>,
}

impl Figure {
    /// Keeps `known` unless its joints or hitboxes have changed, as when a scene has finished loading.
    pub(crate) fn of(world: &World, body: Entity, known: Option<Self>) -> Result<Self> {
        let mut joints: Vec<(Entity, Option<usize>)> = Vec::new();
        add_joints(world, body, None, &mut joints);
        let carriers =
            || [(None, body)].into_iter().chain(joints.iter().enumerate().map(|(index, joint)| (Some(index), joint.0)));
        let hitboxes =
            || carriers().filter_map(|(joint, entity)| Some((joint, world.entity(entity).get_ref::<Hitbox>()?)));
        let is_same = |known: &Self| {
            let has_same_count = known.puppet.layout().hitboxes().len() == hitboxes().count();
            known.body == body
                && known.joints == joints
                && has_same_count
                && hitboxes().all(|(_, hitbox)| !hitbox.is_changed())
        };
        if let Some(known) = known.filter(is_same) {
            return Ok(known);
        }
        let joint = |&(entity, parent): &(Entity, Option<usize>)| {
            Ok(Joint { parent, rest: Vector3::zeros(), scale: even_scale(world, entity)? })
        };
        let tree: Vec<Joint> = joints.iter().map(joint).collect::<Result<_>>()?;
        if world.entity(body).contains::<ChildOf>() {
            return Err(format!("the character {body} must have no parent").into());
        }
        let puppet =
            Puppet::new(even_scale(world, body)?, tree, hitboxes().map(|(joint, hitbox)| (joint, hitbox.0.clone())))?;
        Ok(Self { body, puppet, joints })
    }

    pub(crate) fn capture(&self, world: &World) -> Stance {
        let pose = |entity: Entity| rigid(&transform_of(world, entity));
        self.puppet.capture(pose(self.body), self.joints.iter().map(|&(entity, _)| pose(entity)))
    }

    pub(crate) fn draw(&self, world: &mut World, root: Isometry3<f32>, locals: Vec<Isometry3<f32>>) {
        let joints = self.joints.iter().map(|&(entity, _)| entity).zip(locals);
        for (entity, pose) in [(self.body, root)].into_iter().chain(joints) {
            if let Some(mut transform) = world.get_mut::<Transform>(entity) {
                transform.translation = in_bevy(pose.translation.vector);
                transform.rotation = Quat::from_array(pose.rotation.coords.into());
            }
        }
    }

    /// From the transforms themselves, since a step has moved the body after they were propagated.
    pub(crate) fn eye(&self, world: &World) -> Point3<f32> {
        let eye = self.joints.iter().position(|&(entity, _)| world.get::<Eye>(entity).is_some());
        let chain = std::iter::successors(eye, |&joint| self.joints[joint].1).map(|joint| self.joints[joint].0);
        let place = chain.chain([self.body]).fold(Vec3::ZERO, |point, entity| transform_of(world, entity) * point);
        place.to_array().into()
    }
}

/// Adds the children that are sent, or that lead to one which is.
fn add_joints(world: &World, entity: Entity, index: Option<usize>, joints: &mut Vec<(Entity, Option<usize>)>) {
    for &child in world.get::<Children>(entity).into_iter().flatten() {
        let position = joints.len();
        joints.push((child, index));
        add_joints(world, child, Some(position), joints);
        let child = world.entity(child);
        let is_sent = child.contains::<Hitbox>() || child.contains::<Eye>() || child.contains::<Sent>();
        if !is_sent && joints.len() == position + 1 {
            joints.pop();
        }
    }
}

fn transform_of(world: &World, entity: Entity) -> Transform {
    world.get::<Transform>(entity).copied().unwrap_or_default()
}

fn even_scale(world: &World, entity: Entity) -> Result<f32> {
    let scale = transform_of(world, entity).scale;
    if scale.min_element() > 0.0 && scale.max_element() < scale.min_element() * 1.01 {
        return Ok(scale.x);
    }
    Err(format!("{entity} moves a hitbox, so its scale must be positive and the same on every axis").into())
}

fn rigid(transform: &Transform) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_normalize(transform.rotation.to_array().into());
    Isometry3::from_parts(transform.translation.to_array().into(), rotation)
}

pub(crate) fn in_bevy(vector: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(vector.into())
}

/// Puts the hitboxes of a rig file's text on the bones under `body` that have their names, once its scene has spawned.
pub fn attach_rig(world: &mut World, body: Entity, toml: &str) -> Result {
    for (bone, hitbox) in Rig::hitboxes_of_toml(toml)? {
        let (entity, scale) =
            find_bone(world, body, &bone).ok_or_else(|| format!("{body} has no bone named {bone:?}"))?;
        // The file's lengths are those of the body, whatever scale its armature has.
        world.spawn((Hitbox(hitbox), Transform::from_scale(Vec3::splat(1.0 / scale)), ChildOf(entity)));
    }
    Ok(())
}

/// Also returns its scale within `parent`.
fn find_bone(world: &World, parent: Entity, name: &str) -> Option<(Entity, f32)> {
    world.get::<Children>(parent)?.iter().find_map(|child| {
        let is_named = world.get::<Name>(child).is_some_and(|own| own.eq_ignore_ascii_case(name));
        let (bone, scale) = if is_named { (child, 1.0) } else { find_bone(world, child, name)? };
        Some((bone, scale * transform_of(world, child).scale.x))
    })
}
