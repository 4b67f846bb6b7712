//! Running a kind of weapon. Both ends do so with this code.

use std::collections::BTreeMap;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::referee::Volley;
use hitreg::{Past, Refusal};

use super::kind::AnyKind;
use super::step::{MAX_STRIKES, Outcome, Pull, Step};
use super::weapon::Weapon;
use crate::protocol::{ShotId, Trigger, WeaponId};
use crate::rules::Rules;
use crate::world::Stage;

/// One player's copy of the kind of each weapon that they have fired.
#[derive(Default)]
pub(crate) struct Hands(BTreeMap<usize, AnyKind>);

/// One shot, from its trigger pull to its last step.
#[derive(Clone)]
pub(crate) struct Flight {
    weapon: WeaponId,
    kind: AnyKind,
    pub(crate) pull: Pull,
    /// For its next step.
    muzzle: Point3<f32>,
    pub(crate) steps_taken: u32,
    struck: usize,
    /// Where its traces have taken it, and how far they went in the last step.
    pub(crate) location: Point3<f32>,
    pub(crate) stride: Vector3<f32>,
}

impl Hands {
    /// For a trigger pull that the armoury has made a volley of.
    pub(crate) fn fire(&mut self, rules: &Rules, id: ShotId, trigger: Trigger, volley: Volley, held: f64) -> Flight {
        let weapon = trigger.weapon;
        let muzzle = trigger.muzzle.point();
        let pull = Pull::new(muzzle, volley, held, f64::from(id.0) * rules.tick_seconds());
        let kind = self.0.entry(weapon.index()).or_insert_with(|| rules.weapons.at(weapon.index()).kind.clone());
        kind.get_mut().fire(&pull);
        Flight {
            weapon,
            kind: kind.clone(),
            pull,
            muzzle,
            steps_taken: 0,
            struck: 0,
            location: muzzle,
            stride: Vector3::zeros(),
        }
    }
}

impl Flight {
    pub(crate) fn weapon<'a>(&self, rules: &'a Rules) -> &'a Weapon {
        rules.weapons.at(self.weapon.index())
    }

    /// Whether it moves with its shooter, if it lasts.
    pub(crate) fn is_carried(&self) -> bool {
        self.pull.path().is_none()
    }

    pub(crate) fn carry_to(&mut self, muzzle: impl FnOnce() -> Option<Point3<f32>>) {
        if self.is_carried() {
            self.muzzle = muzzle().unwrap_or(self.muzzle);
        }
    }

    pub(crate) fn step(&mut self, rules: &Rules, stage: &Stage, past: &Past) -> Result<Outcome, Refusal> {
        let weapon = self.weapon(rules);
        let number = self.steps_taken;
        self.steps_taken += 1;
        let is_last = f64::from(self.steps_taken) >= weapon.profile.lifetime * f64::from(rules.tick_rate);
        let mut step = Step {
            pull: &self.pull,
            past,
            number,
            seconds: rules.tick_seconds() as f32,
            is_last,
            muzzle: self.muzzle,
            strength: weapon.strength(self.pull.held, rules.tick_seconds()),
            stage,
            weapon,
            struck: self.struck,
            outcome: Outcome { is_finished: is_last, ..Outcome::default() },
        };
        self.kind.get_mut().step(&mut step)?;

        let mut outcome = step.outcome;
        outcome.strikes.truncate(MAX_STRIKES - self.struck);
        self.struck += outcome.strikes.len();
        self.follow(&outcome);
        Ok(outcome)
    }

    fn follow(&mut self, outcome: &Outcome) {
        let distance: f32 = outcome.legs.iter().map(|leg| (leg.end() - leg.trace.start()).norm()).sum();
        let heading = outcome.legs.last().and_then(|leg| (leg.end() - leg.trace.start()).try_normalize(0.0));
        self.stride = heading.unwrap_or_default() * distance;
        self.location = outcome.legs.last().map_or(self.location, |leg| leg.end());
    }
}
