//! Skeletons and clips from glTF 2.
//!
//! This reads the `gltf` crate's plain JSON types with checked indices. Its higher layer panics on a bad animation
//! target, an empty accessor and more, and refuses extensions that only concern materials.

mod document;
mod model;
mod scenery;
mod skin;
mod space;

pub use model::Model;
pub use scenery::visit_triangles;
pub(in crate::rig) use space::Space;
