//! Drawing the hitboxes that were rewound.

use godot::classes::MeshInstance3D;
use godot::prelude::*;

use crate::figure::Figure;
use crate::outline::outline;

/// Seconds for which a rewound box stays.
const SHOWN_FOR: f64 = 2.0;

/// Draws each hitbox of a figure at its place in `rewound`, with the one that was hit in red.
pub(crate) fn show_rewound(parent: &mut Gd<Node3D>, figure: &Figure, rewound: &Array<Transform3D>, hit: u32) {
    for ((hitbox, place), index) in figure.hitboxes.iter().zip(rewound.iter_shared()).zip(0..) {
        let Some(debug_mesh) = hitbox.bind().shape.as_ref().and_then(|shape| shape.get_debug_mesh()) else { continue };
        let mut lines = MeshInstance3D::new_alloc();
        lines.set_mesh(&outline(&debug_mesh, if index == hit { Color::RED } else { Color::GREEN }));
        lines.set_as_top_level(true);
        lines.set_transform(place.scaled_local(hitbox.get_global_basis().get_scale()));
        parent.add_child(&lines);
        parent.get_tree().create_timer(SHOWN_FOR).connect("timeout", &lines.callable("queue_free"));
    }
}
