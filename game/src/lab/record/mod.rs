//! Shots as data: the library's [records](hitreg::record), and scenes, which hold frames and requests as Unreal writes
//! them.

mod judge;
mod request;
mod scene;

pub use scene::Scene;
