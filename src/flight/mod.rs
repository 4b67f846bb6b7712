//! Flights that leave the parabola: through air, off walls, and after a target.

mod drag;
mod free;

pub use drag::{Drag, DragModel};
pub use free::FreeFlight;
