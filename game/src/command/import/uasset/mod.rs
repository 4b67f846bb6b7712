//! The editor's `.uasset` files, as far as hitboxes and weapons need them.

mod bytes;
mod package;
mod properties;
mod skeleton;

pub(super) use package::{Package, Reference};
pub(super) use properties::Value;
pub(super) use skeleton::Bone;
