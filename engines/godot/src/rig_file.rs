//! Making hitbox nodes from a rig file.

use godot::classes::{BoneAttachment3D, BoxShape3D, CapsuleShape3D, Shape3D, Skeleton3D, SphereShape3D};
use godot::prelude::*;
use hitreg::rig::Rig;
use hitreg::{BoxInformation, Hitbox, HitboxShape};

use crate::convert;
use crate::hitbox::HitregHitbox;
use crate::parts::parts_of;

/// Returns the attachments that it has added to the body's skeleton. They are not saved with the scene.
pub(crate) fn attach(path: &GString, body: &Gd<Node3D>) -> Result<Vec<Gd<BoneAttachment3D>>, String> {
    let hitboxes = convert::load(path, Rig::hitboxes_of_toml).map_err(|error| error.to_string())?;
    let skeletons = parts_of::<Skeleton3D>(body);
    let find = |name: &str| {
        let found = skeletons.iter().find_map(|skeleton| Some((skeleton.clone(), find_bone(skeleton, name)?)));
        found.ok_or_else(|| format!("{path}: no Skeleton3D in {} has a bone named {name:?}.", body.get_name()))
    };
    let bones: Vec<(Gd<Skeleton3D>, i32)> = hitboxes.iter().map(|(bone, _)| find(bone)).collect::<Result<_, _>>()?;

    let attach = |((mut skeleton, bone), (_, hitbox)): ((Gd<Skeleton3D>, i32), &(String, Hitbox))| {
        let bone_scale = (skeleton.get_global_basis() * skeleton.get_bone_global_rest(bone).basis).get_scale().x;
        let mut attachment = BoneAttachment3D::new_alloc();
        attachment.set_bone_name(&skeleton.get_bone_name(bone));
        // The file's lengths are those of the body, whatever scale its armature has.
        attachment.add_child(&node_of(hitbox, body.get_global_basis().get_scale().x / bone_scale));
        skeleton.add_child(&attachment);
        attachment
    };
    Ok(bones.into_iter().zip(&hitboxes).map(attach).collect())
}

/// Godot's importer replaces the characters that its paths use.
fn find_bone(skeleton: &Gd<Skeleton3D>, name: &str) -> Option<i32> {
    let name = name.replace([':', '/'], "_");
    (0..skeleton.get_bone_count()).find(|&bone| skeleton.get_bone_name(bone).to_string().eq_ignore_ascii_case(&name))
}

fn node_of(hitbox: &Hitbox, scale: f32) -> Gd<HitregHitbox> {
    let (offset, extent) = hitbox.at_rest();
    let mut transform = convert::transform(&BoxInformation::new(offset, extent).along_z(hitbox).pose(), Vector3::ONE);
    let shape: Gd<Shape3D> = match hitbox.shape() {
        HitboxShape::Sphere => {
            let mut sphere = SphereShape3D::new_gd();
            sphere.set_radius(extent.x);
            sphere.upcast()
        }
        HitboxShape::Capsule => {
            transform = transform.rotated_local(Vector3::RIGHT, std::f32::consts::FRAC_PI_2);
            let mut capsule = CapsuleShape3D::new_gd();
            capsule.set_radius(extent.x);
            capsule.set_height(2.0 * extent.z);
            capsule.upcast()
        }
        _ => {
            let mut cuboid = BoxShape3D::new_gd();
            cuboid.set_size(convert::in_godot(2.0 * extent));
            cuboid.upcast()
        }
    };
    let mut node = HitregHitbox::new_alloc();
    node.set_name(hitbox.name());
    node.set_transform(transform.scaled(Vector3::splat(scale)));
    node.bind_mut().shape = Some(shape);
    node.bind_mut().hit_group = hitbox.group().into();
    node
}
