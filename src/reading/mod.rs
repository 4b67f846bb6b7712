//! Reading users' files.

#[cfg(any(feature = "gltf", feature = "record"))]
mod bulk;
#[cfg(feature = "rig-file")]
mod keys;
#[cfg(feature = "rig-file")]
mod names;
mod text;

#[cfg(any(feature = "gltf", feature = "record"))]
pub(crate) use bulk::check_json_bulk;
#[cfg(feature = "rig-file")]
pub use keys::{Entry, Keys};
#[cfg(feature = "rig-file")]
pub use names::{nearest, unknown};
pub use text::{FileError, load, load_lossy, printable, read_bytes};
