//! What a hit is worth.

use std::collections::BTreeMap;

use nalgebra::{Point3, Vector3};

use crate::layout::Hitbox;
use crate::past::Hit;

/// A hit of a shot, with what its weapon makes of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strike {
    /// Who was hit, and where.
    pub hit: Hit,
    /// At first, what the weapon file gives for that hitbox at that distance from the muzzle, at the step's strength.
    /// It is negative if it heals.
    pub damage: f32,
    /// The strike's number in replies. At first, the count of the shot's strikes before it.
    pub pellet: u8,
    /// Whether it came from a blast. Such a strike has no hit marker, and the range counts it apart.
    pub is_splash: bool,
    /// Where it came from, for a limit on the time behind cover. At first, the start of the latest trace.
    pub from: Point3<f32>,
    /// The velocity that it adds to its victim. At first, the file's `knockback` away from `from`.
    pub push: Vector3<f32>,
    /// The team that its shot was fired for, whatever has become of the shooter since.
    pub team: Option<u8>,
}

/// A weapon's damage at full strength.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DamageTable {
    pub(super) body: f32,
    pub(super) head: f32,
    /// What each strike gives a teammate, in place of damage.
    pub(crate) heal: f32,
    /// Whether the damage and the knockback are for each second of firing.
    pub(super) is_per_second: bool,
    pub(super) knockback: f32,
    /// By lower-case hit group.
    pub(super) multipliers: BTreeMap<String, f32>,
    pub(super) falloff: Option<Falloff>,
}

/// Full damage up to `start`, falling evenly to `least` of it at `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Falloff {
    pub(super) start: f32,
    pub(super) end: f32,
    pub(super) least: f32,
}

impl DamageTable {
    pub(super) fn to(&self, hitbox: &Hitbox, distance: f32) -> f32 {
        let multiplier = self.multipliers.iter().find(|(group, _)| group.eq_ignore_ascii_case(hitbox.group()));
        let damage = if hitbox.is_head() { self.head } else { self.body };
        damage
            * multiplier.map_or(1.0, |(_, &multiplier)| multiplier)
            * self.falloff.map_or(1.0, |falloff| falloff.share_at(distance))
    }

    pub(crate) fn strike(
        &self,
        pellet: usize,
        hit: Hit,
        muzzle: Point3<f32>,
        from: Point3<f32>,
        strength: f32,
    ) -> Strike {
        let damage = self.to(hit.hitbox(), (hit.location - muzzle).norm()) * strength;
        let away = (hit.location - from).try_normalize(0.0).unwrap_or(-hit.normal);
        Strike {
            hit,
            damage,
            pellet: pellet as u8,
            is_splash: false,
            from,
            push: away * self.knockback * strength,
            team: None,
        }
    }
}

impl Falloff {
    pub(super) fn share_at(&self, distance: f32) -> f32 {
        let left =
            if distance <= self.start { 1.0 } else { ((self.end - distance) / (self.end - self.start)).max(0.0) };
        self.least + (1.0 - self.least) * left
    }
}
