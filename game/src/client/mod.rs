//! The client: prediction and a transport around a [`hitreg::ClientEnd`]. It knows only what the server has sent it.

mod controls;
mod driver;
mod events;
mod firing;
mod handlers;
mod picture;
mod prediction;
mod replicas;

pub use controls::{Aim, Controls};
pub use driver::Client;
pub use events::ClientEvent;
pub(crate) use prediction::Prediction;
