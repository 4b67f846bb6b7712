//! Cheats. Each sits between an honest client and its connection, and has only what the protocol gives it.

mod cheater;
mod flood;
mod forger;
mod kinds;
mod lag_switch;
#[cfg(test)]
mod lies;
mod marksman;
mod scripted;
mod speed_hack;
mod stale_view;
mod through_cover;
mod trick;

pub(super) use cheater::Cheater;
pub use kinds::{Cheat, CheatScore};
