//! The damage that a weapon and a projectile both can have.

use super::sheet::{Names, Sourced, Usual};

/// The course's name for each property, and then those that authors have given it.
pub(super) const DAMAGE: Names = &["Damage", "BaseDamage", "BodyDamage", "WeaponDamage"];
pub(super) const HEAD_DAMAGE: Names = &["HeadShotDamage", "HeadDamage"];
pub(super) const HEAD_MULTIPLIER: Names = &["HeadShotMultiplier", "HeadShotDamageMultiplier", "HeadDamageMultiplier"];

pub(super) fn usual_head_damage(multiplier: Option<&Sourced>) -> Usual {
    if multiplier.is_some() { Usual::Nothing } else { Usual::Course(40.0) }
}
