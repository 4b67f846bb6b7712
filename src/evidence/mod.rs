//! What a shot was judged on, as plain data to store and show. See [`Past::evidence`](crate::Past::evidence).

mod data;
mod difference;
mod drawing;
mod gather;
mod mark;
mod reach;
mod region;
mod surroundings;

pub use crate::layout::Part;
pub use data::{Body, Closest, Evidence, Posture};
pub(crate) use difference::{Comparison, Difference, SAME_PLACE};
pub use drawing::{Drawing, Stop};
pub use mark::Mark;
pub(crate) use region::Region;
