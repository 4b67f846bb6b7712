//! Score requests: find the shot, check the claim against it, rewind, confirm, then apply damage.

use std::sync::Arc;

use hitreg::hecs::Entity;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg::{HitTime, Level, Refusal, Trace, Verdict};

use super::caller::Caller;
use super::player::{Awaits, Fired};
use crate::checks::Checks;
use crate::protocol::{PlayerId, Reason, Reply, ReportedTime, ShotId};
use crate::request::{Request, RequestKind};
use crate::weapons::{Kind, Volley, Weapon};

/// Centimetres by which a hit location may be off its bullet's line, since it is rounded to whole ones.
const LINE_TOLERANCE: f32 = 2.0;

/// The arguments of any of the three score requests.
pub(super) struct Claim {
    pub(super) victims: Vec<PlayerId>,
    pub(super) trace_start: NetQuantize,
    pub(super) trace: ClaimedTrace,
    pub(super) reported: ReportedTime,
}

pub(super) enum ClaimedTrace {
    Hitscan(NetQuantize),
    Shotgun(Vec<NetQuantize>),
    Projectile { initial_velocity: NetQuantize100, last_step: u32 },
}

impl Claim {
    fn request(&self, weapon: &Weapon, tick_rate: u32) -> Result<Request, Refusal> {
        let kind = match &self.trace {
            ClaimedTrace::Hitscan(location) => RequestKind::Hitscan(location.point()),
            ClaimedTrace::Shotgun(locations) => {
                RequestKind::Shotgun(locations.iter().map(|location| location.point()).collect())
            }
            ClaimedTrace::Projectile { initial_velocity, last_step } => RequestKind::Projectile {
                initial_velocity: initial_velocity.vector(),
                ballistics: weapon.ballistics(tick_rate).ok_or(Refusal::BadTrace)?,
                last_step: Some(*last_step),
            },
        };
        Ok(Request { trace_start: self.trace_start.point(), kind })
    }

    /// Checks it against the shot that was fired, and gives it that shot's own rays, so that no tolerance is a gain.
    fn fit(&mut self, checks: Checks, weapon: &Weapon, fired: &Fired, volley: &Volley) -> Result<(), Reason> {
        if checks.muzzle && self.trace_start != fired.muzzle {
            return Err(Reason::FarMuzzle);
        }
        let (claimed, issued) = match (&mut self.trace, weapon.kind, volley) {
            (ClaimedTrace::Hitscan(claimed), Kind::Hitscan { .. }, Volley::Rays(issued)) => {
                (std::slice::from_mut(claimed), issued)
            }
            (ClaimedTrace::Shotgun(claimed), Kind::Shotgun { .. }, Volley::Rays(issued)) => (&mut claimed[..], issued),
            (ClaimedTrace::Projectile { initial_velocity, .. }, _, Volley::Projectile(issued)) => {
                return if checks.projectile && initial_velocity != issued {
                    Err(Reason::WrongVelocity)
                } else {
                    Ok(())
                };
            }
            _ => return if checks.weapon { Err(Reason::WrongWeapon) } else { Ok(()) },
        };
        if !checks.scatter {
            return Ok(());
        }
        if claimed.len().max(self.victims.len()) > issued.len() {
            return Err(Reason::ExtraPellets);
        }
        for (claimed, issued) in claimed.iter_mut().zip(issued) {
            let (offset, line) = (claimed.point() - fired.muzzle.point(), issued.point() - fired.muzzle.point());
            if offset.norm() > line.norm() * Trace::OVERSHOOT + LINE_TOLERANCE {
                return Err(Reason::OutOfRange);
            }
            if (offset - line * (offset.dot(&line) / line.norm_squared()).max(0.0)).norm() > LINE_TOLERANCE {
                return Err(Reason::WrongScatter);
            }
            *claimed = *issued;
        }
        Ok(())
    }
}

impl Caller<'_> {
    pub(super) fn claim(&mut self, shot: ShotId, mut claim: Claim) {
        let _span = tracing::trace_span!("claims").entered();
        let (rules, open_shots) = (Arc::clone(&self.game.rules), &mut self.player.open_shots);
        // Taking the shot out is what keeps a bullet from doing damage twice.
        let awaits = match open_shots.binary_search_by_key(&shot, |open| open.id) {
            Ok(index) if rules.checks.once => {
                std::mem::replace(&mut open_shots[index].awaits, Awaits::Refusal(Reason::AlreadyClaimed))
            }
            Ok(index) => open_shots[index].awaits.clone(),
            Err(_) => Awaits::Refusal(Reason::UnknownShot),
        };
        let (fired, volley) = match awaits {
            Awaits::Claim(fired, volley) => (fired, volley),
            Awaits::Nothing => return,
            // This says nothing of the shot itself, which may still be in flight, so its record stays open.
            Awaits::Refusal(reason) => return drop(self.tell(shot, None, Err(reason))),
        };
        let weapon = rules.weapons.by_id(fired.weapon).expect("it fired");
        let steps = if let ClaimedTrace::Projectile { last_step, .. } = claim.trace { last_step } else { 0 };
        let hit_time = claim
            .fit(rules.checks, weapon, &fired, &volley)
            .and_then(|()| self.claimed_time(shot.0.saturating_add(steps), claim.reported));
        self.note_claim(shot, &claim.victims, hit_time, steps);
        let reply = hit_time.and_then(|hit_time| self.judge(&fired, weapon, &claim, hit_time));
        self.send_reply(shot, hit_time.ok(), reply);
    }

    fn judge(&mut self, fired: &Fired, weapon: &Weapon, claim: &Claim, hit_time: HitTime) -> Result<Reply, Reason> {
        let (viewpoint, stage, rules) = (self.viewpoint(hit_time), &mut self.game.stage, &self.game.rules);
        let victims: Option<Vec<Entity>> = claim.victims.iter().map(|&victim| stage.entity(victim)).collect();
        let victims = victims.ok_or(Refusal::UnknownCharacter)?;
        let level = if rules.checks.walls { Level::from(&stage.physics) } else { Level::EMPTY };

        let request = claim.request(weapon, rules.tick_rate)?;
        let from = match claim.trace {
            ClaimedTrace::Projectile { initial_velocity, last_step } => {
                let path = weapon.path(claim.trace_start, initial_velocity, rules.tick_rate)?;
                path.step(last_step).ok_or(Reason::WrongFlightTime)?.start()
            }
            _ => request.trace_start,
        };
        let verdicts = request.confirm(&mut stage.timeline.rewind(viewpoint, level)?, &victims)?;
        let strike = |(pellet, verdict): (usize, &Verdict)| {
            Some(weapon.strike(pellet, verdict.hit()?.clone(), fired.muzzle, from))
        };
        let strikes: Vec<_> = verdicts.iter().enumerate().filter_map(strike).collect();
        if strikes.is_empty() && verdicts.iter().any(|verdict| matches!(verdict, Verdict::Blocked(_))) {
            return Ok(Reply::Blocked);
        }
        self.damage(fired, &strikes, hit_time)
    }
}
