//! A search for a client that gains within the protocol, and the liar and the oracle that it is made of.

mod bout;
mod claims;
mod dice;
#[cfg(test)]
mod found;
mod liar;
mod lies;
mod oracle;
mod plan;
mod search;

pub(super) use liar::Liar;
pub(super) use lies::{Lie, Spell};
pub(super) use oracle::Oracle;
pub use search::{Finding, Hunt};
