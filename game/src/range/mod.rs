//! The shooting range: bots on a simulated network, and a count of how often the server agrees with them.

mod bot;
mod run;
mod tally;

pub use run::{Range, RangeError};
pub use tally::Score;
