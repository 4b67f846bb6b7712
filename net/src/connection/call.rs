//! One encoded call.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::wire::{self, DecodeError};

/// The most bytes in one encoded call, which leaves room in a datagram for the header.
pub const MAX_CALL_BYTES: usize = 1024;
/// The most reliable calls that may await acknowledgement, and the most that may wait to be run.
pub const MAX_PENDING_CALLS: usize = 2048;

/// How a call travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Delivery {
    /// Sent with every flush until it is acknowledged. Runs once, in order.
    Reliable,
    /// Sent once. Runs at most once, in any order.
    Unreliable,
}

/// Why a call was not queued.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The call has this many bytes, which is over [`MAX_CALL_BYTES`].
    #[error("a call of {0} bytes is over the limit of {MAX_CALL_BYTES}")]
    TooLarge(usize),
    /// [`MAX_PENDING_CALLS`] were unacknowledged. The order cannot be kept, so the connection is closed.
    #[error("the peer has not acknowledged {MAX_PENDING_CALLS} calls, so the connection is closed")]
    Overflow,
    /// An argument's `Serialize` failed or needs a self-describing format.
    #[error("an argument cannot be encoded: {0}")]
    Unencodable(String),
    /// The peer could not decode an argument. Only a debug build checks this.
    #[error(
        "the peer could not decode `{argument}`: {cause}; the wire cannot carry serde's `untagged`, `tag`, `flatten` or `skip_serializing_if`"
    )]
    #[non_exhaustive]
    Undecodable {
        /// Its name in the declaration.
        argument: &'static str,
        /// What the peer would find.
        cause: String,
    },
}

/// An encoded call. The stubs and handlers of [`rpc!`](crate::rpc) make and read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub(super) delivery: Delivery,
    /// The call's number, then its arguments. Never empty.
    pub(super) bytes: Vec<u8>,
}

// Only what `rpc!` expands to calls these.
impl Call {
    /// Encodes call `number` with a tuple of `arguments`.
    #[doc(hidden)]
    pub fn encode(delivery: Delivery, number: u8, arguments: &impl Serialize) -> Result<Self, SendError> {
        let mut bytes = vec![number];
        wire::encode(arguments, &mut bytes).map_err(SendError::Unencodable)?;
        if bytes.len() > MAX_CALL_BYTES {
            return Err(SendError::TooLarge(bytes.len()));
        }
        Ok(Self { delivery, bytes })
    }

    /// Checks that the peer could decode `value`.
    #[doc(hidden)]
    pub fn check<T: Serialize + DeserializeOwned>(argument: &'static str, value: &T) -> Result<(), SendError> {
        wire::find_fault(value).map_or(Ok(()), |cause| Err(SendError::Undecodable { argument, cause }))
    }

    /// Its position in its declaration.
    #[doc(hidden)]
    pub fn number(&self) -> u8 {
        self.bytes[0]
    }

    /// How it travels.
    #[doc(hidden)]
    pub fn delivery(&self) -> Delivery {
        self.delivery
    }

    /// Decodes its arguments as a tuple. `name` is for the error.
    #[doc(hidden)]
    pub fn arguments<T: DeserializeOwned>(&self, name: &'static str) -> Result<T, DecodeError> {
        wire::decode(name, &self.bytes[1..])
    }
}
