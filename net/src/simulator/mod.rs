//! A seeded network in virtual time.

mod conditions;
mod link;
mod replay;

pub use conditions::{Conditions, Link};
pub use link::{LinkControl, SimulatedTransport, VirtualClock};
pub use replay::RoundTrips;
