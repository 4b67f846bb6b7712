//! Reading users' files. `hitreg-game` shares this, and pins our version for it: it is not part of the API.
#![allow(missing_docs)]

mod keys;
mod text;

pub use keys::Keys;
pub use text::{FileError, load, printable};
