//! The outline of a shape.

use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::{MeshInstance3D, Shape3D, StandardMaterial3D};
use godot::prelude::*;

/// The opacity of the two surfaces of a shape's debug mesh: its lines, and its faces.
const OPACITIES: [f32; 2] = [1.0, 0.05];

pub(crate) fn show_shape(outline: &mut Gd<MeshInstance3D>, shape: Option<&Gd<Shape3D>>, colour: Color) {
    let mesh = shape.and_then(|shape| shape.get_debug_mesh()).map(Gd::upcast);
    if outline.get_mesh() == mesh {
        return;
    }
    outline.set_mesh(mesh.as_ref());
    for (surface, opacity) in (0..outline.get_surface_override_material_count()).zip(OPACITIES) {
        let mut material = StandardMaterial3D::new_gd();
        material.set_albedo(colour.with_alpha(opacity));
        material.set_transparency(Transparency::ALPHA);
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        outline.set_surface_override_material(surface, &material);
    }
}
