//! The authoritative server. Each player's checks are those of a [`hitreg::referee::Referee`].

mod allowance;
mod cadence;
mod character;
mod driver;
mod events;
mod game;
mod inbox;
mod judge;
mod live_shot;
mod motion;
mod player;
mod predictions;
mod recorder;
mod refusals;
mod rides;
mod shot_record;
mod status;

#[cfg(feature = "command")]
pub(crate) use allowance::Allowance;
pub use driver::{Server, ServerFull};
pub use events::ServerEvent;
pub use status::{Spread, Status};
