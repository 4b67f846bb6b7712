//! Running a kind of weapon. Both ends do so with this code.

use std::collections::BTreeMap;

use nalgebra::{Point3, Vector3};

use super::kind::AnyKind;
use super::step::{Outcome, Owner, Pull, Step, Surfaces};
use super::teams::{Side, Teammates};
use super::weapon::Weapon;
use crate::limits::MAX_STRIKES;
use crate::past::Past;
use crate::refusal::Refusal;
use crate::units::Units;

/// One life's copy of the kind of each weapon that it has fired.
#[derive(Default)]
pub(crate) struct PlayerKinds(BTreeMap<usize, AnyKind>);

/// One shot, from its trigger pull to its last step.
#[derive(Clone)]
pub(crate) struct Flight {
    /// The weapon's position in the rulebook.
    pub(crate) weapon: usize,
    kind: AnyKind,
    pub(crate) pull: Pull,
    /// For the next step.
    muzzle: Point3<f32>,
    pub(crate) steps_taken: u32,
    struck: usize,
    /// Where its traces have taken it, and how far they went in the last step.
    pub(crate) location: Point3<f32>,
    pub(crate) stride: Vector3<f32>,
    /// As its first step has found it.
    pub(crate) side: Option<Side>,
    /// For the next step, if that is to strike its owner too.
    pub(crate) owner: Option<Owner>,
}

impl PlayerKinds {
    /// Starts a shot of `weapons[weapon]`.
    pub(crate) fn fire(&mut self, weapons: &[Weapon], weapon: usize, pull: Pull) -> Flight {
        let kind = self.0.entry(weapon).or_insert_with(|| weapons[weapon].kind.clone());
        kind.get_mut().fire(&pull);
        let muzzle = pull.muzzle;
        let kind = kind.clone();
        Flight {
            weapon,
            kind,
            pull,
            muzzle,
            steps_taken: 0,
            struck: 0,
            location: muzzle,
            stride: Vector3::zeros(),
            side: None,
            owner: None,
        }
    }
}

impl Flight {
    /// Whether it moves with its shooter, if it lasts.
    pub(crate) fn is_carried(&self) -> bool {
        self.pull.path().is_none()
    }

    pub(crate) fn carry_to(&mut self, muzzle: Option<Point3<f32>>) {
        if self.is_carried() {
            self.muzzle = muzzle.unwrap_or(self.muzzle);
        }
    }

    pub(crate) fn step(
        &mut self,
        weapon: &Weapon,
        (tick_rate, teammates): (f64, Teammates),
        units: &Units,
        past: &Past,
        surfaces: &dyn Surfaces,
    ) -> Result<Outcome, Refusal> {
        let number = self.steps_taken;
        self.steps_taken += 1;
        let is_last = f64::from(self.steps_taken) >= weapon.profile.lifetime * tick_rate;
        let side = *self.side.get_or_insert(Side::new(past.viewpoint.team, teammates, weapon.damage.heal));
        let mut past = past.clone();
        side.aim(&mut past.viewpoint);
        let strength = weapon.strength(self.pull.held, tick_rate);
        let mut step = Step {
            pull: &self.pull,
            past: &past,
            number,
            seconds: (1.0 / tick_rate) as f32,
            is_last,
            muzzle: self.muzzle,
            strength,
            tick_rate,
            units,
            surfaces,
            profile: &weapon.profile,
            damage: &weapon.damage,
            side,
            owner: self.owner,
            struck: self.struck,
            outcome: Outcome { is_finished: is_last, ..Outcome::default() },
        };
        self.kind.get_mut().step(&mut step)?;
        let mut outcome = step.outcome;
        outcome.spared = side.apply(&mut outcome.strikes, past.shooter(), weapon.damage.heal * strength);
        outcome.strikes.truncate(MAX_STRIKES - self.struck);
        self.struck += outcome.strikes.len();
        self.follow(&outcome);
        Ok(outcome)
    }

    fn follow(&mut self, outcome: &Outcome) {
        if let Some(location) = outcome.rests_at {
            self.stride = if outcome.legs.is_empty() { location - self.location } else { Vector3::zeros() };
            self.location = location;
            return;
        }
        let distance: f32 = outcome.legs.iter().map(|leg| (leg.end() - leg.trace.start()).norm()).sum();
        let heading = outcome.legs.last().and_then(|leg| (leg.end() - leg.trace.start()).try_normalize(0.0));
        self.stride = heading.unwrap_or_default() * distance;
        self.location = outcome.legs.last().map_or(self.location, |leg| leg.end());
    }
}
