//! One player's shots, from the referee's word to their settlement.

use std::collections::BTreeMap;

use nalgebra::Point3;

use super::context::Context;
use super::judge;
use super::live_shot::LiveShot;
use super::recording::Recorder;
use super::settling::{Close, Seat, Settlement};
use crate::past::Exposure;
use crate::protocol::{BulletHit, Launch, Missile, PlayerId, ShotId};
use crate::referee::{Foul, Progress, Rulebook, Shot, Step};
use crate::scene::{Scenery, Shooter};
use crate::weapons::{Flight, Outcome, Strike};

pub(super) struct Shots {
    pub(super) seat: Seat,
    owner: PlayerId,
    /// Those that last, by the number of the command that fired.
    live: BTreeMap<u32, LiveShot>,
    pub(super) recorder: Recorder,
    /// What claimed shots would have hit, for an audit.
    pub(super) audited: Vec<(ShotId, Vec<BulletHit>)>,
}

impl Shots {
    pub(super) fn new(seat: Seat, owner: PlayerId) -> Self {
        Self { seat, owner, live: BTreeMap::new(), recorder: Recorder::new(owner), audited: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    pub(super) fn is_live(&self, command: u32) -> bool {
        self.live.contains_key(&command)
    }

    /// Whether any moves with its owner's muzzle.
    pub(super) fn has_carried(&self) -> bool {
        self.live.values().any(|live| live.flight.is_carried())
    }

    pub(super) fn carry_to(&mut self, muzzle: Option<Point3<f32>>) {
        self.live.values_mut().for_each(|live| live.flight.carry_to(muzzle));
    }

    pub(super) fn drop_carried(&mut self) {
        self.live.retain(|_, live| !live.flight.is_carried());
    }

    /// The projectiles that a newcomer must be told of.
    pub(super) fn launches(&self) -> impl Iterator<Item = Launch> {
        self.live.values().filter_map(|live| live.launch())
    }

    /// Takes a shot that the referee has passed.
    pub(super) fn fire(
        &mut self,
        context: &mut Context,
        scenery: &dyn Scenery,
        shooter: Shooter,
        shot: &Shot,
        flight: Flight,
    ) {
        let mut live = LiveShot::new(context, self.owner, flight);
        if context.rulebook.weapons[shot.weapon].flies() {
            context.reports.add(self.owner, shot, Some(shot.muzzle), &[], context.rulebook.units());
            live.announce(context, scenery, shot);
            self.live.insert(shot.command, live);
        } else {
            self.trace(context, scenery, shooter, shot, live, false);
        }
    }

    /// The command and the weapon of each projectile in flight.
    pub(super) fn projectiles(&self) -> impl Iterator<Item = (u32, usize)> {
        let projectiles = self.live.iter().filter(|(_, live)| !live.flight.is_carried());
        projectiles.map(|(&command, live)| (command, live.flight.weapon))
    }

    pub(super) fn missiles(&self, rulebook: &Rulebook) -> impl Iterator<Item = Missile> {
        self.live.iter().filter_map(|(&command, live)| live.as_missile(ShotId(command), rulebook))
    }

    /// Returns the command of missile `id`, if that is one of these and has no health left.
    pub(super) fn hurt_missile(&mut self, id: PlayerId, damage: f32) -> Option<u32> {
        self.live.iter_mut().find_map(|(&command, live)| live.is_destroyed_by(id, damage).then_some(command))
    }

    pub(super) fn remove(&mut self, context: &mut Context, command: u32) -> Option<Flight> {
        let live = self.live.remove(&command)?;
        self.forget(context, command, &live);
        self.refuse(context, command, Foul::Overruled, false);
        Some(live.flight)
    }

    pub(super) fn settle_own_blast(&self, context: &mut Context, shot: &Shot, strike: Strike) {
        let outcome = Outcome { strikes: vec![strike], ..Outcome::default() };
        let judgement = judge::Judgement {
            outcome,
            verdicts: Vec::new(),
            exposures: vec![Exposure::default()],
            time: context.now(),
        };
        let mut settlement = self.settlement(context, shot, judgement);
        settlement.is_after_reply = !self.is_live(shot.command);
        context.settlements.push(settlement);
    }

    /// Takes a step that the referee has given a shot that lasts.
    pub(super) fn follow(&mut self, context: &mut Context, scenery: &dyn Scenery, shooter: Shooter, step: &Step) {
        let shot = &step.shot;
        let Some(live) = self.live.remove(&shot.command) else { return };
        if let (Progress::Landed(impact), true) = (&step.progress, shot.is_claimed) {
            live.report_landing(context, shot, impact);
        }
        match step.progress {
            Progress::Refused(foul) => self.end(context, shot, &live, Some(foul)),
            Progress::Expired => self.end(context, shot, &live, None),
            _ if self.needs_tracing(context, shot) => self.trace(context, scenery, shooter, shot, live, step.is_late),
            Progress::Flying => _ = self.live.insert(shot.command, live),
            Progress::Landed(_) => self.forget(context, shot.command, &live),
        }
    }

    /// Takes a claim that the referee has passed.
    pub(super) fn confirm(&mut self, context: &mut Context, scenery: &dyn Scenery, shooter: Shooter, shot: &Shot) {
        match judge::confirm(&context.rulebook, &mut context.stage, scenery, shooter, shot) {
            Ok(judgement) => {
                self.recorder.hear_confirmation(context.scene(scenery), shooter, shot, &judgement);
                self.settle(context, shot, judgement);
            }
            Err(foul) => self.refuse(context, shot.command, foul, false),
        }
    }

    /// A refusal that `is_stray` is of a request alone, and leaves its shot as it was.
    pub(super) fn refuse(&self, context: &mut Context, command: u32, foul: Foul, is_stray: bool) {
        self.close(context, command, Close { refusal: Some(foul), is_stray, ..Close::default() });
    }

    /// A projectile that awaits its claim is flown by the referee, and traced here only for an audit or a record.
    fn needs_tracing(&self, context: &Context, shot: &Shot) -> bool {
        !shot.is_claimed || context.rulebook.audit_shots || self.recorder.is_open(shot.command)
    }

    fn trace(
        &mut self,
        context: &mut Context,
        scenery: &dyn Scenery,
        shooter: Shooter,
        shot: &Shot,
        mut live: LiveShot,
        is_late: bool,
    ) {
        let scene = context.scene(scenery);
        let stride = live.flight.stride;
        let judgement = match judge::step(scene, shooter, shot, &mut live.flight, is_late) {
            Ok(judgement) => judgement,
            Err(foul) => return self.end(context, shot, &live, Some(foul)),
        };
        self.recorder.hear_step(scene, shooter, shot, &judgement);
        live.report_step(context, shot, &judgement.outcome, stride);
        let is_finished = judgement.outcome.is_finished;
        let has_strikes = !judgement.outcome.strikes.is_empty();
        if !shot.is_claimed && (is_finished || has_strikes) {
            self.settle(context, shot, judgement);
        } else if has_strikes && context.rulebook.audit_shots {
            self.audited.push((ShotId(shot.command), context.stage.bullet_hits(&judgement.outcome.strikes)));
        }
        if is_finished {
            self.forget(context, shot.command, &live);
        } else {
            live.announce(context, scenery, shot);
            self.live.insert(shot.command, live);
        }
    }

    fn settle(&self, context: &mut Context, shot: &Shot, judgement: judge::Judgement) {
        let settlement = self.settlement(context, shot, judgement);
        context.settlements.push(settlement);
    }

    fn settlement(&self, context: &Context, shot: &Shot, judgement: judge::Judgement) -> Settlement {
        let now = context.now();
        let stepped_at = shot.stepped_at(&context.rulebook);
        let at = if stepped_at < now { stepped_at } else { now };
        Settlement::of(self.seat, self.owner, shot, at, judgement)
    }

    /// Ends a shot between two of its steps.
    fn end(&mut self, context: &mut Context, shot: &Shot, live: &LiveShot, refusal: Option<Foul>) {
        self.forget(context, shot.command, live);
        if !shot.is_claimed {
            self.close(context, shot.command, Close { refusal, ..Close::default() });
        }
    }

    fn close(&self, context: &mut Context, command: u32, close: Close) {
        let settlement = Settlement::closing(self.seat, self.owner, command, context.now(), close);
        context.settlements.push(settlement);
    }

    fn forget(&mut self, context: &mut Context, command: u32, live: &LiveShot) {
        self.recorder.hear_end(context.now(), command);
        if live.launch().is_some() {
            context.news.landed.push((self.owner, ShotId(command)));
        }
    }
}
