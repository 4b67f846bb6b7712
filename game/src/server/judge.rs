//! Finding what a shot struck, and what that does. Every shot that passes the referee comes through here.

use hitreg::referee::Shot;
use hitreg::{Impact, Level, Verdict};

use super::game::{Game, Shooter};
use crate::protocol::{Damage, PlayerId, Reason, Reply};
use crate::weapons::Strike;

/// What a shot is judged on.
pub(super) enum Basis {
    /// The victims that its client named.
    Claim,
    /// Whatever its rays or its swing meet.
    Volley,
    /// What its projectile met in its last step, if anything.
    Landing(Option<Impact>),
}

pub(super) struct Judgement {
    pub(super) strikes: Vec<Strike>,
    /// For a claim, what became of each bullet.
    pub(super) verdicts: Option<Vec<Verdict>>,
}

/// Changes nothing in the match.
pub(super) fn judge(game: &mut Game, shooter: Shooter, shot: &Shot, basis: Basis) -> Result<Judgement, Reason> {
    let weapon = game.rules.weapons.of(shot);
    let strikes = match basis {
        Basis::Claim => return confirm(game, shooter, shot),
        Basis::Volley => weapon.strikes(&game.past(shooter, shot.hit_time)?, shot.muzzle, &shot.volley),
        Basis::Landing(impact) => match impact.zip(shot.last_trace()) {
            Some((impact, step)) => weapon.land(&game.past(shooter, shot.hit_time)?, shot.muzzle, &step, impact),
            None => Vec::new(),
        },
    };
    Ok(Judgement { strikes, verdicts: None })
}

fn confirm(game: &mut Game, shooter: Shooter, shot: &Shot) -> Result<Judgement, Reason> {
    let viewpoint = game.viewpoint(shooter, shot.hit_time);
    let level = if game.rules.checks.walls { Level::from(&game.stage.physics) } else { Level::EMPTY };
    let verdicts = shot.confirm(&mut game.stage.timeline.rewind(viewpoint, level)?)?;

    let weapon = game.rules.weapons.of(shot);
    let from = shot.last_trace().map_or(shot.muzzle, |step| step.start());
    let hits = verdicts.iter().enumerate().filter_map(|(pellet, verdict)| Some((pellet, verdict.hit()?.clone())));
    let strikes = hits.map(|(pellet, hit)| weapon.strike(pellet, hit, shot.muzzle, from)).collect();
    Ok(Judgement { strikes, verdicts: Some(verdicts) })
}

impl Judgement {
    /// Applies its damage as far as the cover limit allows, now that the rewind has ended.
    pub(super) fn apply(
        &self,
        game: &mut Game,
        id: PlayerId,
        shooter: Shooter,
        shot: &Shot,
        trade: bool,
    ) -> Result<Reply, Reason> {
        if self.strikes.is_empty() {
            let is_blocked = self.verdicts.iter().flatten().any(|verdict| matches!(verdict, Verdict::Blocked(_)));
            return Ok(if is_blocked { Reply::Blocked } else { Reply::Miss });
        }
        let past = game.past(shooter, shot.hit_time)?;
        let limit = game.rules.cover_limit;
        let measures = limit.is_some() || game.rules.audit_shots;
        let mut allowed = Vec::new();
        for strike in &self.strikes {
            let hidden = if measures { past.time_behind_cover(&strike.hit, strike.from) } else { 0.0 };
            if limit.is_none_or(|limit| hidden <= limit) {
                allowed.push((strike, (hidden * 1000.0).round() as u16));
            }
        }
        if allowed.is_empty() {
            return Err(Reason::BehindCover);
        }
        let damage = allowed.into_iter().filter_map(|(strike, behind_cover_ms)| {
            Some(Damage { trade, behind_cover_ms, ..game.damage(id, strike)? })
        });
        Ok(Reply::Hit(damage.collect()))
    }
}
