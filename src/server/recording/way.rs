//! The steps that a shot has taken, of which one will explain it.

use std::ops::Range;

use hecs::Entity;

use crate::evidence::Mark;
use crate::geometry::Trace;
use crate::past::{Impact, Past};
use crate::record::ShotNotes;
use crate::referee::Shot;
use crate::refusal::Refusal;
use crate::scene::{Scene, Shooter};
use crate::time::{HitTime, ServerTime};
use crate::weapons::{Leg, Outcome};

/// The most legs of one shot. Later ones are not kept.
const MAX_LEGS: usize = 8192;
const MAX_MARKS: usize = 8192;

/// Where one step stands in time.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) shooter: Shooter,
    pub(super) hit_time: HitTime,
    stepped_from: Option<HitTime>,
    last_step: Option<u32>,
    arrived: ServerTime,
}

#[derive(Default)]
pub(super) struct Way {
    legs: Vec<Leg>,
    marks: Vec<Mark>,
    steps: Vec<Taken>,
    /// The step that has come nearest, and its gap, of the first `measured`.
    nearest: Option<(usize, f32)>,
    measured: usize,
    first_hit: Option<usize>,
    first_splash: Option<usize>,
}

struct Taken {
    moment: Moment,
    legs: Range<usize>,
    marks: Range<usize>,
}

impl Moment {
    pub(super) fn new(scene: Scene, shooter: Shooter, hit_time: HitTime, stepped_from: Option<HitTime>) -> Self {
        // It may be looked at in a later tick, which has another present.
        let hit_time = match (hit_time, scene.stage.timeline.now()) {
            (HitTime::Present, Some(present)) => present.into(),
            _ => hit_time,
        };
        Self { shooter, hit_time, stepped_from, last_step: None, arrived: scene.now }
    }

    pub(super) fn of(scene: Scene, shooter: Shooter, shot: &Shot) -> Self {
        Self::new(scene, shooter, shot.hit_time, shot.stepped_from).in_step(shot.last_step)
    }

    pub(super) fn in_step(self, last_step: Option<u32>) -> Self {
        Self { last_step, ..self }
    }

    pub(super) fn past<'a>(&self, scene: Scene<'a>) -> Result<Past<'a>, Refusal> {
        scene.past_of_step(self.shooter, self.hit_time, self.stepped_from)
    }

    pub(super) fn time(&self, scene: Scene) -> Option<ServerTime> {
        match self.hit_time {
            HitTime::View(view) => Some(scene.rulebook.time_of_view(view)),
            HitTime::Time(time) => Some(time),
            _ => None,
        }
    }

    /// Returns the dead whom this step would have met, had they been alive.
    pub(super) fn dead_in_way(&self, scene: Scene, outcome: &Outcome) -> Vec<Entity> {
        let mut dead: Vec<Entity> = scene.stage.dead().filter(|&entity| entity != self.shooter.entity).collect();
        if dead.is_empty() {
            return dead;
        }
        let Ok(past) = self.past(scene) else { return Vec::new() };
        let traces = traces_of(&outcome.legs);
        dead.retain(|&entity| {
            let was_dead = past.sample(entity).is_some_and(|sample| sample.is_dead());
            was_dead && past.gap(&traces, &outcome.marks, Some(entity)) == Some(0.0)
        });
        // The stage has them in no order, and a record must be the same on every run.
        dead.sort();
        dead
    }

    /// Notes `shot` as far as this step.
    pub(super) fn note(&self, scene: Scene, shot: &Shot, notes: &mut ShotNotes) {
        notes.volley(shot.muzzle, &shot.volley, self.last_step);
        notes.hit_time(self.hit_time, self.stepped_from);
        notes.arrived = self.arrived;
        notes.asked_for = self.time(scene);
    }
}

impl Way {
    pub(super) fn add(&mut self, moment: Moment, outcome: &Outcome) {
        let legs = self.legs.len();
        let marks = self.marks.len();
        self.legs.extend(outcome.legs.iter().take(MAX_LEGS - legs).cloned());
        self.marks.extend(outcome.marks.iter().take(MAX_MARKS - marks));
        let step = Some(self.steps.len());
        if outcome.strikes.iter().any(|strike| !strike.is_splash) {
            self.first_hit = self.first_hit.or(step);
        }
        if !outcome.strikes.is_empty() {
            self.first_splash = self.first_splash.or(step);
        }
        self.steps.push(Taken { moment, legs: legs..self.legs.len(), marks: marks..self.marks.len() });
    }

    pub(super) fn latest(&self) -> Option<usize> {
        self.steps.len().checked_sub(1)
    }

    pub(super) fn moment(&self, step: usize) -> Option<Moment> {
        self.steps.get(step).map(|taken| taken.moment)
    }

    /// For when the shot turns out to be meant for someone in particular.
    pub(super) fn forget_gaps(&mut self) {
        self.nearest = None;
        self.measured = 0;
    }

    /// The first step that hits, or else the one that comes nearest to `victim`. Without a victim, a blast that hurts
    /// comes before the step that is nearest to anyone.
    pub(super) fn explaining_step(&mut self, scene: Scene, victim: Option<Entity>) -> Option<usize> {
        let striking = if victim.is_some() { self.first_hit } else { self.first_hit.or(self.first_splash) };
        if striking.is_some() || self.steps.len() == 1 {
            return striking.or(Some(0));
        }
        for step in std::mem::replace(&mut self.measured, self.steps.len())..self.steps.len() {
            if let Some(gap) = self.gap(scene, &self.steps[step], victim)
                && self.nearest.is_none_or(|(_, least)| gap < least)
            {
                self.nearest = Some((step, gap));
            }
        }
        self.nearest.map(|(step, _)| step).or(self.latest())
    }

    fn gap(&self, scene: Scene, taken: &Taken, victim: Option<Entity>) -> Option<f32> {
        let mut marks = self.marks[taken.marks.clone()].to_vec();
        marks.retain(|mark| victim.is_none() || !matches!(mark, Mark::Blast { .. }));
        taken.moment.past(scene).ok()?.gap(&traces_of(&self.legs[taken.legs.clone()]), &marks, victim)
    }

    /// Notes the way up to `step`.
    pub(super) fn note(&self, step: usize, notes: &mut ShotNotes) {
        let legs = &self.steps[step].legs;
        // One that lies still traces nothing, and is where its last leg has left it.
        let first = legs.start.min(legs.end.saturating_sub(1));
        notes.traces(&traces_of(&self.legs[..first]), &traces_of(&self.legs[first..legs.end]));
        self.note_marks(step, notes);
    }

    pub(super) fn note_marks(&self, step: usize, notes: &mut ShotNotes) {
        notes.marks(&self.marks[self.steps[step].marks.clone()]);
    }

    /// What is only drawn, if `step` explains the shot.
    pub(super) fn other_marks(&self, step: usize) -> Vec<Mark> {
        let Taken { legs, marks, .. } = &self.steps[step];
        let onward = self.legs[legs.end..].iter().map(|leg| Mark::Line { from: leg.trace.start(), to: leg.end() });
        // A shot of one step has its impacts among its contacts.
        let legs = if self.steps.len() > 1 { &self.legs[..] } else { &[] };
        let impacts = legs.iter().filter_map(|leg| leg.impact.as_ref());
        let own = self.marks[..marks.start].iter().chain(&self.marks[marks.end..]).copied();
        own.chain(impacts.map(Mark::from)).chain(onward).collect()
    }

    pub(super) fn last_impact(&self) -> Option<&Impact> {
        self.legs.last()?.impact.as_ref()
    }
}

fn traces_of(legs: &[Leg]) -> Vec<Trace> {
    legs.iter().map(|leg| leg.trace).collect()
}
