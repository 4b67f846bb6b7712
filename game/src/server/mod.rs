//! The authoritative server. Each player's checks are those of a [`hitreg::referee::Referee`].

mod cadence;
mod character;
mod driver;
mod events;
mod game;
mod inbox;
mod judge;
mod motion;
mod player;
mod predictions;
mod recorder;
mod refusals;
mod shot_record;

pub use driver::{Server, ServerFull};
pub use events::ServerEvent;
