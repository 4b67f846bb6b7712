//! Reading users' files as this crate does: within a limit, in UTF-8 or UTF-16, and with the place of any fault.
//!
//! It needs the feature `rig-file` or `record`. Reading TOML and suggesting names need `rig-file`.

#[cfg(feature = "rig-file")]
pub use crate::reading::{Entry, Keys, nearest, unknown};
pub use crate::reading::{load, load_lossy, printable, read_bytes};
