//! The checks that are left to a server which hears only of hits.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

use nalgebra::Point3;

use super::claim::{Claim, tolerance};
use super::foul::Foul;
use super::rulebook::Rulebook;
use crate::frame::Life;
use crate::past::Past;
use crate::time::HitTime;
use crate::weapons::{Issue, Volley, Weapon};

/// Requests that are remembered, to know a copy of one.
const MAX_REMEMBERED: usize = 256;
/// A larger magazine or burst is not checked for its pause.
const MAX_MAGAZINE: usize = 1024;
const MAX_LIVES: usize = 4;
/// The share of a speed by which a request may be off. Unreal rounds each part of a velocity to 0.01 cm/s.
const SPEED_ROUNDING: f32 = 1e-4;

/// Bounds a client's score requests by when they arrive, since the shots that missed are unknown.
#[derive(Clone, Debug, Default)]
pub(super) struct Requests {
    pub(super) count: u32,
    /// When the weapons would be ready, had every hit been fired as early as it can have been.
    ready_at: Option<f64>,
    /// The latest lives, newest first. A request may still name the moment of an earlier one.
    lives: VecDeque<(Option<Life>, BTreeMap<usize, Spent>)>,
    /// Oldest first.
    remembered: VecDeque<(Claim, HitTime)>,
}

/// What one weapon has hit with in one life.
#[derive(Clone, Debug, Default)]
struct Spent {
    /// Since it was last refilled.
    hits: u32,
    /// The earliest times at which its latest hits can have been fired, oldest first.
    fired_at: VecDeque<f64>,
}

impl Spent {
    /// Among one hit more than `shots`, there is a `pause`. Returns when that lets the next hit have been fired.
    fn after_pause(&self, shots: u32, pause: f64, weapon: &Weapon) -> f64 {
        let first = self.fired_at.len().checked_sub(shots as usize);
        first.map_or(f64::MIN, |first| self.fired_at[first] + f64::from(shots - 1) * weapon.fire_delay + pause)
    }
}

impl Requests {
    pub(super) fn check_once(&mut self, claim: &Claim, hit_time: HitTime) -> Result<(), Foul> {
        let is_copy = |(earlier, time): &(Claim, HitTime)| {
            *time == hit_time && earlier.trace_start == claim.trace_start && earlier.trace == claim.trace
        };
        // A request with no time of its own can honestly be the same as the one before.
        if hit_time != HitTime::Present && self.remembered.iter().any(is_copy) {
            return Err(Foul::AlreadyClaimed);
        }
        if self.remembered.len() == MAX_REMEMBERED {
            self.remembered.pop_front();
        }
        self.remembered.push_back((claim.clone(), hit_time));
        Ok(())
    }

    /// `fired` is when the shot can have been fired, if the weapon was ready.
    pub(super) fn check_rate(
        &mut self,
        (index, weapon): (usize, &Weapon),
        life: Option<Life>,
        fired: RangeInclusive<f64>,
    ) -> Result<(), Foul> {
        let known = self.lives.iter().position(|&(other, _)| other == life);
        if known.is_none() {
            self.lives.truncate(MAX_LIVES - 1);
            self.lives.push_front((life, BTreeMap::new()));
        }
        let spent = self.lives[known.unwrap_or(0)].1.entry(index).or_default();
        let mut fired_at = self.ready_at.unwrap_or(f64::MIN).max(*fired.start());
        if weapon.burst_shots > 1 {
            fired_at = fired_at.max(spent.after_pause(weapon.burst_shots, weapon.burst_pause, weapon));
        }
        if fired_at > *fired.end() {
            return Err(Foul::RateOfFire);
        }
        if let Some(magazine) = weapon.magazine {
            fired_at = fired_at.max(spent.after_pause(magazine, weapon.reload_time, weapon));
            let is_empty = weapon.reserve.is_some_and(|reserve| spent.hits >= magazine.saturating_add(reserve));
            if is_empty || fired_at > *fired.end() {
                return Err(Foul::NoAmmunition);
            }
        }
        if spent.fired_at.len() == MAX_MAGAZINE {
            spent.fired_at.pop_front();
        }
        spent.fired_at.push_back(fired_at);
        spent.hits = spent.hits.saturating_add(1);
        self.ready_at = Some(fired_at + weapon.fire_delay);
        Ok(())
    }

    pub(super) fn resupply(&mut self, rulebook: &Rulebook) {
        for (_, spent) in &mut self.lives {
            spent.retain(|&index, _| rulebook.weapons[index].reserve.is_none());
        }
    }
}

/// Checks a claimed volley against its weapon's numbers. Without the aim, the scatter cannot be repeated.
pub(super) fn check_volley(claim: &Claim, volley: &Volley, weapon: &Weapon, rulebook: &Rulebook) -> Result<(), Foul> {
    let check_rays = |locations: &[Point3<f32>], pellets: u32| {
        if locations.len().max(claim.victims.len()) > pellets as usize { Err(Foul::ExtraPellets) } else { Ok(()) }
    };
    match (volley, weapon.profile.issue) {
        (Volley::Rays(locations), Issue::Ray { .. }) if rulebook.checks.scatter => check_rays(locations, 1),
        (Volley::Rays(locations), Issue::Pellets { count, .. }) if rulebook.checks.scatter => {
            check_rays(locations, count)
        }
        (Volley::Projectile(path), Issue::Projectile { speed, .. }) if rulebook.checks.projectile => {
            let claimed = path.initial_velocity().norm();
            let error = (claimed - claimed.clamp(speed * weapon.uncharged_speed, speed)).abs();
            if error <= tolerance(speed, rulebook) + SPEED_ROUNDING * speed { Ok(()) } else { Err(Foul::WrongVelocity) }
        }
        _ => Ok(()),
    }
}

/// Draws a ray's hit location in until its overshoot ends at the weapon's range. Unreal sends the point that was aimed
/// at, which may be the sky.
pub(super) fn hold_to_range(volley: &mut Volley, muzzle: Point3<f32>, issue: Issue) {
    let (Volley::Rays(locations), Issue::Ray { range } | Issue::Pellets { range, .. }) = (volley, issue) else {
        return;
    };
    let furthest = range / crate::geometry::Trace::OVERSHOOT;
    for location in locations.iter_mut().filter(|location| (**location - muzzle).norm() > furthest) {
        *location = muzzle + (*location - muzzle).cap_magnitude(furthest);
    }
}

/// About how long a projectile has taken to reach its victim. A ray takes no time.
pub(super) fn flight_seconds(claim: &Claim, volley: &Volley, past: &Past) -> f64 {
    let Volley::Projectile(path) = volley else { return 0.0 };
    let Some(victim) = claim.victims.first().and_then(|&victim| past.sample(victim)) else { return 0.0 };
    let distance = (victim.root().translation.vector - claim.trace_start.coords).norm();
    f64::from(distance / path.initial_velocity().norm()).min(path.ballistics().max_sim_time)
}
