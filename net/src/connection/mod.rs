//! Reliable and unreliable calls over a transport.

mod call;
mod channel;
mod datagram;
mod endpoint;
mod ordering;
mod outbox;
mod pings;
mod queue;

pub use call::{Call, CallSet, Delivery, MAX_CALL_BYTES, MAX_PENDING_CALLS, SendError, from_bytes, to_bytes};
pub use channel::{Channel, Traffic};
pub use endpoint::Connection;
pub use outbox::Outbox;
