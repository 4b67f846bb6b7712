//! The authoritative server. Each player's checks are those of a [`hitreg::referee::Referee`].

mod actions;
mod allowance;
mod cadence;
mod character;
mod cover;
mod driver;
mod events;
mod inbox;
mod judge;
mod live_shot;
mod mail;
mod mode;
mod motion;
mod player;
mod predictions;
mod properties;
mod recording;
mod refusals;
mod rides;
mod sending;
mod state;
mod status;
mod supplies;
mod watched;

#[cfg(feature = "command")]
pub(crate) use allowance::Allowance;
pub use driver::{Server, ServerFull};
pub use events::ServerEvent;
pub use mode::{Caller, Combatant, ConfirmedHit, GameMode};
pub use state::Match;
pub use status::{Status, Timing};
