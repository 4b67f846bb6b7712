//! An Unreal project's character and weapons, from its Blueprints and its C++.

mod character;
mod damage;
mod folder;
#[cfg(fuzzing)]
mod fuzzing;
mod port;
mod projectile;
mod sheet;
mod stand_in;
mod weapon;

pub(crate) use folder::Project;
