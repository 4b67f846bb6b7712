//! Reading users' files.

#[cfg(any(feature = "gltf", feature = "record"))]
mod bulk;
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
mod keys;
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
mod names;
mod text;

#[cfg(any(feature = "gltf", feature = "record"))]
pub(crate) use bulk::check_json_bulk;
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
pub use keys::{Entry, Keys};
#[cfg(any(feature = "rig-file", feature = "weapon-file"))]
pub use names::{nearest, unknown};
pub use text::{FileError, load, load_lossy, printable, read_bytes};
