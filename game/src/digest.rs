//! Short sums of what both ends must have in common.

use serde::Serialize;

/// FNV-1a of the JSON. It catches mistakes, and need not resist a cheat, who could lie anyway.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    digest_bytes(serde_json::to_vec(value).expect("plain data").into_iter())
}

pub(crate) fn digest_bytes(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
