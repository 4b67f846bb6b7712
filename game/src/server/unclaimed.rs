//! The shots that the server traces and flies itself.

use std::sync::Arc;

use hitreg::{HitTime, ServerTime};

use super::caller::Caller;
use super::player::{Fired, Flight, Pace, Purpose};
use crate::protocol::{ClientStub, Launch, Reason};
use crate::weapons::{Flown, Strike, Volley, Weapon};

/// Seconds by which stalls may draw out a flight in its owner's view.
const FLIGHT_GRACE: f64 = 1.0;

impl Caller<'_> {
    pub(super) fn trace(
        &mut self,
        fired: &Fired,
        weapon: &Weapon,
        volley: &Volley,
        hit_time: HitTime,
        purpose: Purpose,
    ) -> Result<(), Reason> {
        let &Volley::Projectile(velocity) = volley else {
            let strikes = weapon.strikes(&self.past(hit_time)?, fired.muzzle, volley);
            self.note_moment(fired.shot, hit_time, 0);
            self.conclude(fired, purpose, Ok((strikes, hit_time)));
            return Ok(());
        };
        let path = weapon.path(fired.muzzle, velocity, self.game.rules.tick_rate)?;
        let expires = ServerTime(self.game.now().0 + weapon.flight_seconds() + FLIGHT_GRACE);
        let pace = self.pace(weapon);
        self.player.flights.push(Flight { fired: *fired, path, next_step: 0, pace, purpose, expires });
        if purpose == Purpose::Damage {
            let (owner, tick, &Fired { shot, weapon, muzzle: start, .. }) = (self.player.id, self.game.tick, fired);
            self.game.launched.push(Launch { owner, shot, weapon, tick, start, velocity });
        }
        Ok(())
    }

    fn pace(&self, weapon: &Weapon) -> Pace {
        match weapon.projectile().map(|projectile| projectile.flown) {
            _ if !(weapon.server_side_rewind && self.is_rewound()) => Pace::Tick(0.0),
            Some(Flown::InPresent) => Pace::Tick(self.game.rules.snapshot_seconds()),
            _ => Pace::Command,
        }
    }

    /// Steps the projectiles that keep pace with this player's commands.
    pub(super) fn fly_in_view(&mut self, hit_time: Result<HitTime, Reason>) {
        self.fly(|_, flight| (flight.pace == Pace::Command).then_some(hit_time));
    }

    /// Steps the projectiles that keep pace with the server, and ends those that are overdue.
    pub(super) fn fly_in_present(&mut self) {
        self.fly(|caller, flight| match flight.pace {
            Pace::Tick(behind) => Some(Ok(caller.game.ago(behind))),
            Pace::Command => (caller.game.now() > flight.expires).then_some(Err(hitreg::Refusal::TooOld.into())),
        });
    }

    fn fly(&mut self, moment_of: impl Fn(&Self, &Flight) -> Option<Result<HitTime, Reason>>) {
        let (rules, mut flights) = (Arc::clone(&self.game.rules), std::mem::take(&mut self.player.flights));
        flights.retain_mut(|flight| {
            let weapon = rules.weapons.by_id(flight.fired.weapon).expect("it fired");
            let Some(hit_time) = moment_of(self, flight) else { return true };
            let Some(end) = hit_time.and_then(|hit_time| self.step(flight, weapon, hit_time)).transpose() else {
                return true;
            };
            if flight.purpose == Purpose::Damage {
                self.game.landed.push((self.player.id, flight.fired.shot));
            }
            self.conclude(&flight.fired, flight.purpose, end);
            false
        });
        self.player.flights = flights;
    }

    /// What the flight struck, if this step ends it.
    fn step(&mut self, flight: &mut Flight, weapon: &Weapon, hit_time: HitTime) -> Result<Option<Struck>, Reason> {
        let Some(step) = flight.path.step(flight.next_step) else { return Ok(Some((Vec::new(), hit_time))) };
        flight.next_step += 1;
        let past = self.past(hit_time)?;
        let strikes = past.trace(&step).map(|impact| weapon.land(&past, flight.fired.muzzle, &step, impact));
        let is_hit = strikes.iter().flatten().any(|strike| !strike.splash);
        self.note_step(flight.fired.shot, flight.next_step - 1, &step, hit_time, is_hit);
        Ok(strikes.map(|strikes| (strikes, hit_time)))
    }

    fn conclude(&mut self, fired: &Fired, purpose: Purpose, end: Result<Struck, Reason>) {
        if purpose == Purpose::Audit {
            self.note_audit(fired.shot, end.as_ref().err().copied());
        }
        match (purpose, end) {
            (Purpose::Damage, Ok((strikes, hit_time))) => {
                let reply = self.damage(fired, &strikes, hit_time);
                self.send_reply(fired.shot, Some(hit_time), reply);
            }
            (Purpose::Damage, Err(reason)) => self.send_reply(fired.shot, None, Err(reason)),
            (Purpose::Audit, Ok((strikes, _))) if self.game.rules.audit_shots && !strikes.is_empty() => {
                let hits = self.game.stage.bullet_hits(&strikes);
                ClientStub(&mut self.player.connection).shot_audited(fired.shot, hits).ok();
            }
            (Purpose::Audit, _) => {}
        }
    }
}

/// What a shot struck, and in which moment.
type Struck = (Vec<Strike>, HitTime);
