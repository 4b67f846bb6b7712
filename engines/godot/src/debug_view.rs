//! Drawing the hitboxes that were rewound.

use godot::classes::MeshInstance3D;
use godot::prelude::*;

use crate::figure::Figure;
use crate::outline::show_shape;

/// Seconds for which a rewound box stays.
const SHOWN_FOR: f64 = 2.0;

/// Draws each hitbox of a figure at its place in `rewound`, with the one that was hit in red.
pub(crate) fn show_rewound(parent: &mut Gd<Node3D>, figure: &Figure, rewound: &Array<Transform3D>, hit: u32) {
    for ((hitbox, place), index) in figure.hitboxes.iter().zip(rewound.iter_shared()).zip(0..) {
        let mut outline = MeshInstance3D::new_alloc();
        show_shape(&mut outline, hitbox.bind().shape.as_ref(), if index == hit { Color::RED } else { Color::GREEN });
        outline.set_as_top_level(true);
        outline.set_transform(place.scaled_local(hitbox.get_global_basis().get_scale()));
        parent.add_child(&outline);
        parent.get_tree().create_timer(SHOWN_FOR).connect("timeout", &outline.callable("queue_free"));
    }
}
