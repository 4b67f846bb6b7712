//! The read-only view of the past.

mod exposure;
mod gather;
mod impact;
mod leeway;
mod level;
mod nearest;
mod piercing;
mod query;
mod stepping;
mod viewpoint;
mod walls;

pub(crate) use exposure::{Exposure, Jump};
pub use impact::{Hit, Impact};
pub use level::Level;
pub(crate) use nearest::{Blended, Hitboxes, Nearest};
pub use query::Past;
pub(crate) use stepping::relative_step;
pub use viewpoint::Viewpoint;
pub use walls::{WallHit, Walls};
