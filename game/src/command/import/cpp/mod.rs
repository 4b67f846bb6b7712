//! What can be read plainly from a project's C++: class parents, literal defaults, and how constructors make components.

mod constructor;
mod outline;
mod tokens;

pub(super) use outline::Sources;
pub(super) use tokens::{Statement, literal};
