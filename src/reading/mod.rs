//! Reading users' files.

#[cfg(any(feature = "gltf", feature = "record"))]
mod bulk;
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
#[cfg_attr(not(all(feature = "rig-file", feature = "weapon-file")), allow(dead_code, reason = "each file uses some"))]
mod keys;
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
mod names;
mod text;

#[cfg(any(feature = "gltf", feature = "record"))]
pub(crate) use bulk::check_json_bulk;
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
pub use keys::{Entry, Keys};
#[cfg(feature = "weapon-file")]
pub(crate) use names::nearest;
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
pub use names::unknown;
pub use text::{FileError, load, load_lossy, printable, read_bytes, text_of};
