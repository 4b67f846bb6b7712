//! The client. It knows only what the server has sent it.

mod assembly;
mod controls;
mod driver;
mod events;
mod gun;
mod handlers;
mod picture;

mod prediction;
mod screen;
mod sky;

pub use controls::{Aim, Controls};
pub use driver::Client;
pub use events::{ClientEvent, Shot};
