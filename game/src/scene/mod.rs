//! Scenes: recorded frames and score requests, spelled as Unreal writes them to JSON.

mod json;
mod judge;
mod read;

pub use judge::{Ruling, RulingHit};
pub use read::Scene;
