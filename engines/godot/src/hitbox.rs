//! The node for one hitbox.

use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, BoxShape3D, CapsuleShape3D, Engine, MeshInstance3D, Shape3D, SphereShape3D};
use godot::prelude::*;
use hitreg::rapier3d::prelude::SharedShape;
use hitreg::{Axis, Hitbox};

use crate::convert;
use crate::outline::outline;
use crate::parts::is_body;

/// One part of a character that shots can hit. Put it under a BoneAttachment3D, or anywhere else in the body.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub(crate) struct HitregHitbox {
    /// A BoxShape3D, a SphereShape3D or a CapsuleShape3D.
    #[export]
    pub(crate) shape: Option<Gd<Shape3D>>,
    /// The group by which a weapon chooses its damage. If it is empty, a hitbox named "head" is the head.
    #[export]
    pub(crate) hit_group: GString,
    /// Whether it only stops shots, as a door or a shield does.
    #[export]
    is_cover: bool,
    lines: Option<Gd<MeshInstance3D>>,
    outlined: Option<Gd<ArrayMesh>>,
    warning: Option<String>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HitregHitbox {
    fn ready(&mut self) {
        let is_shown = Engine::singleton().is_editor_hint() || self.base().get_tree().is_debugging_collisions_hint();
        self.base_mut().set_process(is_shown);
        if is_shown {
            let lines = MeshInstance3D::new_alloc();
            self.base_mut().add_child_ex(&lines).internal(InternalMode::BACK).done();
            self.lines = Some(lines);
        }
    }

    fn process(&mut self, _: f64) {
        // A shape makes a new one whenever it changes.
        let debug_mesh = self.shape.as_ref().and_then(|shape| shape.get_debug_mesh());
        if let (Some(lines), true) = (&mut self.lines, debug_mesh != self.outlined) {
            lines.set_mesh(debug_mesh.as_ref().map(|mesh| outline(mesh, Color::ORANGE)).as_ref());
            self.outlined = debug_mesh;
        }
        let has_character =
            std::iter::successors(self.base().get_parent(), |node| node.get_parent()).any(|node| is_body(&node));
        let warning = if has_character { self.hitbox(1.0).err() } else { Some(NO_CHARACTER.to_owned()) };
        if std::mem::replace(&mut self.warning, warning) != self.warning {
            self.base_mut().update_configuration_warnings();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warning.iter().map(GString::from).collect()
    }
}

const NO_CHARACTER: &str = "No shot can hit this. Add a HitregCharacter to the body that it is in.";

impl HitregHitbox {
    /// In its parent's frame. `world_scale` is that of the parent, which cover needs since it is never resized.
    pub(crate) fn hitbox(&self, world_scale: f32) -> Result<Hitbox, String> {
        let name = self.base().get_name().to_string();
        let transform = self.base().get_transform();
        let scale = convert::even_scale(transform.basis).ok_or_else(|| uneven_scale(&name))?;
        let wrong_shape = || format!("The hitbox {name} needs a BoxShape3D, a SphereShape3D or a CapsuleShape3D.");
        let shape = self.shape.clone().ok_or_else(wrong_shape)?;
        let (hitbox, cover) = match_class! { shape,
            cuboid @ BoxShape3D => {
                let half = convert::vector(cuboid.get_size()) * (scale / 2.0);
                let [x, y, z] = (half * world_scale).into();
                (Hitbox::cuboid(&name, half), SharedShape::cuboid(x, y, z))
            },
            sphere @ SphereShape3D => {
                let radius = sphere.get_radius() * scale;
                (Hitbox::sphere(&name, radius), SharedShape::ball(radius * world_scale))
            },
            capsule @ CapsuleShape3D => {
                let (radius, half_height) = (capsule.get_radius() * scale, capsule.get_height() * scale / 2.0);
                let cover = SharedShape::capsule_y((half_height - radius) * world_scale, radius * world_scale);
                (Hitbox::capsule(&name, radius, half_height.max(radius)).along(Axis::Y), cover)
            },
            _ => return Err(wrong_shape()),
        };
        let hitbox = if self.is_cover { Hitbox::cover(&name, cover) } else { hitbox };
        let hitbox = hitbox.at(convert::rigid(transform));
        Ok(if self.hit_group.is_empty() { hitbox } else { hitbox.in_group(&self.hit_group.to_string()) })
    }
}

pub(crate) fn uneven_scale(name: &str) -> String {
    format!("The scale of {name} must be positive and the same on every axis. Change the shape's size instead.")
}
