//! The authoritative server.

mod caller;
mod cases;
mod character;
mod claims;
mod conduct;
mod driver;
mod events;
mod firing;
mod game;
mod handlers;
mod motion;
mod pacing;
mod player;
mod timing;
mod unclaimed;

pub use driver::{Server, ServerFull};
pub use events::ServerEvent;
