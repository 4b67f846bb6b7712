//! Reading users' files. `hitreg-game` shares this, and pins our version for it: it is not part of the API.
#![allow(missing_docs)]

mod keys;
mod names;
mod text;

pub use keys::{Entry, Keys};
pub use names::unknown;
pub use text::{FileError, load, printable, read_bytes};
