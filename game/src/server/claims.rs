//! Score requests: find the shot, rewind, confirm, then apply damage.

use std::sync::Arc;

use hitreg::hecs::Entity;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg::{HitTime, Refusal, Verdict};

use super::caller::Caller;
use super::player::Fired;
use crate::protocol::{Judgement, PlayerId, Reason, ShotId, Sight};
use crate::weapons::Kind;

/// The arguments of any of the three score requests.
pub(super) struct Claim {
    pub(super) victims: Vec<PlayerId>,
    pub(super) trace_start: NetQuantize,
    pub(super) trace: ClaimedTrace,
    pub(super) sight: Sight,
}

pub(super) enum ClaimedTrace {
    Hitscan(NetQuantize),
    Shotgun(Vec<NetQuantize>),
    Projectile { initial_velocity: NetQuantize100, last_step: u32 },
}

impl Caller<'_> {
    pub(super) fn claim(&mut self, shot: ShotId, claim: &Claim) {
        let open_shots = &mut self.player.open_shots;
        // Taking the shot out is what keeps a bullet from doing damage twice.
        let open =
            open_shots.binary_search_by_key(&shot, |open| open.id).ok().and_then(|index| open_shots.remove(index));
        match (open.map(|open| open.claimable), self.hit_time(claim.sight)) {
            (None, _) => self.reply(shot, None, Err(Reason::UnknownShot)),
            (Some(None), _) => {}
            (Some(Some(fired)), hit_time) => {
                let judgement = hit_time.and_then(|hit_time| self.judge(&fired, claim, hit_time));
                self.reply(shot, hit_time.ok(), judgement);
            }
        }
    }

    fn judge(&mut self, fired: &Fired, claim: &Claim, hit_time: HitTime) -> Result<Judgement, Reason> {
        let rules = Arc::clone(&self.game.rules);
        let weapon = rules.weapons.by_id(fired.weapon).expect("it fired");
        if claim.trace_start != fired.muzzle {
            return Err(Reason::FarMuzzle);
        }
        let (viewpoint, stage) = (self.viewpoint(hit_time), &mut self.game.stage);
        let victims: Option<Vec<Entity>> = claim.victims.iter().map(|&victim| stage.entity(victim)).collect();
        let (victims, start) = (victims.ok_or(Refusal::UnknownCharacter)?, claim.trace_start.point());

        let mut from = start;
        let mut rewind = stage.timeline.rewind(viewpoint, &stage.physics)?;
        let verdicts = match (&claim.trace, weapon.kind) {
            (ClaimedTrace::Hitscan(location), Kind::Hitscan { .. }) => {
                vec![rewind.confirm_hit(victims[0], start, location.point())?]
            }
            (ClaimedTrace::Shotgun(locations), Kind::Shotgun { pellets, .. }) if locations.len() <= pellets.into() => {
                let locations: Vec<_> = locations.iter().map(|location| location.point()).collect();
                rewind.confirm_shotgun(&victims, start, &locations)?.pellets
            }
            (&ClaimedTrace::Projectile { initial_velocity, last_step }, Kind::Projectile(_)) => {
                let path = weapon.path(claim.trace_start, initial_velocity, rules.tick_rate)?;
                from = path.step(last_step).map_or(start, |step| step.start());
                vec![rewind.confirm_projectile(victims[0], &path, Some(last_step))?]
            }
            _ => return Err(Reason::WrongWeapon),
        };
        drop(rewind);

        let strikes: Vec<_> = verdicts
            .iter()
            .enumerate()
            .filter_map(|(pellet, verdict)| Some(weapon.strike(pellet, verdict.hit()?.clone(), from)))
            .collect();
        if strikes.is_empty() && verdicts.iter().any(|verdict| matches!(verdict, Verdict::Blocked(_))) {
            return Ok(Judgement::Blocked);
        }
        self.damage(fired, &strikes, hit_time)
    }
}
