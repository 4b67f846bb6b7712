//! One weapon, with its numbers checked.

use std::collections::BTreeMap;

use hitreg::Hitbox;
use serde::Serialize;

/// One row of a [`Weapons`](crate::Weapons) table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Weapon {
    pub(super) name: String,
    pub(crate) kind: Kind,
    pub(super) damage: f32,
    pub(super) head_damage: f32,
    /// By lower-case hit group.
    pub(crate) multipliers: BTreeMap<String, f32>,
    pub(super) falloff: Option<Falloff>,
    pub(crate) fire_mode: FireMode,
    pub(super) fire_delay: f64,
    pub(super) magazine: u32,
    pub(super) reload_time: f64,
    pub(super) scatter: f32,
    /// Scatter that each shot of a string adds, up to `max_scatter`.
    pub(super) bloom: f32,
    pub(super) max_scatter: f32,
    pub(crate) server_side_rewind: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Kind {
    Hitscan { range: f32, penetration: u8, kept: f32 },
    Shotgun { range: f32, pellets: u8 },
    Projectile(Projectile),
    Melee { range: f32, degrees: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Projectile {
    pub(crate) speed: f32,
    pub(crate) gravity: f32,
    pub(super) radius: f32,
    pub(super) lifetime: f64,
    pub(crate) flown: Flown,
    pub(super) blast: Option<Blast>,
}

/// Full damage up to `start`, falling evenly to `least` of it at `end`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Falloff {
    pub(super) start: f32,
    pub(super) end: f32,
    pub(super) least: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum FireMode {
    Auto,
    /// The trigger must be let go between shots.
    Semi,
    /// One pull fires `shots`, and `pause` seconds follow.
    Burst {
        shots: u32,
        pause: f64,
    },
}

/// Who flies a projectile, and through which moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Flown {
    /// Its client, which claims the hit.
    Claimed,
    /// The server, a step in the view of each of its owner's commands.
    InOwnersView,
    /// The server, a step each tick, one snapshot behind the present.
    InPresent,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Blast {
    pub(super) damage: Option<f32>,
    pub(super) falloff: Falloff,
}

impl Weapon {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn damage_to(&self, hitbox: &Hitbox, distance: f32) -> f32 {
        let multiplier = self.multipliers.iter().find(|(group, _)| group.eq_ignore_ascii_case(hitbox.group()));
        let damage = if hitbox.is_head() { self.head_damage } else { self.damage };
        damage
            * multiplier.map_or(1.0, |(_, &multiplier)| multiplier)
            * self.falloff.map_or(1.0, |falloff| falloff.share_at(distance))
    }

    pub(crate) fn projectile(&self) -> Option<Projectile> {
        if let Kind::Projectile(projectile) = self.kind { Some(projectile) } else { None }
    }

    /// The most seconds from the trigger to a hit.
    pub(crate) fn flight_seconds(&self) -> f64 {
        self.projectile().map_or(0.0, |projectile| projectile.lifetime)
    }

    /// Whether it has a score request.
    pub(crate) fn is_claimed(&self) -> bool {
        self.server_side_rewind
            && match self.kind {
                Kind::Hitscan { penetration, .. } => penetration == 0,
                Kind::Shotgun { .. } => true,
                Kind::Projectile(projectile) => projectile.flown == Flown::Claimed,
                Kind::Melee { .. } => false,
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
