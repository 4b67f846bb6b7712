//! Finding what a shot struck, and what that does. Every shot that passes the referee comes through here.

use std::sync::Arc;

use hitreg::nalgebra::Vector3;
use hitreg::referee::{Foul, Shot};
use hitreg::{Level, Refusal, Verdict};

use super::mode::{Combatant, ConfirmedHit};
use super::state::{Match, Shooter};
use crate::protocol::{Damage, PlayerId, ShotId};
use crate::weapons::{Flight, Outcome, Strike};

#[derive(Default)]
pub(crate) struct Judgement {
    pub(super) outcome: Outcome,
    /// For a claim, what became of each bullet.
    pub(super) verdicts: Option<Vec<Verdict>>,
}

/// What the strikes of one judgement did.
#[derive(Default)]
pub(crate) struct Dealt<'a> {
    pub(super) damage: Vec<(&'a Strike, Damage)>,
    /// The direct hits that the cover limit or the game's rules refused.
    pub(super) overruled: Vec<&'a Strike>,
    /// Why nothing counted, or else why a direct hit did not.
    pub(super) refusal: Option<Foul>,
}

impl From<Foul> for Dealt<'_> {
    fn from(reason: Foul) -> Self {
        Self { refusal: Some(reason), ..Self::default() }
    }
}

/// Runs the next step of a shot's kind. A step that `is_late` may not hit anything. Changes nothing in the match.
pub(super) fn step(
    game: &Match,
    shooter: Shooter,
    shot: &Shot,
    flight: &mut Flight,
    is_late: bool,
) -> Result<Judgement, Foul> {
    let past = game.past_of_step(shooter, shot.hit_time, shot.stepped_from)?;
    let outcome = flight.step(&game.rules, &game.stage, &past)?;
    if is_late && (outcome.is_finished || !outcome.strikes.is_empty()) {
        return Err(Refusal::TooOld.into());
    }
    Ok(Judgement { outcome, verdicts: None })
}

/// Confirms the victims that a claim names. Changes nothing in the match.
pub(super) fn confirm(game: &mut Match, shooter: Shooter, shot: &Shot) -> Result<Judgement, Foul> {
    let viewpoint = game.viewpoint(shooter, shot.hit_time);
    let level = if game.rules.checks.walls { Level::from(&game.stage.physics) } else { Level::EMPTY };
    let verdicts = shot.confirm(&mut game.stage.timeline.rewind(viewpoint, level)?)?;

    let weapon = game.rules.weapons.at(shot.weapon);
    let from = shot.last_trace().map_or(shot.muzzle, |step| step.start());
    let hits = verdicts.iter().enumerate().filter_map(|(pellet, verdict)| Some((pellet, verdict.hit()?.clone())));
    let strength = weapon.strength(shot.held, game.rules.tick_seconds());
    let strikes = hits.map(|(pellet, hit)| weapon.strike(pellet, hit, shot.muzzle, from, strength)).collect();
    Ok(Judgement { outcome: Outcome { strikes, is_finished: true, ..Outcome::default() }, verdicts: Some(verdicts) })
}

impl Judgement {
    pub(super) fn is_blocked(&self) -> bool {
        self.verdicts.iter().flatten().any(|verdict| matches!(verdict, Verdict::Blocked(_)))
    }

    /// Applies its damage as far as the cover limit and the game's rules allow, now that the rewind has ended.
    pub(super) fn apply(
        &self,
        game: &mut Match,
        id: PlayerId,
        shooter: Shooter,
        shot: &Shot,
        trade: bool,
    ) -> Dealt<'_> {
        let strikes = &self.outcome.strikes;
        let times_hidden = match self.times_behind_cover(game, shooter, shot) {
            Ok(times) => times,
            Err(refusal) => return Foul::from(refusal).into(),
        };
        let mut damage = Vec::new();
        let mut refused: Vec<(&Strike, Foul)> = Vec::new();
        for (strike, hidden) in strikes.iter().zip(times_hidden) {
            let behind_cover_ms = (hidden * 1000.0).round() as u16;
            if game.rules.cover_limit.is_some_and(|limit| hidden > limit) {
                refused.push((strike, Foul::BehindCover));
            } else if let Some(dealt) = deal(game, id, shot, strike) {
                damage.push((strike, Damage { trade, behind_cover_ms, ..dealt }));
            } else {
                refused.push((strike, Foul::Overruled));
            }
        }
        let reasons = refused.iter().filter(|(strike, _)| damage.is_empty() || !strike.is_splash);
        let refusal = reasons.map(|&(_, reason)| reason).max();
        let overruled = refused.into_iter().map(|(strike, _)| strike).filter(|strike| !strike.is_splash).collect();
        Dealt { damage, overruled, refusal }
    }

    /// For each strike. It is 0 unless something needs it measured.
    fn times_behind_cover(&self, game: &Match, shooter: Shooter, shot: &Shot) -> Result<Vec<f64>, Refusal> {
        if self.outcome.strikes.is_empty() {
            return Ok(Vec::new());
        }
        let past = game.past(shooter, shot.hit_time)?;
        let measures = game.rules.cover_limit.is_some() || game.rules.audit_shots;
        let time = |strike: &Strike| {
            let is_own = strike.hit.victim == shooter.entity;
            if measures && !is_own { past.time_behind_cover(&strike.hit, strike.from) } else { 0.0 }
        };
        Ok(self.outcome.strikes.iter().map(time).collect())
    }
}

/// `None` if the game's rules do not let it count.
fn deal(game: &mut Match, shooter: PlayerId, shot: &Shot, strike: &Strike) -> Option<Damage> {
    let hit = game.stage.bullet_hit(strike.pellet, &strike.hit)?;
    let gone = !strike.hit.is_on_current_life(&game.stage.world) || game.health(hit.victim) == Some(0.0);
    let mut amount = strike.damage;
    if !gone {
        let rules = Arc::clone(&game.rules);
        let combatant =
            |id: PlayerId| Combatant { id, seen: game.properties.seen_in(id, strike.hit.frames), now: game.state(id) };
        let confirmed = ConfirmedHit {
            shooter: combatant(shooter),
            victim: combatant(hit.victim),
            weapon: rules.weapons.at(shot.weapon).name(),
            shot: ShotId(shot.command),
            strike,
        };
        amount = game.ask_mode(|mode, game| mode.on_hit(game, &confirmed)).flatten()?;
        // The rules may have respawned them.
        if strike.hit.is_on_current_life(&game.stage.world) {
            game.hurt(hit.victim, shooter, amount);
            if strike.push != Vector3::zeros() {
                game.push(hit.victim, strike.push);
            }
        }
    }
    let step = shot.last_step.unwrap_or(0) as u16;
    Some(Damage { hit, amount, gone, splash: strike.is_splash, trade: false, behind_cover_ms: 0, step })
}
