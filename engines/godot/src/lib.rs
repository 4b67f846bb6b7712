//! hitreg as an addon for Godot 4. The manual's page is `docs/godot.md`.

mod bones;
mod cast;
mod character;
mod client;
mod clock;
mod convert;
mod debug_view;
mod figure;
mod hitbox;
mod match_node;
mod outline;
mod parts;
mod prediction;
mod rig_file;
mod server;
mod session;
mod walls;

use godot::prelude::*;

struct Hitreg;

// SAFETY: the binding asks for this of every extension, since it cannot vouch for the scripts that call it.
#[gdextension]
unsafe impl ExtensionLibrary for Hitreg {}
