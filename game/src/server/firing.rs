//! A trigger pull and its checks.

use std::sync::Arc;

use hitreg::unreal::NetQuantize;
use hitreg::{HitTime, Trace};

use super::caller::Caller;
use super::player::{Awaits, Fired, OpenShot, Purpose};
use super::timing::CLAIM_WITHIN;
use crate::protocol::{Command, Reason, ShotId, Trigger};
use crate::weapons::{FireError, Volley, Weapon};
use crate::world::muzzle_of;

/// Centimetres by which a muzzle may differ from the server's, for machines that round movement differently.
const MUZZLE_TOLERANCE: f32 = 10.0;

impl Caller<'_> {
    pub(super) fn pull_trigger(
        &mut self,
        shot: ShotId,
        trigger: Trigger,
        command: &Command,
        hit_time: Result<HitTime, Reason>,
    ) {
        self.open_case(shot, trigger, command.facing, hit_time);
        let awaits = self.fire(shot, trigger, command, hit_time).unwrap_or_else(|reason| {
            self.send_reply(shot, None, Err(reason));
            Awaits::Nothing
        });
        let flight_seconds = self.game.rules.weapons.by_id(trigger.weapon).map_or(0.0, Weapon::flight_seconds);
        let expires =
            shot.0.saturating_add(((flight_seconds + CLAIM_WITHIN) * f64::from(self.game.rules.tick_rate)) as u32);
        self.player.open_shots.push_back(OpenShot { id: shot, expires, awaits });
    }

    fn fire(
        &mut self,
        shot: ShotId,
        trigger: Trigger,
        command: &Command,
        hit_time: Result<HitTime, Reason>,
    ) -> Result<Awaits, Reason> {
        let rules = Arc::clone(&self.game.rules);
        let weapon = rules.weapons.by_id(trigger.weapon).ok_or(Reason::WrongWeapon)?;
        if rules.checks.rate_of_fire {
            self.player.armoury.check(trigger.weapon, shot.0).map_err(FireError::reason)?;
        }
        // Spent before the checks that an honest client cannot foresee, so that both ends count alike.
        let round = self.player.armoury.spend(trigger.weapon, weapon, shot.0);
        let trade = self.check_alive()?;
        let volley = Volley::new(weapon, trigger.muzzle, command.facing, self.player.scatter_seed, round);
        self.note_volley(shot, &volley);
        let hit_time = if weapon.server_side_rewind { hit_time? } else { HitTime::Present };
        // In a long stall the server loses track of where the client believes it is, but the age is the cause.
        self.check_muzzle(trigger.muzzle).map_err(|reason| self.past(hit_time).err().map_or(reason, Reason::from))?;

        let fired = Fired { shot, weapon: trigger.weapon, muzzle: trigger.muzzle, trade };
        if !(rules.is_claimed(weapon, command.reported) && self.is_rewound()) {
            self.trace(&fired, weapon, &volley, hit_time, Purpose::Damage)?;
            return Ok(if weapon.is_claimed() { Awaits::Nothing } else { Awaits::Refusal(Reason::WrongWeapon) });
        }
        if rules.audit_shots || self.game.keeps_records {
            // If the time is refused, the claim will be too, and that is the refusal to report.
            if let Err(reason) = self.trace(&fired, weapon, &volley, hit_time, Purpose::Audit) {
                self.note_audit(shot, Some(reason));
            }
        }
        Ok(Awaits::Claim(fired, volley))
    }

    /// Returns whether the shot is a trade.
    fn check_alive(&mut self) -> Result<bool, Reason> {
        let (fired_at, trades) =
            (self.player.clock.made_at(self.game.now(), self.player.ping()), self.game.rules.trades);
        match self.game.character(self.player.entity).died_at {
            None => Ok(false),
            Some(died_at) if trades && fired_at < died_at => Ok(true),
            Some(_) => Err(Reason::DeadShooter),
        }
    }

    fn check_muzzle(&mut self, muzzle: NetQuantize) -> Result<(), Reason> {
        if !self.game.rules.checks.muzzle {
            return Ok(());
        }
        let bodies = self.game.character(self.player.entity).motion.plausible_bodies();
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
}
