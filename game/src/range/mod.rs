//! The shooting range: bots on a simulated network, and a count of how often the server agrees with them.

mod bot;
mod cheats;
mod kills;
mod moves;
#[cfg(feature = "command")]
mod remote;
mod roaming;
mod round_trips;
mod run;
mod setup;
mod tally;

pub use cheats::{Cheat, CheatScore};
pub use moves::Moves;
#[cfg(feature = "command")]
pub(crate) use remote::Remote;
pub use round_trips::load_round_trips;
pub use setup::{Range, RangeError};
pub use tally::Score;
