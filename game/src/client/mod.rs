//! The client. It knows only what the server has sent it.

mod assembly;
mod controls;
mod driver;
mod events;
mod firing;
mod gun;
mod handlers;
mod markers;
mod own_calls;
mod picture;
mod prediction;
mod projectiles;
mod replicas;
mod screen;

pub use controls::{Aim, Controls};
pub use driver::Client;
pub use events::{ClientEvent, Shot};
pub(crate) use prediction::Prediction;
