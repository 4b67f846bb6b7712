//! Which weapons a player has, how quickly they switch, and how often they use an ability.

use std::collections::BTreeMap;

use hitreg::weapons::Weapon;

use super::breach::{Breach, Invariant};
use super::whereabouts::window;
use crate::rules::Rules;

/// Times here are counts of the player's commands, unless they are `f64`s of seconds.
#[derive(Default)]
pub(super) struct Equipment {
    /// Each with the time from which it held. `None` is every weapon.
    loadouts: Vec<(f64, Option<Vec<String>>)>,
    /// The last shot that did damage with a weapon which must be held, with its name and holster time.
    last_held: Option<(u32, String, f64)>,
    used: BTreeMap<usize, u32>,
    /// Each new life or loadout may wipe out one wait of each kind, whenever its news arrives.
    renewals: u32,
    excuses: BTreeMap<Option<usize>, u32>,
}

impl Equipment {
    pub(super) fn renew(&mut self) {
        self.renewals += 1;
    }

    pub(super) fn give(&mut self, time: f64, weapons: Vec<String>) {
        if self.loadouts.is_empty() {
            self.loadouts.push((f64::MIN, None));
        }
        self.loadouts.push((time, Some(weapons)));
    }

    /// `wait` is an ability, or `None` for a switch.
    fn is_excused(&mut self, wait: Option<usize>) -> bool {
        let excuses = self.excuses.entry(wait).or_default();
        let is_excused = *excuses < self.renewals;
        *excuses += u32::from(is_excused);
        is_excused
    }

    /// Checks a shot that was fired at `time` in `command`, and has done damage.
    pub(super) fn add_round(&mut self, rules: &Rules, weapon: &Weapon, time: f64, command: u32) -> Result<(), Breach> {
        let first = self.loadouts.partition_point(|&(since, _)| since < time - window(rules)).saturating_sub(1);
        let mut lately = self.loadouts[first..].iter().take_while(|&&(since, _)| since <= time);
        let name = weapon.name.to_lowercase();
        let is_owned = self.loadouts.is_empty()
            || lately.any(|(_, owned)| owned.as_ref().is_none_or(|owned| owned.contains(&name)));
        Invariant::Loadout
            .check(!is_owned, || format!("the {} did damage for a player who did not have it", weapon.name))?;

        let is_later = self.last_held.as_ref().is_none_or(|&(last, ..)| last < command);
        if !is_later || weapon.equip_time + weapon.holster_time == 0.0 {
            return Ok(());
        }
        let Some((last, other, holster_time)) = self.last_held.replace((command, name.clone(), weapon.holster_time))
        else {
            return Ok(());
        };
        let seconds = f64::from(command - last) * rules.tick_seconds();
        let is_early = other != name && seconds < holster_time + weapon.equip_time - 1e-6 && !self.is_excused(None);
        Invariant::Loadout
            .check(is_early, || format!("the {} did damage {seconds:.2} s after the {other}", weapon.name))
    }

    pub(super) fn add_use(&mut self, rules: &Rules, ability: usize, command: u32) -> Result<(), Breach> {
        let Some(last) = self.used.insert(ability, command) else { return Ok(()) };
        let seconds = f64::from(command - last) * rules.tick_seconds();
        let is_early = seconds < rules.abilities[ability].cooldown - 1e-6 && !self.is_excused(Some(ability));
        Invariant::Cooldown
            .check(is_early, || format!("a player used {} twice in {seconds:.2} s", rules.abilities[ability].name))
    }
}
