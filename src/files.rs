//! Reading users' files as this crate does: within a limit, in UTF-8 or UTF-16, and with the place of any fault.
//!
//! Reading TOML and suggesting names need the feature `rig-file` or `weapon-file`.

#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
pub use crate::reading::{Entry, Keys, unknown};
pub use crate::reading::{load, load_lossy, printable, read_bytes, text_of};
