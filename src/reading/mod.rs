//! Reading users' files.
#![allow(missing_docs)]

mod bulk;
mod keys;
mod names;
mod text;

pub use bulk::check_json_bulk;
pub use keys::{Entry, Keys};
pub use names::{nearest, unknown};
pub use text::{FileError, load, printable, read_bytes};
