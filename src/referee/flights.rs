//! Following projectiles, one step at a time.

use super::foul::Foul;
use super::moments::ago;
use super::rulebook::Rulebook;
use super::shot::Shot;
use crate::past::{Impact, Past};
use crate::refusal::Refusal;
use crate::time::{HitTime, ServerTime};
use crate::weapons::{Side, Volley, Weapon};

/// Seconds by which stalls may draw out a shot that only its owner's commands can step.
const GRACE: f64 = 1.0;
/// Seconds by which stalls may put off the end of a projectile that the server flies, such as its fuse.
const FUSE_GRACE: f64 = 0.1;
/// Seconds beyond the window by which a burst of commands may take a projectile ahead of the server's clock.
const BURST_GRACE: f64 = 0.2;

/// One step of a projectile's flight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The shot, whose `last_step` and `hit_time` are those of this step.
    pub shot: Shot,
    /// What came of it.
    pub progress: Progress,
    /// Whether its view has left the window, so that its `hit_time` is the oldest that there is. A blade or a beam that
    /// you step yourself may go on through that moment, but is too old to hit anything in it.
    pub is_late: bool,
}

/// What came of one step of a flight. All but the first end it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The projectile met nothing, or you [step it yourself](super::Weapon::own_steps).
    Flying,
    /// The projectile met this. Unless the shot [is claimed](Shot::is_claimed), apply its damage now. A life that has ended since
    /// is given as cover.
    Landed(Impact),
    /// The projectile's life ended in the air.
    Expired,
    /// The projectile cannot be followed any further.
    Refused(Foul),
}

/// When a flight takes a step, and in which moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pace {
    /// With each of its owner's commands, in that command's view.
    Command,
    /// With each tick, this many seconds behind it.
    Tick(f64),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Flights(Vec<Flight>);

#[derive(Clone, Debug)]
struct Flight {
    shot: Shot,
    pace: Pace,
    launched_at: ServerTime,
    lifetime: f64,
    /// Whether the host traces its steps.
    has_own_steps: bool,
    /// The command that last stepped it.
    last_command: Option<u32>,
    /// The tick that last saw it, and how many have.
    last_tick: Option<ServerTime>,
    ticks: u32,
    ahead: u32,
    /// The moment of its last step, which for the present is the time that was the present then.
    traced_at: Option<HitTime>,
    is_late: bool,
    /// Whether a command has passed without its step, so that it is out of step with its owner's screen.
    was_forgotten: bool,
}

impl Flights {
    /// One that keeps pace with the ticks starts `ahead` by so many steps, which meet the past.
    pub(super) fn launch(&mut self, shot: Shot, pace: Pace, weapon: &Weapon, now: ServerTime, ahead: u32) {
        self.0.push(Flight {
            shot,
            pace,
            launched_at: now,
            lifetime: weapon.flight_seconds(),
            has_own_steps: weapon.own_steps.is_some(),
            last_command: None,
            last_tick: None,
            ticks: ahead,
            ahead,
            traced_at: None,
            is_late: false,
            was_forgotten: false,
        });
    }

    pub(super) fn remove(&mut self, command: u32) {
        self.0.retain(|flight| flight.shot.command != command);
    }

    /// Notes that nothing more will be done for `command`.
    pub(super) fn end_command(&mut self, command: u32) {
        for flight in self.0.iter_mut().filter(|flight| flight.pace == Pace::Command) {
            flight.was_forgotten |= flight.last_command != Some(command);
        }
    }

    /// Names a call that a flight has been waiting for, given a time whose tick is well over.
    pub(super) fn forgotten_call(&self, over: ServerTime) -> Option<&'static str> {
        self.0.iter().find_map(|flight| match flight.pace {
            Pace::Command => flight.was_forgotten.then_some("fly_with_command"),
            Pace::Tick(_) => (flight.last_tick.unwrap_or(flight.launched_at) < over).then_some("fly_with_tick"),
        })
    }

    /// Gives the projectiles of an owner who has left to the match, and drops what moved with that owner.
    pub(super) fn orphan(&mut self) {
        self.0.retain(Flight::travels);
        for flight in self.0.iter_mut().filter(|flight| flight.pace == Pace::Command) {
            flight.pace = Pace::Tick(0.0);
            flight.shot.is_claimed = false;
        }
    }

    /// Steps those that keep pace with their owner, whose latest `command` has `moment`.
    ///
    /// If that view has left the window, the step meets the world at the window's edge. So one late command does not
    /// end every flight, and no client can pass a door by being late.
    pub(super) fn step_with_command<'a>(
        &mut self,
        command: u32,
        moment: Result<HitTime, Foul>,
        now: ServerTime,
        rulebook: &Rulebook,
        past: &impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Vec<Step> {
        let edge = ago(rulebook.window_seconds(), now, rulebook);
        self.step_each(|flight| {
            if flight.pace == Pace::Command && flight.is_the_matchs() && flight.is_rushed(now, rulebook) {
                flight.pace = Pace::Tick(0.0);
            }
            if flight.pace != Pace::Command || flight.last_command.replace(command) == Some(command) {
                return None;
            }
            let hit_time = match moment {
                _ if flight.was_forgotten => return Some(Progress::Refused(Foul::Forgotten("fly_with_command"))),
                Ok(hit_time) => hit_time,
                Err(foul) if !flight.is_the_matchs() => return Some(Progress::Refused(foul)),
                Err(Foul::Rewind(Refusal::TooOld)) => edge,
                Err(_) => HitTime::Present,
            };
            flight.advance(hit_time);
            let progress = flight.meet(past(hit_time), now, rulebook);
            if !matches!(progress, Progress::Refused(Foul::Rewind(Refusal::TooOld | Refusal::Future))) {
                return Some(progress);
            }
            flight.shot.hit_time = edge;
            flight.is_late = !flight.is_the_matchs();
            let at_edge = flight.meet_or_present(past, now, rulebook);
            Some(if flight.is_late && at_edge != Progress::Flying {
                Progress::Refused(Refusal::TooOld.into())
            } else {
                at_edge
            })
        })
    }

    /// Counts the tick at `now`, and takes over or ends the flights whose owner has fallen behind. Then it steps each
    /// flight that keeps pace with the server and is owed a step.
    pub(super) fn step_with_tick<'a>(
        &mut self,
        now: ServerTime,
        rulebook: &Rulebook,
        past: &impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Vec<Step> {
        self.step_each(|flight| {
            if flight.last_tick.replace(now) != Some(now) {
                flight.ticks += 1;
            }
            if flight.pace == Pace::Command && flight.is_the_matchs() && flight.is_abandoned(rulebook) {
                flight.pace = Pace::Tick(0.0);
            }
            match flight.pace {
                Pace::Tick(behind) if flight.steps_taken() < flight.ticks => {
                    let catching_up =
                        f64::from(flight.ahead.saturating_sub(flight.steps_taken())) * rulebook.tick_seconds();
                    flight.advance(ago(behind + catching_up, now, rulebook));
                    Some(flight.meet_or_present(past, now, rulebook))
                }
                Pace::Command if now.0 > flight.launched_at.0 + flight.lifetime + GRACE && !flight.is_the_matchs() => {
                    Some(Progress::Refused(Refusal::TooOld.into()))
                }
                _ => None,
            }
        })
    }

    fn step_each(&mut self, mut step: impl FnMut(&mut Flight) -> Option<Progress>) -> Vec<Step> {
        let mut steps = Vec::new();
        self.0.retain_mut(|flight| {
            let Some(progress) = step(flight) else { return true };
            let flies_on = progress == Progress::Flying;
            steps.push(Step { shot: flight.shot.clone(), progress, is_late: std::mem::take(&mut flight.is_late) });
            flies_on
        });
        steps
    }
}

impl Flight {
    /// A beam or a blade does not: it is all there at once, and moves with its owner.
    fn travels(&self) -> bool {
        matches!(self.shot.volley, Volley::Projectile(_))
    }

    /// Whether it flies on whatever its owner's commands say.
    fn is_the_matchs(&self) -> bool {
        self.travels() && !self.shot.is_claimed
    }

    fn steps_taken(&self) -> u32 {
        self.shot.last_step.map_or(0, |step| step + 1)
    }

    /// Whether its owner is a whole window behind, or its end is overdue.
    fn is_abandoned(&self, rulebook: &Rulebook) -> bool {
        let age = f64::from(self.ticks) * rulebook.tick_seconds();
        let flown = f64::from(self.steps_taken()) * rulebook.tick_seconds();
        age - flown > rulebook.window_seconds() || age > self.lifetime + FUSE_GRACE
    }

    /// Whether its owner has spent saved commands on it, so that nobody could dodge it.
    fn is_rushed(&self, now: ServerTime, rulebook: &Rulebook) -> bool {
        let flown = f64::from(self.steps_taken()) * rulebook.tick_seconds();
        flown - (now.0 - self.launched_at.0) > rulebook.window_seconds() + BURST_GRACE
    }

    /// After a pause of the server the history lacks the moment, and a projectile of the match meets the present.
    fn meet_or_present<'a>(
        &mut self,
        past: &impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
        now: ServerTime,
        rulebook: &Rulebook,
    ) -> Progress {
        match past(self.shot.hit_time) {
            Err(Refusal::TooOld | Refusal::Future) if self.is_the_matchs() => {
                self.shot.hit_time = HitTime::Present;
                self.meet(past(HitTime::Present), now, rulebook)
            }
            Err(Refusal::Future) => Progress::Refused(Refusal::TooOld.into()),
            opened => self.meet(opened, now, rulebook),
        }
    }

    fn advance(&mut self, hit_time: HitTime) {
        self.shot.last_step = Some(self.steps_taken());
        self.shot.hit_time = hit_time;
        let before = self.traced_at.replace(hit_time);
        self.shot.stepped_from = if self.travels() { before } else { None };
    }

    fn meet(&mut self, past: Result<Past, Refusal>, now: ServerTime, rulebook: &Rulebook) -> Progress {
        let trace = if self.has_own_steps { None } else { self.shot.last_trace() };
        let own_steps = if self.has_own_steps { (self.lifetime * rulebook.tick_rate).ceil() as u32 } else { 0 };
        if trace.is_none() && self.steps_taken() > own_steps {
            return Progress::Expired;
        }
        let mut past = match past {
            Ok(past) => past,
            Err(refusal) => return Progress::Refused(refusal.into()),
        };
        // A projectile outlives its owner, and a blade does not.
        if !self.travels()
            && let Err(foul) = self.shot.check_life(&past, now, rulebook)
        {
            return Progress::Refused(foul);
        }
        if self.shot.hit_time == HitTime::Present {
            self.traced_at = Some(past.time().into());
        }
        let team = *self.shot.team.get_or_insert(past.viewpoint.team);
        if team.is_some() || past.viewpoint.team.is_some() {
            Side::new(team, rulebook.teammates, rulebook.weapons[self.shot.weapon].damage.heal)
                .aim(&mut past.viewpoint);
        }
        past.step_from(self.shot.stepped_from);
        let impact = trace.and_then(|trace| past.trace(&trace));
        impact.map_or(Progress::Flying, |impact| Progress::Landed(past.spare_the_departed(impact)))
    }
}
