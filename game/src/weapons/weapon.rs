//! One weapon, with its numbers checked.

use std::collections::BTreeMap;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::{Hit, Hitbox};

use super::kind::AnyKind;
use super::profile::Profile;
use super::step::Strike;

/// One row of a [`Weapons`](crate::Weapons) table.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weapon {
    pub(super) name: String,
    pub(super) kind: AnyKind,
    pub(crate) profile: Profile,
    pub(super) damage: f32,
    pub(super) head_damage: f32,
    /// Whether those are for each second of firing.
    pub(super) is_per_second: bool,
    pub(super) knockback: f32,
    /// By lower-case hit group.
    pub(crate) multipliers: BTreeMap<String, f32>,
    pub(super) falloff: Option<Falloff>,
    pub(crate) fire_mode: FireMode,
    pub(super) fire_delay: f64,
    pub(super) magazine: u32,
    pub(super) reserve: Option<u32>,
    pub(super) reload_time: f64,
    pub(crate) charge: Charge,
    pub(super) scatter: f32,
    /// Scatter that each shot of a string adds, up to `max_scatter`.
    pub(super) bloom: f32,
    pub(super) max_scatter: f32,
    pub(super) moving_scatter: f32,
    pub(super) recoil: Vec<[f32; 2]>,
    pub(super) recoil_recovery: f64,
    /// Degrees, for a sight that is zeroed.
    pub(super) elevation: f32,
    pub(crate) server_side_rewind: bool,
}

/// The seconds to a full charge, and the shares of its damage and speed that a shot has with none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Charge {
    pub(crate) time: f64,
    pub(super) damage: f32,
    pub(crate) speed: f32,
}

impl Charge {
    /// From `least` with no charge to 1 with a full one.
    pub(crate) fn share(&self, least: f32, held: f64) -> f32 {
        if held < self.time { least + (1.0 - least) * (held / self.time) as f32 } else { 1.0 }
    }
}

/// Full damage up to `start`, falling evenly to `least` of it at `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Falloff {
    pub(super) start: f32,
    pub(super) end: f32,
    pub(super) least: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FireMode {
    Auto,
    /// The trigger must be let go between shots.
    Semi,
    /// It fires when the trigger is let go.
    Charge,
    /// One pull fires `shots`, and `pause` seconds follow.
    Burst {
        shots: u32,
        pause: f64,
    },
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

    /// What its damage is multiplied by. At most one shot leaves in a tick, so one lasts that long at least.
    pub(crate) fn strength(&self, held: f64, tick_seconds: f64) -> f32 {
        let seconds = if self.is_per_second { self.fire_delay.max(tick_seconds) } else { 1.0 };
        self.charge.share(self.charge.damage, held) * seconds as f32
    }

    pub(crate) fn strike(
        &self,
        pellet: usize,
        hit: Hit,
        muzzle: Point3<f32>,
        from: Point3<f32>,
        strength: f32,
    ) -> Strike {
        let damage = self.damage_to(hit.hitbox(), (hit.location - muzzle).norm()) * strength;
        let push = (hit.location - from).try_normalize(0.0).unwrap_or_else(Vector3::z) * self.knockback * strength;
        Strike { hit, damage, pellet: pellet as u8, is_splash: false, from, push }
    }

    /// The most seconds that can pass between two of its shots.
    pub(crate) fn longest_wait(&self) -> f64 {
        let pause = if let FireMode::Burst { pause, .. } = self.fire_mode { pause } else { self.fire_delay };
        let reload = if self.magazine == u32::MAX { 0.0 } else { self.reload_time };
        pause.max(reload).max(self.charge.time)
    }

    /// Whether it has a score request.
    pub(crate) fn is_claimed(&self) -> bool {
        self.server_side_rewind && self.profile.is_claimed()
    }
}

impl Falloff {
    pub(super) fn share_at(&self, distance: f32) -> f32 {
        let left =
            if distance <= self.start { 1.0 } else { ((self.end - distance) / (self.end - self.start)).max(0.0) };
        self.least + (1.0 - self.least) * left
    }
}
