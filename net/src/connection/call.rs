//! One encoded call.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::wire::{self, DecodeError};

/// The most bytes in one encoded call, which leaves room in a datagram for the header.
pub const MAX_CALL_BYTES: usize = 1024;
/// The most reliable calls that may await acknowledgement, and the most that may wait to be run.
pub const MAX_PENDING_CALLS: usize = 2048;

/// Most calls are shorter, and so are encoded in one allocation.
const USUAL_BYTES: usize = 64;
/// Starts a call of a named set, whose two bytes follow.
const IN_SET: u8 = u8::MAX;
/// What that takes, on top of [`MAX_CALL_BYTES`].
pub(super) const SET_BYTES: usize = 3;

/// A stub of [`rpc!`](crate::rpc).
#[doc(hidden)]
pub trait CallSet {
    /// From [`Call::set_named`].
    const SET: u16;
}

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
        /// The argument's name in the declaration.
        argument: &'static str,
        /// What the peer would find.
        cause: String,
    },
}

/// An encoded call. The stubs and handlers of [`rpc!`](crate::rpc) make and read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub(super) delivery: Delivery,
    /// The call's set if that has a name, its number, and its arguments. Never empty.
    pub(super) bytes: Vec<u8>,
}

impl Call {
    /// Whether it belongs to the set of `Stub`, to choose between the handlers of several sets.
    pub fn is_for<Stub: CallSet>(&self) -> bool {
        self.set() == Stub::SET
    }

    /// Whether it runs once and in order.
    pub fn is_reliable(&self) -> bool {
        self.delivery == Delivery::Reliable
    }

    /// The call's bytes on the wire.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The call's set, its number and its arguments.
    fn parts(&self) -> (u16, u8, &[u8]) {
        match &self.bytes[..] {
            [IN_SET, low, high, number, arguments @ ..] => (u16::from_le_bytes([*low, *high]), *number, arguments),
            bytes => (0, bytes[0], &bytes[1..]),
        }
    }
}

// Only what `rpc!` expands to calls these.
impl Call {
    /// Encodes call `number` with a tuple of `arguments`.
    #[doc(hidden)]
    pub fn encode(delivery: Delivery, number: u8, arguments: &impl Serialize) -> Result<Self, SendError> {
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        bytes.push(number);
        wire::encode(arguments, &mut bytes).map_err(SendError::Unencodable)?;
        if bytes.len() > MAX_CALL_BYTES {
            return Err(SendError::TooLarge(bytes.len()));
        }
        Ok(Self { delivery, bytes })
    }

    /// By FNV-1a. Only the empty name has 0.
    #[doc(hidden)]
    pub const fn set_named(name: &str) -> u16 {
        let mut hash: u32 = 0x811c_9dc5;
        let mut unread = name.as_bytes();
        while let [byte, rest @ ..] = unread {
            hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
            unread = rest;
        }
        if name.is_empty() { 0 } else { (hash % u16::MAX as u32) as u16 + 1 }
    }

    /// Puts a call that has just been encoded in `set`.
    #[doc(hidden)]
    pub fn in_set(mut self, set: u16) -> Self {
        if set != 0 {
            let [low, high] = set.to_le_bytes();
            self.bytes.splice(..0, [IN_SET, low, high]);
        }
        self
    }

    /// The set that it was declared in.
    #[doc(hidden)]
    pub fn set(&self) -> u16 {
        self.parts().0
    }

    /// Checks that the peer could decode `value`.
    #[doc(hidden)]
    pub fn check<T: Serialize + DeserializeOwned>(argument: &'static str, value: &T) -> Result<(), SendError> {
        wire::find_fault(value).map_or(Ok(()), |cause| Err(SendError::Undecodable { argument, cause }))
    }

    /// The call's position in its declaration.
    #[doc(hidden)]
    pub fn number(&self) -> u8 {
        self.parts().1
    }

    /// How it travels.
    #[doc(hidden)]
    pub fn delivery(&self) -> Delivery {
        self.delivery
    }

    /// Decodes its arguments as a tuple. `name` is for the error.
    #[doc(hidden)]
    pub fn arguments<T: DeserializeOwned>(&self, name: &'static str) -> Result<T, DecodeError> {
        wire::decode(name, self.parts().2)
    }
}

/// `value` as a call would carry it, to pass on a value whose type the call does not know.
pub fn to_bytes<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>, SendError> {
    if cfg!(debug_assertions) {
        Call::check("value", value)?;
    }
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    wire::encode(value, &mut bytes).map_err(SendError::Unencodable)?;
    Ok(bytes)
}

/// Undoes [`to_bytes`], for a value of up to 64 KiB.
pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    if bytes.len() <= MAX_CALL_BYTES { wire::decode("value", bytes) } else { wire::decode_large("value", bytes) }
}
