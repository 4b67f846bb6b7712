//! One player's shots, from the referee's word to their settlement.

use std::collections::BTreeMap;

use nalgebra::Point3;

use super::context::Context;
use super::judge;
use super::recording::Recorder;
use super::settling::{Close, Seat, Settlement};
use crate::geometry::ProjectilePath;
use crate::protocol::{BulletHit, Launch, PlayerId, ShotId};
use crate::referee::{Foul, Progress, Shot, Step};
use crate::scene::{Scenery, Shooter};
use crate::weapons::Flight;

/// Centimetres by which a projectile may leave the path that the other players draw it on, before they get a new one.
/// It may be off by one step more.
const MAX_STRAY: f32 = 15.0;
/// Centimetres a second up or down, below which one that has failed to fall is taken to lie or roll.
const LEVEL: f32 = 50.0;

pub(super) struct Shots {
    pub(super) seat: Seat,
    owner: PlayerId,
    /// Those that last, by the number of the command that fired.
    live: BTreeMap<u32, LiveShot>,
    pub(super) recorder: Recorder,
    /// What claimed shots would have hit, for an audit.
    pub(super) audited: Vec<(ShotId, Vec<BulletHit>)>,
}

struct LiveShot {
    flight: Flight,
    /// What the others were last told, with its path and the steps that it had taken then.
    announced: Option<(Launch, ProjectilePath, u32)>,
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
        self.live.values().filter_map(|live| Some(live.announced?.0))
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
        let mut live = LiveShot { flight, announced: None };
        if context.rulebook.weapons[shot.weapon].flies() {
            live.announce(context, self.owner, shot);
            self.live.insert(shot.command, live);
        } else if self.needs_tracing(context, shot) {
            self.trace(context, scenery, shooter, shot, live, false);
        }
    }

    /// Takes a step that the referee has given a shot that lasts.
    pub(super) fn follow(&mut self, context: &mut Context, scenery: &dyn Scenery, shooter: Shooter, step: &Step) {
        let shot = &step.shot;
        let Some(live) = self.live.remove(&shot.command) else { return };
        match step.progress {
            Progress::Refused(foul) => self.end(context, shot, &live, Some(foul)),
            Progress::Expired => self.end(context, shot, &live, None),
            _ if self.needs_tracing(context, shot) => self.trace(context, scenery, shooter, shot, live, step.is_late),
            Progress::Flying => _ = self.live.insert(shot.command, live),
            Progress::Landed(_) => {}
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

    /// A shot that awaits its claim is traced without damage, and only for an audit or a record.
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
        let judgement = match judge::step(scene, shooter, shot, &mut live.flight, is_late) {
            Ok(judgement) => judgement,
            Err(foul) => return self.end(context, shot, &live, Some(foul)),
        };
        self.recorder.hear_step(scene, shooter, shot, &judgement);
        let is_finished = judgement.outcome.is_finished;
        let has_strikes = !judgement.outcome.strikes.is_empty();
        if !shot.is_claimed && (is_finished || has_strikes) {
            self.settle(context, shot, judgement);
        } else if has_strikes && context.rulebook.audit_shots {
            self.audited.push((ShotId(shot.command), context.stage.bullet_hits(&judgement.outcome.strikes)));
        }
        if is_finished {
            self.forget(context, shot, &live);
        } else {
            live.announce(context, self.owner, shot);
            self.live.insert(shot.command, live);
        }
    }

    fn settle(&self, context: &mut Context, shot: &Shot, judgement: judge::Judgement) {
        let now = context.now();
        let stepped_at = shot.stepped_at(&context.rulebook);
        let at = if stepped_at < now { stepped_at } else { now };
        context.settlements.push(Settlement::of(self.seat, self.owner, shot, at, judgement));
    }

    /// Ends a shot between two of its steps.
    fn end(&mut self, context: &mut Context, shot: &Shot, live: &LiveShot, refusal: Option<Foul>) {
        self.forget(context, shot, live);
        if !shot.is_claimed {
            self.close(context, shot.command, Close { refusal, ..Close::default() });
        }
    }

    fn close(&self, context: &mut Context, command: u32, close: Close) {
        let settlement = Settlement::closing(self.seat, self.owner, command, context.now(), close);
        context.settlements.push(settlement);
    }

    fn forget(&mut self, context: &mut Context, shot: &Shot, live: &LiveShot) {
        self.recorder.hear_end(context.now(), shot.command);
        if live.announced.is_some() {
            context.news.landed.push((self.owner, ShotId(shot.command)));
        }
    }
}

impl LiveShot {
    /// Has the other players told of a projectile that the server flies: as it starts, and whenever it strays.
    fn announce(&mut self, context: &mut Context, owner: PlayerId, shot: &Shot) {
        let (false, Some(issued)) = (shot.is_claimed, self.flight.pull.path()) else { return };
        let rulebook = &context.rulebook;
        let units = rulebook.units();
        let Flight { location, stride, steps_taken, .. } = self.flight;
        let (velocity, falls) = match self.announced {
            None if steps_taken == 0 => (issued.initial_velocity(), true),
            None => (stride * rulebook.tick_rate as f32, true),
            Some((_, path, since)) => {
                let expected = path.location(f64::from(steps_taken - since) * rulebook.tick_seconds());
                if (expected - location).norm() <= units.of_centimetres(MAX_STRAY) + stride.norm() {
                    return;
                }
                let velocity = stride * rulebook.tick_rate as f32;
                let is_level = velocity.dot(&units.up()).abs() <= units.of_centimetres(LEVEL);
                (velocity, !is_level || (location - expected).dot(&units.up()) < 0.0)
            }
        };
        let launch = Launch {
            owner,
            shot: ShotId(shot.command),
            weapon: shot.weapon as u8,
            tick: context.tick,
            start: units.to_wire(location.coords),
            velocity: units.to_wire(velocity),
            falls,
        };
        let Some(path) = launch.path(rulebook) else { return };
        self.announced = Some((launch, path, steps_taken));
        context.news.launched.push(launch);
    }
}
