//! What a bot with a loadout does besides walking and firing.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::client::Controls;
use crate::rules::Rules;

/// The mean seconds from one of each to the next.
const SWITCH: f64 = 2.5;
const AIM: f64 = 1.2;
const RELOAD: f64 = 4.0;
const ABILITY: f64 = 1.5;
const STANCE: f64 = 2.0;

pub(super) struct Habits {
    dice: Pcg64Mcg,
    tick_seconds: f64,
    abilities: Vec<String>,
}

impl Habits {
    pub(super) fn new(rules: &Rules, dice: Pcg64Mcg) -> Self {
        let abilities = rules.abilities.iter().map(|ability| ability.name.clone()).collect();
        Self { dice, tick_seconds: rules.tick_seconds(), abilities }
    }

    fn is_time(&mut self, mean_seconds: f64) -> bool {
        self.dice.random_bool(self.tick_seconds / mean_seconds)
    }

    /// Sets the controls of one tick, and now and then returns which of `weapons` to use next.
    pub(super) fn steer(&mut self, controls: &mut Controls, weapons: usize) -> Option<usize> {
        controls.aims ^= self.is_time(AIM);
        controls.reload = if self.is_time(RELOAD) { controls.weapon.clone() } else { None };
        let ability = self.dice.random_range(0..self.abilities.len().max(1));
        controls.ability = if self.is_time(ABILITY) { self.abilities.get(ability).cloned() } else { None };
        if self.is_time(STANCE) {
            controls.prone = self.dice.random_bool(0.1);
            controls.lean = [-1, 0, 0, 1][self.dice.random_range(0..4)];
        }
        self.is_time(SWITCH).then(|| self.dice.random_range(0..weapons))
    }
}
