//! Listening to what becomes of one player's shots, to record each.

use std::collections::BTreeMap;

use hitreg::View;
use hitreg::nalgebra::Vector3;
use hitreg::referee::Shot;

use super::events::ServerEvent;
use super::game::{Game, Shooter};
use super::judge::Judgement;
use super::shot_record::{self, Pull};
use crate::protocol::{Command, Reason, Reply};
use crate::record::ShotRecord;

/// It hears nothing of a shot that was fired while the game kept no records.
#[derive(Default)]
pub(super) struct Recorder {
    /// Of the latest command and the one before, if its client has said.
    view: Option<View>,
    view_before: Option<View>,
    /// By the number of the command that fired.
    open: BTreeMap<u32, OpenRecord>,
}

struct OpenRecord {
    pull: Pull,
    /// The step of a flight that has come nearest to anyone.
    nearest: Option<NearestStep>,
    /// Gathered while its moment was still in the history.
    draft: Option<ShotRecord>,
    is_judged: bool,
}

struct NearestStep {
    shot: Shot,
    pull: Pull,
    gap: f32,
}

impl Recorder {
    /// A claim comes before the next command, so a shot that was only audited is now finished.
    pub(super) fn hear_command(&mut self, game: &mut Game, shooter: Shooter, command: &Command, number: u32) {
        self.open.retain(|_, open| {
            if let Some(draft) = open.draft.take_if(|_| open.is_judged) {
                game.report(ServerEvent::Recorded(Box::new(ShotRecord { counted: false, ..draft })));
            }
            !open.is_judged
        });
        self.view_before = std::mem::replace(&mut self.view, command.picture.view());
        if let Some(trigger) = command.trigger.filter(|_| game.keeps_records) {
            let view = trigger.frame.unwrap_or(command.picture).view();
            let pull = Pull { shooter, weapon: trigger.weapon, aim: command.facing.rotator(), view, view_before: None };
            self.open.insert(number, OpenRecord { pull, nearest: None, draft: None, is_judged: false });
        }
    }

    /// A projectile that hits nobody is explained by the step that comes nearest to anyone.
    pub(super) fn hear_step(&mut self, game: &mut Game, shooter: Shooter, shot: &Shot) {
        let Some(open) = self.open.get_mut(&shot.command) else { return };
        let gap = gap_to_anyone(game, shooter, shot).unwrap_or(f32::INFINITY);
        if open.nearest.as_ref().is_none_or(|nearest| gap < nearest.gap) {
            let pull = Pull { shooter, view: self.view, view_before: self.view_before, ..open.pull };
            open.nearest = Some(NearestStep { shot: shot.clone(), pull, gap });
            open.draft = None;
        } else {
            open.draft_nearest(game);
        }
    }

    pub(super) fn hear_judgement(
        &mut self,
        game: &mut Game,
        shooter: Shooter,
        shot: &Shot,
        judgement: &Result<Judgement, Reason>,
    ) {
        let Some(open) = self.open.get_mut(&shot.command) else { return };
        let found = judgement.as_ref().ok();
        let is_hit = found.is_some_and(|found| found.strikes.iter().any(|strike| !strike.splash));
        if shot.last_step.is_none() {
            open.draft = Some(shot_record::draft(game, open.pull, Some(shot), found));
        } else if is_hit || !shot.victims.is_empty() {
            let pull = Pull { shooter, view: self.view, view_before: self.view_before, ..open.pull };
            open.draft = Some(shot_record::draft(game, pull, Some(shot), found));
        } else {
            open.draft_nearest(game);
        }
        if let (Some(draft), &Err(reason)) = (&mut open.draft, judgement) {
            draft.refuse(reason);
        }
        open.is_judged = true;
    }

    /// Ends a record. `fired` is the shot as the referee knows it. A refusal in a flood has no reply, and no record.
    pub(super) fn hear_reply(&mut self, game: &mut Game, command: u32, fired: Option<&Shot>, reply: Option<&Reply>) {
        let Some((open, reply)) = self.open.remove(&command).zip(reply) else { return };
        let mut record = open.draft.unwrap_or_else(|| shot_record::draft(game, open.pull, fired, None));
        shot_record::add_reply(&mut record, reply);
        game.report(ServerEvent::Recorded(Box::new(record)));
    }
}

impl OpenRecord {
    fn draft_nearest(&mut self, game: &mut Game) {
        if let (None, Some(nearest)) = (&self.draft, &self.nearest) {
            self.draft = Some(shot_record::draft(game, nearest.pull, Some(&nearest.shot), None));
        }
    }
}

/// From the middle of a projectile's last step to the middle of the nearest character, roughly.
fn gap_to_anyone(game: &Game, shooter: Shooter, shot: &Shot) -> Option<f32> {
    let (step, past) = (shot.last_trace()?, game.past(shooter, shot.hit_time).ok()?);
    let feet = step.start().lerp(&step.end(), 0.5) - Vector3::z() * 100.0;
    let characters = past.samples().filter(|sample| game.stage.player(sample.entity()).is_some());
    characters.map(|sample| (sample.root().translation.vector - feet.coords).norm()).reduce(f32::min)
}
