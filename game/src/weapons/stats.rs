//! A weapon's numbers, as its users may read them.

use hitreg::{Ballistics, Hitbox};

use super::weapon::Weapon;

/// The numbers of one weapon, with the file's defaults filled in. See [`Weapons::get`](crate::Weapons::get).
///
/// ```
/// let mut weapons = hitreg_game::Weapons::built_in();
/// weapons.add(
///     "[[weapon]]
///     name = 'blunderbuss'
///     kind = 'shotgun'
///     pellets = 6
///     damage = 10
///     head_damage = 16
///     falloff_end = 1000
///     fire_delay = 2",
/// )?;
/// let blunderbuss = weapons.get("blunderbuss").unwrap();
/// assert_eq!((blunderbuss.pellets(), blunderbuss.magazine(), blunderbuss.speed()), (6, None, None));
/// // Half-way to where half of it is left.
/// assert_eq!(blunderbuss.damage(&hitreg::Hitbox::sphere("head", 12.0), 500.0), 12.0);
/// # Ok::<(), hitreg::FileError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WeaponStats<'a>(pub(super) &'a Weapon);

impl WeaponStats<'_> {
    /// What one bullet or pellet does to `hitbox`, at `distance` centimetres from the muzzle.
    /// That is at full charge, and for a weapon whose damage is for each second, in one `fire_delay`.
    pub fn damage(self, hitbox: &Hitbox, distance: f32) -> f32 {
        self.0.damage_to(hitbox, distance) * self.0.strength(f64::INFINITY, 0.0)
    }

    /// Seconds from a shot until the next.
    pub fn fire_delay(self) -> f64 {
        self.0.fire_delay
    }

    /// Shots between reloads, unless they are endless.
    pub fn magazine(self) -> Option<u32> {
        Some(self.0.magazine).filter(|&shots| shots != u32::MAX)
    }

    /// Seconds that a reload takes.
    pub fn reload_time(self) -> f64 {
        self.0.reload_time
    }

    /// A shotgun's pellets. Any other weapon has 1.
    pub fn pellets(self) -> u32 {
        self.0.profile.pellets.unwrap_or(1)
    }

    /// The most centimetres by which a first shot's aim is moved, 800 cm ahead of the muzzle.
    pub fn scatter(self) -> f32 {
        self.0.scatter
    }

    /// The reach of a ray or swing, in centimetres. A projectile has none.
    pub fn range(self) -> Option<f32> {
        self.speed().is_none().then_some(self.0.profile.range)
    }

    /// A projectile's centimetres a second at the muzzle.
    pub fn speed(self) -> Option<f32> {
        self.0.profile.speed
    }

    /// A projectile's gravity, radius and lifetime, flown in `tick_rate` steps a second.
    pub fn ballistics(self, tick_rate: u32) -> Option<Ballistics> {
        self.0.profile.ballistics(tick_rate)
    }
}
