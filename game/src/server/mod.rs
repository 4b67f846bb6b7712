//! The authoritative server.

mod caller;
mod character;
mod claims;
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

pub use driver::Server;
pub use events::ServerEvent;
