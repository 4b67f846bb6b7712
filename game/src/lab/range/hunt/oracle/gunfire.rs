//! How often and how hard one player's weapons do damage.

use std::collections::{BTreeMap, VecDeque};

use hitreg::nalgebra::Vector3;
use hitreg::weapons::{Authority, Strike, Weapon};

use super::breach::{Breach, Invariant};
use super::whereabouts::window;
use crate::rules::Rules;

/// The latest shots that are compared with each new one.
const REMEMBERED: usize = 256;
/// Seconds of commands beyond the window that jitter can add to a burst.
const JITTER: f64 = 0.15;
/// A random direction times a random length falls within this share of the scatter with a chance of
/// `x acos(x) + 1 - sqrt(1 - x^2)`, which is the second number.
const TIGHT: (f32, f32) = (0.2, 0.294);
/// Centimetres within which a hit says nothing of its direction.
const POINT_BLANK: f32 = 50.0;
/// How many more pellets than that may land there.
const MOST_LUCK: f32 = 1.15;

/// A shot that has done damage.
struct Round {
    time: f64,
    weapon: String,
    /// The least seconds from it to any next shot.
    delay: f64,
    refills: u32,
}

#[derive(Default)]
pub(super) struct Gunfire {
    /// Newest first.
    rounds: VecDeque<Round>,
    totals: BTreeMap<String, u32>,
    refills: u32,
    refilled_at: f64,
    /// How many more pellets have landed near the aim than luck allows.
    luck: f32,
}

impl Gunfire {
    pub(super) fn refill(&mut self, now: f64) {
        self.refills += 1;
        self.refilled_at = now;
    }

    /// Counts a shot that was fired at `time`, and has had its first hit.
    pub(super) fn add_round(&mut self, rules: &Rules, weapon: &Weapon, time: f64) -> Result<(), Breach> {
        let delay = if weapon.burst_shots > 1 { weapon.fire_delay.min(weapon.burst_pause) } else { weapon.fire_delay };
        self.rounds.truncate(REMEMBERED);
        let place = self.rounds.partition_point(|other| other.time > time);
        self.rounds.insert(place, Round { time, weapon: weapon.name.clone(), delay, refills: self.refills });
        let total = self.totals.entry(weapon.name.clone()).or_default();
        *total += 1;
        let carried =
            weapon.magazine.zip(weapon.reserve).map(|(magazine, reserve)| u64::from(magazine) + u64::from(reserve));
        let is_overdrawn = carried.is_some_and(|carried| u64::from(*total) > carried * u64::from(self.refills + 1));
        Invariant::Ammunition
            .check(is_overdrawn, || format!("the {} did damage with more shots than it carries", weapon.name))?;
        self.check_pace(rules, weapon, place).inspect_err(|_| self.rounds.clear())
    }

    /// Compares the round at `place` with each earlier one.
    fn check_pace(&self, rules: &Rules, weapon: &Weapon, place: usize) -> Result<(), Breach> {
        let time = self.rounds[place].time;
        let burst = window(rules) + JITTER;
        // A new life owes no wait, and its news may come late.
        let is_of_this_life = |round: &&Round| round.refills == self.refills && round.time > self.refilled_at + burst;
        let mut waits = 0.0;
        let mut own_rounds = 0;
        for earlier in self.rounds.iter().skip(place + 1).filter(is_of_this_life) {
            let seconds = time - earlier.time;
            waits += earlier.delay;
            own_rounds += u32::from(earlier.weapon == weapon.name);
            let pauses = f64::from(own_rounds / weapon.burst_shots)
                * if weapon.burst_shots > 1 { weapon.burst_pause } else { 0.0 };
            let needed = f64::max(waits, pauses);
            Invariant::RateOfFire.check(needed > seconds + burst, || {
                format!("shots that need {needed:.2} s did damage within {seconds:.2} s")
            })?;
            let reloads = match weapon.magazine {
                Some(magazine) if weapon.reloads_by_round => (own_rounds + 1).saturating_sub(magazine),
                Some(magazine) => own_rounds / magazine,
                None => 0,
            };
            Invariant::Ammunition.check(f64::from(reloads) * weapon.reload_time > seconds + burst, || {
                format!("the {} did damage with {} shots in {seconds:.2} s", weapon.name, own_rounds + 1)
            })?;
        }
        Ok(())
    }

    /// Checks strike number `count` of a shot that was aimed along `aim`. What a weapon does that has no claims is for
    /// its own kind to say.
    pub(super) fn add_strike(
        &mut self,
        rules: &Rules,
        weapon: &Weapon,
        (strike, count): (&Strike, u32),
        aim: Vector3<f32>,
    ) -> Result<(), Breach> {
        if weapon.authority != Authority::Claim {
            return Ok(());
        }
        let pellets = weapon.profile().pellet_count().unwrap_or(1);
        let most = weapon.damage_to(strike.hit.hitbox(), 0.0, rules.tick_rate.into());
        Invariant::Damage
            .check(count > pellets, || format!("one shot of the {} did damage {count} times", weapon.name))?;
        Invariant::Damage
            .check(strike.damage > most * 1.001, || format!("the {} did {} damage", weapon.name, strike.damage))?;
        if pellets == 1 || weapon.scatter == 0.0 {
            return Ok(());
        }
        if count == 1 {
            self.luck = (self.luck - MOST_LUCK * (pellets as f32 * TIGHT.1).ceil()).max(-(pellets as f32) / 2.0);
        }
        let way = strike.hit.location - strike.from;
        let is_tight = way.norm() > POINT_BLANK
            && way.angle(&aim) <= TIGHT.0 * weapon.scatter * weapon.sights.map_or(1.0, |sights| sights.scatter);
        self.luck += f32::from(is_tight);
        let checked = Invariant::Scatter.check(self.luck > pellets as f32 / 2.0, || {
            format!("the pellets of the {} landed closer to the aim than its scatter allows", weapon.name)
        });
        checked.inspect_err(|_| self.luck = 0.0)
    }
}
