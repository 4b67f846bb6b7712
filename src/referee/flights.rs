//! Following projectiles, one step at a time.

use super::foul::Foul;
use super::moments::ago;
use super::rulebook::Rulebook;
use super::shot::Shot;
use super::volley::Volley;
use super::weapon::Weapon;
use crate::past::{Impact, Past};
use crate::refusal::Refusal;
use crate::time::{HitTime, ServerTime};

/// Seconds by which stalls may draw out a flight in its owner's view.
const GRACE: f64 = 1.0;

/// One step of a projectile's flight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Its shot, whose `last_step` and `hit_time` are those of this step.
    pub shot: Shot,
    /// What came of it.
    pub progress: Progress,
    /// Its view has left the window, so its `hit_time` is the oldest that there is. A shot that you step yourself may
    /// fly on through that moment, but is too old to hit anything in it.
    pub is_late: bool,
}

/// What came of one step of a flight. All but the first end it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// It met nothing, or you [step it yourself](super::Weapon::own_steps).
    Flying,
    /// It met this. Unless the shot [is claimed](Shot::is_claimed), apply its damage now.
    Landed(Impact),
    /// Its life ended in the air.
    Expired,
    /// It cannot be followed any further.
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
    /// So that an owner who stops sending commands cannot leave it hanging.
    overdue_at: ServerTime,
    /// The moment of its last step, which for the present is the time that was the present then.
    traced_at: Option<HitTime>,
    /// How many steps it has, if the host traces them.
    own_steps: Option<u32>,
    is_late: bool,
}

impl Flights {
    pub(super) fn launch(&mut self, shot: Shot, pace: Pace, weapon: &Weapon, now: ServerTime, tick_rate: f64) {
        let overdue_at = ServerTime(now.0 + weapon.flight_seconds() + GRACE);
        let own_steps = weapon.own_steps.map(|seconds| (seconds * tick_rate).ceil() as u32);
        self.0.push(Flight { shot, pace, overdue_at, traced_at: None, own_steps, is_late: false });
    }

    pub(super) fn remove(&mut self, command: u32) {
        self.0.retain(|flight| flight.shot.command != command);
    }

    /// Steps those that keep pace with their owner, whose latest command has `moment`.
    ///
    /// If that view has left the window, the step meets the world at `oldest`. So one late command does not end every
    /// flight, and no client can pass a door by being late.
    pub(super) fn step_with_command<'a>(
        &mut self,
        moment: Result<HitTime, Foul>,
        oldest: HitTime,
        past: &impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Vec<Step> {
        self.step_each(|flight| {
            if flight.pace != Pace::Command {
                return None;
            }
            let hit_time = match moment {
                Ok(hit_time) => hit_time,
                Err(foul) => return Some(Progress::Refused(foul)),
            };
            flight.advance(hit_time);
            Some(match flight.meet(past(hit_time)) {
                too_old @ Progress::Refused(Foul::Rewind(Refusal::TooOld)) => match flight.meet(past(oldest)) {
                    Progress::Flying => {
                        flight.shot.hit_time = oldest;
                        flight.is_late = true;
                        Progress::Flying
                    }
                    _ => too_old,
                },
                progress => progress,
            })
        })
    }

    /// Steps those that keep pace with the server, and ends those that are overdue.
    pub(super) fn step_with_tick<'a>(
        &mut self,
        now: ServerTime,
        rulebook: &Rulebook,
        past: &impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Vec<Step> {
        self.step_each(|flight| match flight.pace {
            Pace::Tick(behind) => {
                let hit_time = ago(behind, now, rulebook);
                flight.advance(hit_time);
                Some(flight.meet(past(hit_time)))
            }
            Pace::Command => (now > flight.overdue_at).then_some(Progress::Refused(Refusal::TooOld.into())),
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
    fn advance(&mut self, hit_time: HitTime) {
        self.shot.last_step = Some(self.shot.last_step.map_or(0, |step| step + 1));
        self.shot.hit_time = hit_time;
        // A beam or a blade is all there at once, so it meets its targets where they are drawn.
        let travels = matches!(self.shot.volley, Volley::Projectile(_));
        self.shot.stepped_from = self.traced_at.replace(hit_time).filter(|_| travels);
    }

    fn meet(&mut self, past: Result<Past, Refusal>) -> Progress {
        let trace = self.shot.last_trace().filter(|_| self.own_steps.is_none());
        if trace.is_none() && self.shot.last_step >= self.own_steps {
            return Progress::Expired;
        }
        let mut past = match past {
            Ok(past) => past,
            Err(refusal) => return Progress::Refused(refusal.into()),
        };
        if self.shot.hit_time == HitTime::Present {
            self.traced_at = Some(past.time().into());
        }
        past.step_from(self.shot.stepped_from);
        trace.and_then(|trace| past.trace(&trace)).map_or(Progress::Flying, Progress::Landed)
    }
}
