//! The outline of a shape.

use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::mesh::PrimitiveType;
use godot::classes::{ArrayMesh, StandardMaterial3D};
use godot::prelude::*;

/// The lines of a shape's debug mesh without its faces, drawn through anything.
pub(crate) fn outline(debug_mesh: &Gd<ArrayMesh>, colour: Color) -> Gd<ArrayMesh> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(colour);
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
    let mut lines = ArrayMesh::new_gd();
    if debug_mesh.get_surface_count() > 0 {
        lines.add_surface_from_arrays(PrimitiveType::LINES, &debug_mesh.surface_get_arrays(0));
        lines.surface_set_material(0, &material);
    }
    lines
}
