//! The read-only view of the past.
//!
//! # The rules of a rewind
//!
//! | Rule | Reason |
//! |---|---|
//! | A shot names a view, and not a timestamp. | A client blends across snapshots that were lost or never sent, so the server's pose at that time differs from what was drawn. |
//! | Both ends quantize numbers before they use them. | Otherwise they would trace different rays at different boxes. |
//! | Boxes, spheres and capsules are intersected in `f64` with plain arithmetic, and trigonometry comes from `libm`. | Different machines must agree, and `f32` loses centimetres at 200 m. Other convex shapes go to parry, with the ray started near them. |
//! | Meshes, heightfields, voxels and compounds are searched through parry's tree, and we test each piece by a watertight method. | parry's own tests let rays through the edges that triangles share, and balls through terrain. |
//! | The shooter's vehicle, with everyone on it, is put where the shooter drew it. | A client draws its own vehicle in the present, and delays only the other riders' movement on it. |
//! | Each step of a projectile is swept against the targets' motion since the step before. | Otherwise a target that runs at the projectile could skip over a step. |
//! | The nearest thing on the trace wins, among all characters and the level. | Testing the head first, or only the named victim, would count shots that something else stopped. |
//! | Across a break, the older pose holds. Speed alone is never a break. | Blending would put the target where it never was. |
//! | Hitbox colliders are kept in a set that is never stepped, and a filter turns mesh collision off. | Live hitboxes cost more than the rest of the physics, and switching a live collider wakes bodies. |
//! | A component shares its frame packages with the timeline. | They must outlive a despawn, and a query then needs no borrow of the hecs world. |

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
