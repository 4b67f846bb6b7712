//! Which nodes belong to a body.

use godot::prelude::*;

/// Whether a node has a character as its child.
pub(crate) fn is_body(node: &Gd<Node>) -> bool {
    node.get_children().iter_shared().any(|child| child.is_class("HitregCharacter"))
}

/// The nodes of one class in a body, without those of any other body that it carries.
pub(crate) fn parts_of<T: Inherits<Node>>(body: &Gd<Node3D>) -> Vec<Gd<T>> {
    let mut found: Vec<Gd<T>> = Vec::new();
    let mut open: Vec<Gd<Node>> = vec![body.clone().upcast()];
    while let Some(node) = open.pop() {
        open.extend(node.get_children().iter_shared().filter(|child| !is_body(child)));
        if !node.is_queued_for_deletion() {
            found.extend(node.try_cast::<T>().ok());
        }
    }
    found
}
