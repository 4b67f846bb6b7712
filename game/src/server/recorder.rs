//! Listening to what becomes of one player's shots, to record each.

use std::collections::BTreeMap;
use std::ops::Range;

use hitreg::View;
use hitreg::nalgebra::Vector3;
use hitreg::referee::Shot;

use super::events::ServerEvent;
use super::game::{Match, Shooter};
use super::judge::Judgement;
use super::shot_record::{self, Pull, Way};
use crate::protocol::{Command, PlayerId, Reason, Reply, ShotId};
use crate::record::ShotRecord;
use crate::weapons::{Flight, Leg};

/// Of one shot's way. Later ones are not kept.
const MAX_LEGS: usize = 8192;

/// It hears nothing of a shot that was fired while the game kept no records, unless a test watches it.
pub(super) struct Recorder {
    player: PlayerId,
    /// Of the latest command and the one before, if its client has said.
    view: Option<View>,
    view_before: Option<View>,
    /// By the number of the command that fired.
    open: BTreeMap<u32, OpenRecord>,
}

struct OpenRecord {
    pull: Pull,
    /// As it was before its latest step.
    flight: Option<Flight>,
    legs: Vec<Leg>,
    /// The step of a flight that has come nearest to anyone.
    nearest: Option<NearestStep>,
    /// Gathered while its moment was still in the history.
    draft: Option<ShotRecord>,
    has_hit: bool,
    is_judged: bool,
}

struct NearestStep {
    shot: Shot,
    pull: Pull,
    flight: Option<Flight>,
    /// Its own, among the shot's.
    legs: Range<usize>,
    gap: f32,
}

impl Recorder {
    pub(super) fn new(player: PlayerId) -> Self {
        Self { player, view: None, view_before: None, open: BTreeMap::new() }
    }

    /// A claim comes before the next command, so a shot that was only audited is now finished.
    pub(super) fn hear_command(&mut self, game: &mut Match, shooter: Shooter, command: &Command, number: u32) {
        self.open.retain(|&command, open| {
            if let Some(draft) = open.draft.take_if(|_| open.is_judged) {
                publish(game, self.player, command, ShotRecord { counted: false, ..draft });
            }
            !open.is_judged
        });
        self.view_before = std::mem::replace(&mut self.view, command.picture.view());
        let is_wanted = |_: &_| game.keeps_records || game.watched.get(self.player, ShotId(number)).is_some();
        if let Some(trigger) = command.trigger.filter(is_wanted) {
            let view = trigger.frame.unwrap_or(command.picture).view();
            let pull = Pull { shooter, weapon: trigger.weapon, aim: command.facing.rotator(), view, view_before: None };
            self.open.insert(number, OpenRecord::new(pull));
        }
    }

    pub(super) fn is_open(&self, command: u32) -> bool {
        self.open.contains_key(&command)
    }

    /// Keeps a copy of a shot that is about to step, to run on what its client drew.
    pub(super) fn hear_flight(&mut self, command: u32, flight: &Flight) {
        if let Some(open) = self.open.get_mut(&command) {
            open.flight = Some(flight.clone());
        }
    }

    /// A shot that lasts is explained by its first step that hits, or else by the one that comes nearest to anyone.
    pub(super) fn hear_step(&mut self, game: &mut Match, shooter: Shooter, shot: &Shot, judgement: &Judgement) {
        let Some(pull) = self.pull_of(shooter, shot) else { return };
        let Some(open) = self.open.get_mut(&shot.command) else { return };
        let earlier = open.legs.len();
        open.legs.extend(judgement.outcome.legs.iter().take(MAX_LEGS - earlier).cloned());
        if shot.last_step.is_none() || judgement.outcome.strikes.iter().any(|strike| !strike.is_splash) {
            let way = Way { flight: open.flight.as_ref(), legs: &open.legs, earlier };
            let draft = shot_record::draft(game, pull, Some(shot), way, Some(judgement));
            match open.draft.as_mut().filter(|_| open.has_hit) {
                Some(first) => first.add_hits_of(draft),
                None => open.draft = Some(draft),
            }
            open.has_hit = true;
        } else if !open.has_hit {
            let gap = gap_to_anyone(game, shooter, shot, &open.legs[earlier..]).unwrap_or(f32::INFINITY);
            if open.nearest.as_ref().is_none_or(|nearest| gap < nearest.gap) {
                let (flight, legs) = (open.flight.clone(), earlier..open.legs.len());
                open.nearest = Some(NearestStep { shot: shot.clone(), pull, flight, legs, gap });
                open.draft = None;
            } else {
                open.draft_nearest(game);
            }
        }
    }

    /// The server has traced all of a shot. If that awaits a claim, one may still come.
    pub(super) fn hear_end(&mut self, game: &mut Match, shot: &Shot, refusal: Option<Reason>) {
        let Some(open) = self.open.get_mut(&shot.command) else { return };
        open.draft_nearest(game);
        let way = Way::before(open.flight.as_ref());
        let draft = open.draft.get_or_insert_with(|| shot_record::draft(game, open.pull, Some(shot), way, None));
        if let Some(reason) = refusal.filter(|_| !open.has_hit) {
            draft.refuse(reason);
        }
        let last_impact = open.legs.last().and_then(|leg| leg.impact.as_ref()).filter(|_| shot.last_trace().is_some());
        draft.stopped_by = last_impact.and_then(|impact| shot_record::name_of_obstacle(game, impact));
        open.is_judged = true;
    }

    pub(super) fn hear_claim(
        &mut self,
        game: &mut Match,
        shooter: Shooter,
        shot: &Shot,
        judgement: Option<&Judgement>,
    ) {
        if let Some((pull, open)) = self.pull_of(shooter, shot).zip(self.open.get_mut(&shot.command)) {
            let way = Way::before(open.flight.as_ref());
            open.draft = Some(shot_record::draft(game, pull, Some(shot), way, judgement));
        }
    }

    /// For a step of a flight, it has the views of the latest commands.
    fn pull_of(&self, shooter: Shooter, shot: &Shot) -> Option<Pull> {
        let pull = self.open.get(&shot.command)?.pull;
        let stepping = Pull { shooter, view: self.view, view_before: self.view_before, ..pull };
        Some(if shot.last_step.is_some() { stepping } else { pull })
    }

    /// Ends a record. `fired` is the shot as the referee knows it. A refusal in a flood has no reply, and no record.
    pub(super) fn hear_reply(&mut self, game: &mut Match, command: u32, fired: Option<&Shot>, reply: Option<&Reply>) {
        let Some((open, reply)) = self.open.remove(&command).zip(reply) else { return };
        let way = Way::before(open.flight.as_ref());
        let mut record = open.draft.unwrap_or_else(|| shot_record::draft(game, open.pull, fired, way, None));
        shot_record::add_reply(&mut record, reply);
        publish(game, self.player, command, record);
    }
}

impl OpenRecord {
    fn new(pull: Pull) -> Self {
        Self { pull, flight: None, legs: Vec::new(), nearest: None, draft: None, has_hit: false, is_judged: false }
    }

    fn draft_nearest(&mut self, game: &mut Match) {
        if let (None, Some(nearest)) = (&self.draft, &self.nearest) {
            let legs = &self.legs[..nearest.legs.end];
            let way = Way { flight: nearest.flight.as_ref(), legs, earlier: nearest.legs.start };
            self.draft = Some(shot_record::draft(game, nearest.pull, Some(&nearest.shot), way, None));
        }
    }
}

fn publish(game: &mut Match, shooter: PlayerId, command: u32, record: ShotRecord) {
    if let Some(watch) = game.watched.get(shooter, ShotId(command)) {
        watch.record = Some(record.clone());
    }
    if game.keeps_records {
        game.report(ServerEvent::Recorded(Box::new(record)));
    }
}

/// From the middle of a step's last leg to the middle of the nearest character, roughly.
fn gap_to_anyone(game: &Match, shooter: Shooter, shot: &Shot, legs: &[Leg]) -> Option<f32> {
    let (step, past) = (legs.last()?.trace, game.past(shooter, shot.hit_time).ok()?);
    let feet = step.start().lerp(&step.end(), 0.5) - Vector3::z() * 100.0;
    let characters = past.samples().filter(|sample| game.stage.player(sample.entity()).is_some());
    characters.map(|sample| (sample.root().translation.vector - feet.coords).norm()).reduce(f32::min)
}
