//! A trigger pull: its checks, and the shots that the server traces itself.

use std::sync::Arc;

use hitreg::unreal::NetQuantize;
use hitreg::{Hit, HitTime, Impact, Trace};

use super::caller::Caller;
use super::player::{Fired, Flight, OpenShot, Purpose};
use crate::protocol::{ClientStub, Command, Reason, ShotId, Trigger};
use crate::weapons::{Kind, Volley, Weapon};
use crate::world::muzzle_of;

/// Centimetres by which a muzzle may differ from the server's, for machines that round movement differently.
const MUZZLE_TOLERANCE: f32 = 10.0;

impl Caller<'_> {
    pub(super) fn pull_trigger(&mut self, shot: ShotId, trigger: Trigger, command: &Command) {
        let claimable = self.fire(shot, trigger, command).unwrap_or_else(|reason| {
            self.reply(shot, Err(reason));
            None
        });
        let flight_seconds = match self.game.rules.weapons.by_id(trigger.weapon).map(|weapon| weapon.kind) {
            Some(Kind::Projectile { lifetime, .. }) => lifetime,
            _ => 0.0,
        };
        let expires = shot.0.saturating_add(((flight_seconds + 1.0) * f64::from(self.game.rules.tick_rate)) as u32);
        self.player.open_shots.push_back(OpenShot { id: shot, expires, claimable });
    }

    /// Returns the shot if its client is to claim it.
    fn fire(&mut self, shot: ShotId, trigger: Trigger, command: &Command) -> Result<Option<Fired>, Reason> {
        let rules = Arc::clone(&self.game.rules);
        let weapon = rules.weapons.by_id(trigger.weapon).ok_or(Reason::WrongWeapon)?;
        self.player.armoury.check(trigger.weapon, shot.0)?;
        // Spent before the checks that an honest client cannot foresee, so that both ends count alike.
        let shots_before = self.player.armoury.spend(trigger.weapon, weapon, shot.0);
        if self.game.character(self.player.entity).body.dead {
            return Err(Reason::DeadShooter);
        }
        self.check_muzzle(trigger.muzzle)?;

        let volley = Volley::new(weapon, trigger.muzzle, command.facing, self.player.scatter_seed, shots_before);
        let fired = Fired { weapon: trigger.weapon, muzzle: trigger.muzzle };
        if !rules.is_claimed(weapon) {
            self.trace(shot, weapon, &fired, &volley, HitTime::Present, Purpose::Damage)?;
            return Ok(None);
        }
        let hit_time = self.hit_time(command.sight)?;
        if rules.audit_shots {
            // If the time is refused, the claim will be too, and that is the refusal to report.
            self.trace(shot, weapon, &fired, &volley, hit_time, Purpose::Audit).ok();
        }
        Ok(Some(fired))
    }

    fn check_muzzle(&mut self, muzzle: NetQuantize) -> Result<(), Reason> {
        let bodies = self.game.character(self.player.entity).plausible_bodies();
        let near: Vec<_> =
            bodies.map(muzzle_of).filter(|own| (own - muzzle.point()).norm() <= MUZZLE_TOLERANCE).collect();
        let stage = &self.game.stage;
        let walls = stage.timeline.past(self.viewpoint(HitTime::Present).seeing_only(&|_| false), &stage.physics)?;
        let is_clear = |&own: &_| Trace::ray(own, muzzle.point()).is_ok_and(|ray| walls.trace(&ray).is_none());
        match near.iter().any(is_clear) {
            true => Ok(()),
            false if near.is_empty() => Err(Reason::FarMuzzle),
            false => Err(Reason::MuzzleBehindWall),
        }
    }

    fn trace(
        &mut self,
        shot: ShotId,
        weapon: &Weapon,
        fired: &Fired,
        volley: &Volley,
        hit_time: HitTime,
        purpose: Purpose,
    ) -> Result<(), Reason> {
        match volley {
            Volley::Rays(hit_locations) => {
                let past = self.game.stage.timeline.past(self.viewpoint(hit_time), &self.game.stage.physics)?;
                let hits = Volley::trace_rays(&past, fired.muzzle, hit_locations);
                self.conclude(shot, weapon, purpose, &hits);
            }
            Volley::Projectile(velocity) => {
                let path = weapon.path(fired.muzzle, *velocity, self.game.rules.tick_rate)?;
                self.player.flights.push(Flight { shot, weapon: fired.weapon, path, next_step: 0, purpose });
            }
        }
        Ok(())
    }

    /// Flies one step of each of this player's projectiles that has this `purpose`.
    pub(super) fn fly(&mut self, purpose: Purpose, hit_time: HitTime) {
        let (rules, mut flights) = (Arc::clone(&self.game.rules), std::mem::take(&mut self.player.flights));
        flights.retain_mut(|flight| {
            if flight.purpose != purpose {
                return true;
            }
            let stage = &self.game.stage;
            let step = flight.path.step(flight.next_step);
            flight.next_step += 1;
            let past = stage.timeline.past(self.viewpoint(hit_time), &stage.physics);
            let impact = step.zip(past.ok()).and_then(|(step, past)| past.trace(&step));
            if step.is_some() && impact.is_none() {
                return true;
            }
            let hits = Vec::from_iter(impact.and_then(Impact::into_hit).map(|hit| (0, hit)));
            self.conclude(flight.shot, rules.weapons.by_id(flight.weapon).expect("it fired"), purpose, &hits);
            false
        });
        self.player.flights = flights;
    }

    fn conclude(&mut self, shot: ShotId, weapon: &Weapon, purpose: Purpose, hits: &[(usize, Hit)]) {
        match purpose {
            Purpose::Damage => {
                let judgement = self.damage(weapon, hits);
                self.reply(shot, Ok(judgement));
            }
            Purpose::Audit if hits.is_empty() => {}
            Purpose::Audit => {
                let hits = hits.iter().filter_map(|(pellet, hit)| self.game.stage.bullet_hit(*pellet, hit)).collect();
                ClientStub(&mut self.player.connection).shot_audited(shot, hits).ok();
            }
        }
    }
}
