//! The only module that knows bincode, which is unmaintained. Golden bytes in the tests pin the encoding.

use bincode::config::{self, Config};
use bincode::error::DecodeError as BincodeError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::transport::MAX_DATAGRAM_BYTES;

/// Why a datagram or call from a peer was dropped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The datagram has this many bytes, which is over [`MAX_DATAGRAM_BYTES`].
    #[error("a datagram of {0} bytes is over the limit of {MAX_DATAGRAM_BYTES}")]
    TooLarge(usize),
    /// The datagram is of this version of the format, which we do not read.
    #[error("the peer's datagrams have format version {0}")]
    Version(u8),
    /// The bytes are cut short, have more after their end, or hold an impossible value.
    #[error("malformed {what}: {cause}")]
    Malformed {
        /// `datagram`, or the name of the call.
        what: &'static str,
        /// What was wrong.
        cause: String,
    },
    /// No call was declared with this number and delivery, or it is of another set.
    #[error("no call has number {0} with that delivery in that set")]
    UnknownCall(u8),
    /// The arguments of the call with this name do not meet its `if`. An honest peer would not have sent them.
    #[error("its call `{0}` failed validation")]
    #[doc(alias = "WithValidation")]
    Invalid(&'static str),
}

/// The limit counts decoded widths, and a one-byte varint can decode to sixteen.
fn format() -> impl Config {
    config::standard().with_limit::<{ 16 * MAX_DATAGRAM_BYTES }>()
}

/// The same for a value of up to 64 KiB.
fn large_format() -> impl Config {
    config::standard().with_limit::<{ 16 << 16 }>()
}

/// Appends `value`. Fails only for a type that serde cannot write without describing it, such as a flattened map.
pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<(), String> {
    bincode::serde::encode_into_std_write(value, bytes, format()).map(drop).map_err(|error| error.to_string())
}

/// Writes numbers that are known to fit, and returns how many bytes they take.
pub(crate) fn encode_into(numbers: &impl Serialize, buffer: &mut [u8]) -> usize {
    bincode::serde::encode_into_slice(numbers, buffer, format()).expect("numbers always encode")
}

/// How many bytes `value` takes as an argument of a call, to cut a long list into calls that fit.
/// `None` if it cannot be encoded.
pub fn encoded_len(value: &impl Serialize) -> Option<usize> {
    bincode::serde::encode_into_std_write(value, &mut std::io::sink(), format()).ok()
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(what: &'static str, bytes: &'a [u8]) -> Result<T, DecodeError> {
    whole(bincode::serde::borrow_decode_from_slice(bytes, format()), bytes)
        .map_err(|cause| DecodeError::Malformed { what, cause })
}

pub(crate) fn decode_large<T: DeserializeOwned>(what: &'static str, bytes: &[u8]) -> Result<T, DecodeError> {
    whole(bincode::serde::borrow_decode_from_slice(bytes, large_format()), bytes)
        .map_err(|cause| DecodeError::Malformed { what, cause })
}

/// Decodes the start of `bytes`, and leaves the rest in it.
pub(crate) fn take<T: DeserializeOwned>(what: &'static str, bytes: &mut &[u8]) -> Result<T, DecodeError> {
    let decoded = bincode::serde::borrow_decode_from_slice(bytes, format());
    let (value, used) = decoded.map_err(|error| DecodeError::Malformed { what, cause: cause_of(error) })?;
    *bytes = &bytes[used..];
    Ok(value)
}

/// Why the format cannot carry `value`, if it cannot. That the value's own type refuses it is no fault of the format's.
pub(crate) fn find_fault<T: Serialize + DeserializeOwned>(value: &T) -> Option<String> {
    let mut bytes = Vec::new();
    encode(value, &mut bytes).ok()?;
    match bincode::serde::borrow_decode_from_slice::<T, _>(&bytes, large_format()) {
        // The exception is what derived code says when it reads a variant's number from the wrong place.
        Err(BincodeError::OtherString(message)) if !message.contains("expected variant index") => None,
        decoded => whole(decoded, &bytes).err(),
    }
}

fn whole<T>(decoded: Result<(T, usize), BincodeError>, bytes: &[u8]) -> Result<T, String> {
    match decoded {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok((_, used)) => Err(format!("{} bytes follow its end", bytes.len() - used)),
        Err(error) => Err(cause_of(error)),
    }
}

fn cause_of(error: BincodeError) -> String {
    match error {
        BincodeError::UnexpectedEnd { .. } => "it is cut short".to_owned(),
        BincodeError::Serde(_) => "its type needs a format that describes itself".to_owned(),
        error => error.to_string(),
    }
}
