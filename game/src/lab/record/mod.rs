//! Scenes, which hold frames and requests as Unreal writes them. Records of shots are in [`hitreg::record`].

mod file;
mod scene;

pub use scene::Scene;
