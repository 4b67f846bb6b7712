//! One player's ammunition and rate of fire.

use super::table::Weapons;
use super::weapon::Weapon;
use crate::protocol::{Reason, WeaponId};

/// Why a trigger pull did not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FireError {
    /// The table has no such weapon.
    #[error("there is no such weapon")]
    UnknownWeapon,
    /// The delay after the last shot has not passed.
    #[error("the delay after the last shot has not passed")]
    TooSoon,
    /// The magazine is being reloaded.
    #[error("the magazine is being reloaded")]
    Reloading,
    /// The client has too few snapshots to draw, or its character is dead.
    #[error("the client is not in play: it has nothing to draw yet, or is dead")]
    NotInPlay,
}

impl From<FireError> for Reason {
    fn from(error: FireError) -> Self {
        match error {
            FireError::UnknownWeapon => Self::WrongWeapon,
            FireError::TooSoon => Self::RateOfFire,
            FireError::Reloading => Self::NoAmmunition,
            FireError::NotInPlay => Self::DeadShooter,
        }
    }
}

/// It counts time in the player's own commands, so both ends agree on it whenever those arrive.
#[derive(Debug)]
pub(crate) struct Armoury {
    tick_rate: f64,
    /// One delay for all weapons, or swapping would beat it.
    ready_at: f64,
    magazines: Vec<Magazine>,
    shots_fired: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Magazine {
    spent: u32,
    reloaded_at: f64,
}

impl Armoury {
    pub(crate) fn new(weapons: &Weapons, tick_rate: u32) -> Self {
        let magazines = vec![Magazine::default(); weapons.iter().count()];
        Self { tick_rate: tick_rate.into(), ready_at: 0.0, magazines, shots_fired: 0 }
    }

    pub(crate) fn check(&self, id: WeaponId, command: u32) -> Result<(), FireError> {
        let magazine = self.magazines.get(usize::from(id.0)).ok_or(FireError::UnknownWeapon)?;
        match f64::from(command) {
            now if now < magazine.reloaded_at => Err(FireError::Reloading),
            now if now < self.ready_at => Err(FireError::TooSoon),
            _ => Ok(()),
        }
    }

    /// Spends a round of a weapon in the table, and returns how many shots came before it.
    pub(crate) fn spend(&mut self, id: WeaponId, weapon: &Weapon, command: u32) -> u64 {
        let (now, magazine) = (f64::from(command), &mut self.magazines[usize::from(id.0)]);
        // A held trigger carries the part of a tick over, so that the rate is the weapon's and not the tick's.
        let fired_at = if now - self.ready_at < 1.0 { self.ready_at.min(now) } else { now };
        self.ready_at = fired_at + weapon.fire_delay * self.tick_rate;
        magazine.spent += 1;
        if magazine.spent == weapon.magazine {
            *magazine = Magazine { spent: 0, reloaded_at: now + weapon.reload_time * self.tick_rate };
        }
        self.shots_fired += 1;
        self.shots_fired - 1
    }
}
