//! The shooting range: bots on a simulated network, and a count of how often the server agrees with them.

mod bot;
mod cheat;
mod cheater;
mod forger;
mod moves;
#[cfg(feature = "quic")]
mod remote;
mod run;
mod speed_hack;
mod tally;
mod trace_file;

pub use cheat::{Cheat, CheatScore};
pub use moves::Moves;
#[cfg(feature = "quic")]
pub use remote::Remote;
pub use run::{Range, RangeError};
pub use tally::Score;
pub use trace_file::load_trace;
