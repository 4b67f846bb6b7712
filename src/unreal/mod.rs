//! Unreal's conventions: X forward, Y right, Z up, centimetres and degrees.
//!
//! They follow the engine's public source and documentation; nothing here was run in Unreal.

mod quantize;
mod rotator;

pub use quantize::{NetQuantize, NetQuantize10, NetQuantize100, NetQuantizeNormal, Quantized};
pub use rotator::Rotator;
