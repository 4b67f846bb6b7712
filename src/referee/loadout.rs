//! The weapons that a player has, the one in their hand, and how far its sights are up.

use super::foul::Foul;
use super::rulebook::Rulebook;
use crate::weapons::{Sights, Weapon};

/// Times are in commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Loadout {
    /// In the order that they were given. `None` is every weapon.
    pub(super) owned: Option<Vec<usize>>,
    /// The weapon may be on its way there.
    pub(super) in_hand: Option<usize>,
    /// When the weapon before it is put away, and when it is ready.
    lowered_at: f64,
    pub(super) raised_at: f64,
    /// From 0 at the hip to 1.
    pub(super) aim: f32,
}

impl Loadout {
    pub(super) fn owns(&self, weapon: usize) -> bool {
        self.owned.as_ref().is_none_or(|owned| owned.contains(&weapon))
    }

    /// Whether `weapon` works without being held.
    pub(super) fn is_at_hand(&self, weapon: &Weapon) -> bool {
        weapon.is_quick || (self.owned.is_none() && weapon.equip_time == 0.0 && weapon.holster_time == 0.0)
    }

    pub(super) fn check(&self, now: f64, index: usize, weapon: &Weapon) -> Result<(), Foul> {
        match self.in_hand {
            _ if !self.owns(index) => Err(Foul::NotOwned),
            _ if self.is_at_hand(weapon) => Ok(()),
            held if held != Some(index) => Err(Foul::NotHeld),
            _ if now < self.raised_at => Err(Foul::NotRaised),
            _ => Ok(()),
        }
    }

    pub(super) fn set(&mut self, owned: Vec<usize>) {
        if self.in_hand.is_some_and(|weapon| !owned.contains(&weapon)) {
            *self = Self::default();
        }
        self.owned = Some(owned);
    }

    /// Starts to switch to `wanted`, or with an empty hand to the first weapon that they were given. Returns the weapon
    /// that is put away.
    pub(super) fn select(&mut self, now: f64, wanted: Option<usize>, rulebook: &Rulebook) -> Option<usize> {
        let can_hold = |&index: &usize| self.owns(index) && rulebook.weapon(index).is_ok_and(|weapon| !weapon.is_quick);
        let first = || self.owned.iter().flatten().copied().find(can_hold);
        let next = wanted.filter(can_hold).or(self.in_hand).or_else(first)?;
        if self.in_hand == Some(next) {
            return None;
        }
        let last = self.in_hand.replace(next);
        let holster = last.map_or(0.0, |last| rulebook.weapons[last].holster_time * rulebook.tick_rate);
        // A weapon that is half raised goes down as quickly as it came up, and one that is not yet out costs nothing.
        let lowering = if now < self.raised_at { holster.min(now - self.lowered_at) } else { holster };
        self.lowered_at = self.lowered_at.max(now + lowering);
        self.raised_at = self.lowered_at + rulebook.weapons[next].equip_time * rulebook.tick_rate;
        self.aim = 0.0;
        last
    }

    /// Moves the sights up or down by one command.
    pub(super) fn step_aim(&mut self, aims: bool, rulebook: &Rulebook) {
        let Some(sights) = self.in_hand.and_then(|weapon| rulebook.weapons[weapon].sights) else { return };
        let step = (rulebook.tick_seconds() / sights.time) as f32;
        self.aim = (self.aim + if aims { step } else { -step }).clamp(0.0, 1.0);
    }

    /// What the sights of `weapon` do, as far as they are up.
    pub(super) fn sights(&self, weapon: usize, rulebook: &Rulebook) -> Sights {
        match rulebook.weapons.get(weapon).and_then(|weapon| weapon.sights) {
            Some(sights) if self.in_hand == Some(weapon) => sights.raised_by(self.aim),
            _ => Sights::new(0.0),
        }
    }
}
