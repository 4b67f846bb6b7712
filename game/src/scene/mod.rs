//! Scenes: recorded frames and score requests, spelled as Unreal writes them to JSON.

mod judge;
mod read;

pub use judge::{Ruling, RulingHit};
pub use read::Scene;
