//! What a seed makes of one run: who stands where, what the liar does, and what the server does to them.

use std::fmt;

use hitreg::nalgebra::Vector3;

use super::dice::Dice;
use super::lies::{Lie, Spell, Theme};
use crate::rules::Rules;

pub(super) const RUN_SECONDS: u32 = 9;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) seed: u64,
    pub(super) spells: Vec<Spell>,
    /// Each with its tick.
    pub(super) happenings: Vec<(u32, Happening)>,
    /// The positions of the liar's and of the honest player's in the table.
    pub(super) weapons: [usize; 2],
    /// Whether the liar fires at the honest player, and not at a dummy.
    pub(super) is_duel: bool,
    /// Whether shots can kill. Otherwise only a happening does, so that both fire for longer.
    pub(super) is_lethal: bool,
}

/// What the server does to a player.
#[derive(Clone, Copy, Debug)]
pub(super) enum Happening {
    TeleportsLiar(u32),
    PushesLiar(Vector3<f32>),
    KillsLiar,
    /// A bit for each weapon that it has from now on.
    ArmsLiar(u32),
    TeleportsHonest(u32),
    KillsHonest,
}

impl Plan {
    pub(super) fn new(rules: &Rules, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let second = rules.tick_rate;
        let theme = Theme::new(&mut dice, second);
        let spells: Vec<Spell> = (0..2 + dice.below(6)).map(|_| Self::spell(&mut dice, theme)).collect();
        let happenings = (0..dice.below(4)).map(|_| Self::happening(&mut dice, second)).collect();
        let mut weapons = [(); 2].map(|()| dice.below(rules.weapons.names().len()));
        if spells.iter().any(|spell| spell.lie == Lie::SpendsBadPatterns) && dice.chance(0.5) {
            weapons[0] =
                rules.weapons.iter().position(|weapon| weapon.profile().pellet_count().is_some()).unwrap_or(weapons[0]);
        }
        Self { seed, spells, happenings, weapons, is_duel: dice.chance(0.4), is_lethal: dice.chance(0.2) }
    }

    fn spell(dice: &mut Dice, theme: Theme) -> Spell {
        let lie = theme.lie(dice);
        let second = theme.second;
        let start = second + dice.below(5 * second as usize) as u32;
        let end = start + dice.of_any_size(second..=4 * second);
        match dice.below(6) {
            0 => Spell { lie, ticks: start..end },
            1 => Spell { lie, ticks: 0..start },
            2 => Spell { lie, ticks: start..u32::MAX },
            _ if lie == Lie::Rejoins => Spell { lie, ticks: start..end },
            _ => Spell::lasting(lie),
        }
    }

    fn happening(dice: &mut Dice, second: u32) -> (u32, Happening) {
        let spawn = dice.below(1000) as u32;
        let push =
            (dice.heading() + Vector3::z() * dice.between(0.0..=0.8) as f32) * dice.of_any_size(200..=1500) as f32;
        let happening = match dice.below(10) {
            0 | 1 => Happening::TeleportsLiar(spawn),
            2 | 3 => Happening::PushesLiar(push),
            4 | 5 => Happening::KillsLiar,
            6 | 7 => Happening::ArmsLiar(dice.below(1 << 16) as u32),
            8 => Happening::TeleportsHonest(spawn),
            _ => Happening::KillsHonest,
        };
        (second + dice.below(6 * second as usize) as u32, happening)
    }

    /// Each plan that has one thing less, or whose lie has one boundary less.
    pub(super) fn simpler(&self) -> Vec<Self> {
        let mut plans = Vec::new();
        let mut add = |change: &dyn Fn(&mut Self)| {
            let mut plan = self.clone();
            change(&mut plan);
            plans.push(plan);
        };
        (0..self.spells.len()).for_each(|index| add(&|plan| _ = plan.spells.remove(index)));
        (0..self.happenings.len()).for_each(|index| add(&|plan| _ = plan.happenings.remove(index)));
        for (index, spell) in self.spells.iter().enumerate() {
            if spell.lie != Lie::Rejoins && *spell != Spell::lasting(spell.lie) {
                add(&|plan| plan.spells[index] = Spell::lasting(spell.lie));
            }
        }
        plans
    }
}

impl fmt::Display for Happening {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TeleportsLiar(_) => write!(out, "teleports it"),
            Self::PushesLiar(velocity) => write!(out, "pushes it at {:.0} cm/s", velocity.norm()),
            Self::ArmsLiar(_) => write!(out, "gives it a loadout"),
            Self::KillsLiar => write!(out, "kills it"),
            Self::TeleportsHonest(_) => write!(out, "teleports the honest player"),
            Self::KillsHonest => write!(out, "kills the honest player"),
        }
    }
}
