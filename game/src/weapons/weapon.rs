//! One weapon, with its numbers checked.

use hitreg::Hitbox;

/// One row of a [`Weapons`](crate::Weapons) table.
#[derive(Clone, Debug, PartialEq)]
pub struct Weapon {
    pub(super) name: String,
    pub(crate) kind: Kind,
    pub(super) damage: f32,
    pub(super) head_damage: f32,
    pub(super) fire_delay: f64,
    pub(super) magazine: u32,
    pub(super) reload_time: f64,
    pub(super) scatter: f32,
    #[doc(alias = "bUseServerSideRewind")]
    pub(crate) server_side_rewind: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Hitscan { range: f32 },
    Shotgun { range: f32, pellets: u8 },
    Projectile { speed: f32, gravity: f32, radius: f32, lifetime: f64 },
}

impl Weapon {
    /// Its name, as written.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn damage_to(&self, hitbox: &Hitbox) -> f32 {
        if hitbox.is_head() { self.head_damage } else { self.damage }
    }
}
