//! An Unreal project's character and weapons, from its assets and its C++.

mod assembly;
mod blast;
mod bullet;
mod character;
mod folder;
#[cfg(fuzzing)]
mod fuzzing;
mod mends;
mod names;
mod pace;
mod port;
mod projectile;
mod scatter;
mod scope;
mod sheet;
mod sourced;
mod stand_in;
mod survey;
mod weapon;

pub(crate) use folder::Project;
