//! The game: its server and client, and all that both must agree on. It uses nothing of the lab or the command.

pub(crate) mod client;
pub(crate) mod level;
pub(crate) mod metronome;
pub mod protocol;
pub(crate) mod rules;
pub(crate) mod server;
pub(crate) mod weapons;
pub(crate) mod world;
