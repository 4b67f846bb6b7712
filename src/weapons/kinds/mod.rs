//! The built-in kinds.

mod anchor;
mod blast;
mod hitscan;
mod homing;
mod melee;
mod projectile;
mod shotgun;

#[cfg(feature = "weapon-file")]
pub(super) use {blast::Blast, homing::Homing, melee::Blade, projectile::Bouncing};
pub(super) use {hitscan::Hitscan, melee::Cone, projectile::Projectile, shotgun::Shotgun};
