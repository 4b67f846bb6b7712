//! The authoritative server.

mod caller;
mod case;
mod character;
mod claims;
mod conduct;
mod drafting;
mod driver;
mod events;
mod firing;
mod game;
mod handlers;
mod motion;
mod pacing;
mod player;
mod recorder;
mod reported_times;
mod timing;
mod unclaimed;

pub use driver::{Server, ServerFull};
pub use events::ServerEvent;
