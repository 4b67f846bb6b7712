//! An Unreal project's character and weapons, from its Blueprints and its C++.

mod character;
mod folder;
mod port;
mod projectile;
mod sheet;
mod weapon;

pub(crate) use folder::Project;
