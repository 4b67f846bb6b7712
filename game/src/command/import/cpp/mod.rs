//! What can be read plainly from a project's C++: class parents, literal defaults, and how constructors make components.

mod constructor;
mod outline;

pub(super) use outline::Sources;
