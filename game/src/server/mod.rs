//! The authoritative server: movement, health and a game's rules around a [`hitreg::ServerEnd`].

mod actions;
mod character;
mod cover;
mod driver;
mod events;
mod exposure;
mod facts;
mod hit;
mod mail;
mod motion;
mod peer;
mod predictions;
mod properties;
mod sending;
mod state;
mod status;
mod targets;
mod ticking;

pub use driver::Server;
pub use events::ServerEvent;
pub(crate) use facts::Fact;
pub use hit::{Combatant, ConfirmedHit};
pub use state::{Caller, GameMode, Match};
pub use status::{Status, Timing};
pub use targets::{ServerFull, SpawnError};
