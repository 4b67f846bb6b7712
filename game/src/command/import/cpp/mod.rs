//! What can be read plainly from a project's C++: class parents, defaults, constructors, and which methods run.

mod calls;
mod constructor;
mod directives;
mod expression;
mod outline;

pub(super) use constructor::{BEGINNINGS, Builder};
pub(super) use expression::evaluate;
pub(super) use outline::Sources;
