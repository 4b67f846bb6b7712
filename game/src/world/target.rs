//! What a monster or a prop is made of.

use hitreg::Layout;

/// A kind of monster or prop, which a mode can [spawn](crate::Match::spawn_target). Put it in [`Rules::targets`](crate::Rules::targets).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TargetKind {
    /// What a mode calls it. Names ignore ASCII case.
    pub name: String,
    /// The target's hitboxes, about its feet. They turn with it as one piece.
    pub layout: Layout,
    /// What each starts with.
    pub health: f32,
}

impl TargetKind {
    /// A kind of your own.
    pub fn new(name: &str, layout: Layout, health: f32) -> Self {
        Self { name: name.to_owned(), layout, health }
    }
}
