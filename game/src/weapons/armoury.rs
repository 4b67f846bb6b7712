//! One player's ammunition and rate of fire.

use super::table::Weapons;
use super::weapon::{FireMode, Weapon};
use crate::protocol::{Reason, WeaponId};

/// Why a trigger pull did not fire.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FireError {
    /// The table has no weapon of this name.
    #[error("there is no weapon named {0:?}")]
    UnknownWeapon(String),
    /// The delay after the last shot has not passed, or the trigger must first be let go.
    #[error("the delay after the last shot has not passed, or the trigger must first be let go")]
    TooSoon,
    /// The magazine is being reloaded.
    #[error("the magazine is being reloaded")]
    Reloading,
    /// The client has too few snapshots to draw, or its character is dead.
    #[error("the client is not in play: it has nothing to draw yet, or is dead")]
    NotInPlay,
}

impl FireError {
    pub(crate) fn reason(self) -> Reason {
        match self {
            Self::UnknownWeapon(_) => Reason::WrongWeapon,
            Self::TooSoon => Reason::RateOfFire,
            Self::Reloading => Reason::NoAmmunition,
            Self::NotInPlay => Reason::DeadShooter,
        }
    }
}

/// Seconds that a weapon must rest, once it is ready, to end a string of shots.
const STRING_ENDS_AFTER: f64 = 0.25;

/// It counts time in the player's own commands, so both ends agree on it whenever those arrive.
#[derive(Debug)]
pub(crate) struct Armoury {
    tick_rate: f64,
    /// One delay for all weapons, or swapping would beat it.
    ready_at: f64,
    magazines: Vec<Magazine>,
    shots_fired: u64,
    /// The weapon of the present string of shots, and how many it has had.
    string: Option<(WeaponId, u32)>,
}

/// One shot's place among a player's shots.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    /// It picks the scatter. The command's number would not do, since a client could wait for a good one.
    pub(super) shots_before: u64,
    /// Shots before it in its string.
    pub(crate) in_string: u32,
}

#[derive(Debug)]
struct Magazine {
    reload_time: f64,
    spent: u32,
    reloaded_at: f64,
}

impl Armoury {
    pub(crate) fn new(weapons: &Weapons, tick_rate: u32) -> Self {
        let magazines = weapons
            .iter()
            .map(|weapon| Magazine { reload_time: weapon.reload_time, spent: 0, reloaded_at: 0.0 })
            .collect();
        Self { tick_rate: tick_rate.into(), ready_at: 0.0, magazines, shots_fired: 0, string: None }
    }

    /// Whether a weapon in the table is ready.
    pub(crate) fn check(&self, id: WeaponId, command: u32) -> Result<(), FireError> {
        let magazine = &self.magazines[usize::from(id.0)];
        match f64::from(command) {
            now if now < magazine.reloaded_at => Err(FireError::Reloading),
            now if now < self.ready_at => Err(FireError::TooSoon),
            _ => Ok(()),
        }
    }

    /// Spends a round of a weapon in the table.
    pub(crate) fn spend(&mut self, id: WeaponId, weapon: &Weapon, command: u32) -> Round {
        let (now, magazine) = (f64::from(command), &mut self.magazines[usize::from(id.0)]);
        let string =
            self.string.filter(|&(last, _)| last == id && now - self.ready_at < STRING_ENDS_AFTER * self.tick_rate);
        let round = Round { shots_before: self.shots_fired, in_string: string.map_or(0, |(_, shots)| shots) };
        (self.shots_fired, self.string) = (self.shots_fired + 1, Some((id, round.in_string.saturating_add(1))));
        let delay = match weapon.fire_mode {
            FireMode::Burst { shots, pause } if round.in_string % shots == shots - 1 => pause,
            _ => weapon.fire_delay,
        };
        // A held trigger carries the part of a tick over, so that the rate is the weapon's and not the tick's.
        let fired_at = if now - self.ready_at < 1.0 { self.ready_at.min(now) } else { now };
        self.ready_at = fired_at + delay * self.tick_rate;
        magazine.spent += 1;
        if magazine.spent == weapon.magazine {
            self.reload(id, command);
        }
        round
    }

    /// Starts to refill a magazine, unless it is full or there is no such weapon.
    pub(crate) fn reload(&mut self, id: WeaponId, command: u32) {
        if let Some(magazine) = self.magazines.get_mut(usize::from(id.0)).filter(|magazine| magazine.spent > 0) {
            (magazine.spent, magazine.reloaded_at) = (0, f64::from(command) + magazine.reload_time * self.tick_rate);
        }
    }
}
