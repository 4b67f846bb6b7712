//! Finding what a shot struck. Every shot that passes the referee comes through here, and opens the past once.

use crate::past::{Exposure, Level, Past};
use crate::referee::{Foul, Rulebook, Shot};
use crate::refusal::Refusal;
use crate::rewind::Verdict;
use crate::scene::{Scene, Scenery, Shooter};
use crate::stage::Stage;
use crate::time::ServerTime;
use crate::weapons::{Flight, Outcome, Side, Strike, Volley};

pub(super) struct Judgement {
    pub(super) outcome: Outcome,
    /// For a claim, what became of each bullet.
    pub(super) verdicts: Vec<Verdict>,
    /// For each strike that may count, what its victim has done since.
    pub(super) exposures: Vec<Exposure>,
    /// The time that it was judged in.
    pub(super) time: ServerTime,
}

/// Confirms the victims that a claim names, through the guard's own method for that kind of claim.
pub(super) fn confirm(
    rulebook: &Rulebook,
    stage: &mut Stage,
    scenery: &dyn Scenery,
    shooter: Shooter,
    shot: &Shot,
) -> Result<Judgement, Foul> {
    let weapon = &rulebook.weapons[shot.weapon];
    let mut viewpoint = Scene { rulebook, stage, scenery, now: shot.fired_at }.viewpoint(shooter, shot.hit_time);
    let side = Side::new(shot.team.unwrap_or(viewpoint.team), rulebook.teammates, weapon.damage.heal);
    side.aim(&mut viewpoint);
    let level = if rulebook.checks.walls { scenery.walls() } else { Level::EMPTY };
    let mut rewind = stage.timeline.rewind(viewpoint, level)?;
    let verdicts = shot.confirm_as_seen(&mut rewind)?;

    let from = shot.last_trace().map_or(shot.muzzle, |step| step.start());
    let strength = weapon.strength(shot.held, rulebook.tick_rate);
    let hits = verdicts.iter().enumerate().filter_map(|(pellet, verdict)| Some((pellet, verdict.hit()?.clone())));
    let mut strikes =
        hits.map(|(pellet, hit)| weapon.damage.strike(pellet, hit, shot.muzzle, from, strength)).collect();
    let spared = side.apply(&mut strikes, Some(shooter.entity), weapon.damage.heal * strength);
    let outcome = Outcome { strikes, spared, is_finished: true, ..Outcome::default() };
    let past = rewind.past();
    Ok(Judgement { exposures: exposures(&outcome, past, shot), outcome, verdicts, time: past.time() })
}

/// Runs the next step of a shot's kind. A step that `is_late` may not hit anything.
pub(super) fn step(
    scene: Scene,
    shooter: Shooter,
    shot: &Shot,
    flight: &mut Flight,
    is_late: bool,
) -> Result<Judgement, Foul> {
    let mut past = scene.past_of_step(shooter, shot.hit_time, shot.stepped_from)?;
    // A claimed projectile is not stepped here until its owner has left.
    flight.steps_taken = shot.last_step.unwrap_or(0);
    if let (None, Some(team)) = (flight.side, shot.team) {
        flight.side = Some(Side::new(team, scene.rulebook.teammates, scene.rulebook.weapons[shot.weapon].damage.heal));
    }
    let outcome = scene.step(flight, &past)?;
    if is_late && (outcome.is_finished || !outcome.strikes.is_empty()) {
        return Err(Refusal::TooOld.into());
    }
    past.step_from(None);
    let exposures = if shot.is_claimed { Vec::new() } else { exposures(&outcome, &past, shot) };
    Ok(Judgement { outcome, verdicts: Vec::new(), exposures, time: past.time() })
}

fn exposures(outcome: &Outcome, past: &Past, shot: &Shot) -> Vec<Exposure> {
    let exposure = |strike: &Strike| {
        if Some(strike.hit.victim) == past.shooter() {
            return Exposure::default();
        }
        // A bolt's last step may begin beyond the cover, so it counts from its muzzle unless it has come around that.
        let came_straight = matches!(shot.volley, Volley::Projectile(_))
            && !strike.is_splash
            && past.is_in_sight(shot.muzzle.coords.cast(), strike.hit.location.coords.cast());
        past.exposure(&strike.hit, if came_straight { shot.muzzle } else { strike.from })
    };
    outcome.strikes.iter().map(exposure).collect()
}
