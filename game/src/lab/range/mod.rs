//! The shooting range: bots on a simulated network, and a count of how often the server agrees with them.

mod bot;
mod cheats;
mod habits;
mod hunt;
mod kills;
mod moves;
#[cfg(feature = "command")]
mod remote;
mod roaming;
mod run;
mod setup;
mod tally;
mod trace;

pub use cheats::{Cheat, CheatScore};
pub use hunt::{Finding, Hunt};
pub use moves::Moves;
#[cfg(feature = "command")]
pub(crate) use remote::Remote;
#[cfg(feature = "command")]
pub(crate) use run::Armament;
pub use setup::{Range, RangeError};
pub use tally::{LoadoutScore, Score};
pub use trace::load_round_trips;
#[cfg(feature = "command")]
pub(crate) use trace::{TraceHints, TraceSummary, load_trace};
