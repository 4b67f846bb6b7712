//! A seeded network in virtual time.

mod conditions;
mod link;

pub use conditions::{Conditions, Link};
pub use link::{LinkControl, SimulatedTransport, VirtualClock};
