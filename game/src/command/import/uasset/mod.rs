//! The editor's `.uasset` files, as far as hitboxes and weapons need them.

mod bytes;
mod package;
mod properties;
mod skeleton;
mod value;

pub(super) use package::{Package, Reference};
pub(super) use skeleton::Bone;
pub(super) use value::{Properties, Value};
