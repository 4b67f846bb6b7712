//! The referee's two ways to take a claim of a hit: after its command, or by itself.

use super::Referee;
use crate::past::Past;
use crate::referee::claim::Claim;
use crate::referee::flights::Pace;
use crate::referee::foul::Foul;
use crate::referee::ledger::{Entry, Picture};
use crate::referee::moments::ago;
use crate::referee::muzzle::MuzzleZone;
use crate::referee::requests;
use crate::referee::rewind_by::Drawn;
use crate::referee::shot::Shot;
use crate::refusal::Refusal;
use crate::time::{HitTime, ServerTime};
use crate::weapons::Draw;

/// How many trigger pulls in a row a server can leave out, and still be told so.
const SKIPS_NOTICED: u64 = 8;

impl Referee {
    /// Checks a claim for the shot of command number `command`, and returns the shot to [confirm](Shot::confirm).
    ///
    /// `drawn` is the frame that the shot was fired at. For a projectile it is the view of the command that flew the
    /// step which hit.
    pub fn handle_claim(
        &mut self,
        now: ServerTime,
        command: u32,
        claim: Claim,
        drawn: impl Into<Drawn>,
    ) -> Result<Shot, Foul> {
        self.check_duties()?;
        let entry = self.ledger.entry_mut(command).ok_or(Foul::UnknownShot)?;
        let is_repeat = std::mem::replace(&mut entry.has_claim, true);
        if is_repeat && self.rulebook.checks.once {
            return Err(Foul::AlreadyClaimed);
        }
        let entry = self.ledger.entry(command).ok_or(Foul::UnknownShot)?;
        if entry.is_untraced && entry.closed == Some(Foul::AlreadyJudged) && !self.is_in_end {
            return Err(Foul::Forgotten("trace"));
        }
        entry.closed.map_or(Ok(()), Err)?;
        let fired = entry.shot.as_ref().ok_or(Foul::AlreadyJudged)?;
        let profile = &self.rulebook.weapon(fired.weapon)?.profile;
        let mut shot = match claim.fit(fired, profile, &self.rulebook) {
            Err(foul @ (Foul::WrongScatter | Foul::WrongVelocity)) if !self.is_in_end => {
                let fits = |draw: Draw| {
                    let later = draw.volley().map(|volley| Shot { volley, ..fired.clone() });
                    later.is_ok_and(|later| claim.fit(&later, profile, &self.rulebook).is_ok())
                };
                let later =
                    |skips: u64| entry.draw.map(|draw| Draw { shots_before: draw.shots_before + skips, ..draw });
                self.duties.has_skipped_trigger |= (1..=SKIPS_NOTICED).filter_map(later).any(fits);
                return Err(if self.duties.has_skipped_trigger { Foul::Forgotten("handle_trigger") } else { foul });
            }
            fitted => fitted?,
        };
        let picture = match shot.last_step {
            Some(step) => self.picture_of_step(entry, command, step)?,
            None => Some(entry.picture),
        };
        let step_before = shot.last_step.and_then(|step| step.checked_sub(1));
        shot.stepped_from = step_before.and_then(|step| self.ledger.picture(command.saturating_add(step))?.moment.ok());
        let drawn = drawn.into();
        shot.hit_time = match picture {
            Some(picture) if picture.drawn == drawn => {
                self.check_age(!self.clock.has_aged(picture.ran_at, now))?;
                picture.moment?
            }
            Some(_) if self.rulebook.checks.view => return Err(Foul::ChangedTime),
            _ => self.moments.choose(drawn, self.circumstances(now), &self.rulebook)?,
        };
        Ok(shot)
    }

    /// Checks a score request on a server that has no stream of commands, and returns the shot to
    /// [confirm](Shot::confirm). `weapon` is the one that the server knows the shooter to hold.
    ///
    /// It checks the age, the muzzle, the kind, the count of pellets and the speed, and ends a ray at its range. It refuses an exact copy,
    /// and more hits than the weapon can fire or carry, give or take one window. It cannot check the view or the scatter, and a
    /// projectile's whole flight meets the world at `hit_time`. Above `max_ping` that time is the present.
    pub fn handle_request<'a>(
        &mut self,
        now: ServerTime,
        weapon: usize,
        claim: Claim,
        hit_time: impl Into<HitTime>,
        muzzles: impl IntoIterator<Item = MuzzleZone>,
        past: impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Result<Shot, Foul> {
        let asked = hit_time.into();
        let checks = self.rulebook.checks;
        self.duties.has_requests = true;
        self.duties.check_mixing()?;
        let numbers = self.rulebook.weapon(weapon)?;
        if !self.armoury.owns(weapon) {
            return Err(Foul::NotOwned);
        }
        let mut volley = claim.volley(&numbers.profile, &self.rulebook)?;
        requests::check_volley(&claim, &volley, numbers, &self.rulebook)?;
        requests::hold_to_range(&mut volley, claim.trace_start, numbers.profile.issue);
        let given = self.circumstances(now);
        let hit_time = match self.pace_of(numbers, given) {
            Pace::Command => asked,
            Pace::Tick(behind) => ago(behind, now, &self.rulebook),
        };
        let past = past(hit_time)?;
        self.check_muzzle(claim.trace_start, muzzles, &past)?;
        if checks.once {
            self.requests.check_once(&claim, asked)?;
        }
        let flight = requests::flight_seconds(&claim, &volley, &past);
        if checks.rate_of_fire {
            let life = past.shooter().and_then(|shooter| past.sample(shooter)).map(|sample| sample.life());
            let latest = self.clock.real(now);
            let earliest = latest - self.rulebook.window_seconds() - flight;
            self.requests.check_rate((weapon, numbers), life, earliest..=latest)?;
        }
        let command = self.requests.count;
        self.requests.count = command.wrapping_add(1);
        let fired_at = ServerTime(now.0 - given.round_trip / 2.0 - flight);
        let mut shot = Shot {
            team: None,
            command,
            weapon,
            muzzle: claim.trace_start,
            volley,
            hit_time,
            last_step: None,
            stepped_from: None,
            fired_at,
            is_trade: false,
            has_pellets: claim.has_pellets(),
            known: Some(fired_at),
            held: 0.0,
            is_claimed: true,
            victims: claim.victims,
            named: claim.named,
            leeway: self.rulebook.leeway,
        };
        shot.check_life(&past, now, &self.rulebook)?;
        Ok(shot)
    }

    /// `None` if there is no such command, and that check is off.
    fn picture_of_step(&self, entry: &Entry, command: u32, step: u32) -> Result<Option<Picture>, Foul> {
        let checks = self.rulebook.checks;
        if step >= entry.steps_flown {
            match entry.flight_ended {
                Some(foul) if checks.flight => return Err(foul),
                None if checks.projectile => return Err(Foul::WrongFlightTime),
                _ => {}
            }
        }
        match self.ledger.picture(command.saturating_add(step)) {
            None if checks.projectile => Err(Foul::WrongFlightTime),
            picture => Ok(picture),
        }
    }
}
