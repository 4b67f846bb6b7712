//! Outlines of hitboxes.

use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::{MeshInstance3D, Shape3D, StandardMaterial3D};
use godot::prelude::*;

use crate::figure::Figure;

/// Seconds for which a rewound box stays.
const SHOWN_FOR: f64 = 2.0;

pub(crate) fn outline(colour: Color) -> Gd<MeshInstance3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(colour);
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
    let mut outline = MeshInstance3D::new_alloc();
    outline.set_material_override(&material);
    outline
}

pub(crate) fn show_shape(outline: &mut Gd<MeshInstance3D>, shape: Option<&Gd<Shape3D>>) {
    let mesh = shape.and_then(|shape| shape.get_debug_mesh()).map(Gd::upcast);
    if outline.get_mesh() != mesh {
        outline.set_mesh(mesh.as_ref());
    }
}

/// Draws each hitbox of a figure at its place in `rewound`, with the one that was hit in red.
pub(crate) fn show_rewound(parent: &mut Gd<Node3D>, figure: &Figure, rewound: &Array<Transform3D>, hit: u32) {
    for ((hitbox, place), index) in figure.hitboxes.iter().zip(rewound.iter_shared()).zip(0..) {
        let mut outline = outline(if index == hit { Color::RED } else { Color::GREEN });
        show_shape(&mut outline, hitbox.bind().shape.as_ref());
        outline.set_as_top_level(true);
        outline.set_transform(place.scaled_local(hitbox.get_global_basis().get_scale()));
        parent.add_child(&outline);
        parent.get_tree().create_timer(SHOWN_FOR).connect("timeout", &outline.callable("queue_free"));
    }
}
