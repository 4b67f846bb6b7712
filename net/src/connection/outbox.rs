//! Where a stub puts its calls.

use super::call::{Call, SendError};

/// Where a stub of [`rpc!`](crate::rpc) puts its calls: usually a [`Connection`](crate::Connection).
///
/// A `Vec<Call>` collects them instead, to encode once what many peers are sent, or to test a handler with no link.
pub trait Outbox {
    /// Queues a call. A connection sends it with its next flush.
    fn send(&mut self, call: Call) -> Result<(), SendError>;
}

impl Outbox for Vec<Call> {
    fn send(&mut self, call: Call) -> Result<(), SendError> {
        self.push(call);
        Ok(())
    }
}
