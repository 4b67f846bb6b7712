//! One shot on its way, and what the other players are told of it.

use nalgebra::Vector3;

use super::context::Context;
use crate::evidence::Mark;
use crate::geometry::{ProjectilePath, Trace};
use crate::past::{Impact, Past};
use crate::protocol::{Launch, Missile, PlayerId, ShotId};
use crate::referee::{Rulebook, Shot};
use crate::scene::Scenery;
use crate::time::HitTime;
use crate::weapons::{Flight, Outcome};

/// Centimetres by which a projectile may leave the path that the other players draw it on, before they get a new one.
/// It may be off by one step more.
const MAX_STRAY: f32 = 15.0;
/// Centimetres a second into or along the ground, below which a projectile is taken to lie or roll.
const LEVEL: f32 = 50.0;
/// Centimetres a second, above which a claimed projectile is drawn as a tracer and not in flight.
const TRACER_SPEED: f32 = 10_000.0;
/// The seconds of a path that are searched for a wall, and of each chord of that search.
const LOOK_AHEAD: f64 = 4.0;
const CHORD: f64 = 1.0 / 16.0;

pub(super) struct LiveShot {
    pub(super) flight: Flight,
    owner: PlayerId,
    /// What the others were last told, with its path and the steps that it had taken then.
    announced: Option<(Launch, ProjectilePath, u32)>,
    /// The character that it is, and the health that it has left, if it can be shot. Snapshots then show it.
    target: Option<(PlayerId, f32)>,
}

impl LiveShot {
    pub(super) fn new(context: &mut Context, owner: PlayerId, flight: Flight) -> Self {
        let health = context.rulebook.weapons[flight.weapon].target.map(|(health, _)| health);
        let target = health.map(|health| (PlayerId::of_projectile(context.count_missile()), health));
        Self { flight, owner, announced: None, target }
    }

    pub(super) fn launch(&self) -> Option<Launch> {
        Some(self.announced?.0)
    }

    pub(super) fn as_missile(&self, shot: ShotId, rulebook: &Rulebook) -> Option<Missile> {
        Some(Missile {
            id: self.target?.0,
            owner: self.owner,
            team: self.flight.side.and_then(|side| side.team),
            weapon: self.flight.weapon as u8,
            is_predicted: !shot.is_reflected(),
            location: rulebook.units().to_wire(self.flight.location.coords),
        })
    }

    /// Takes `damage`, if it is missile `id`.
    pub(super) fn is_destroyed_by(&mut self, id: PlayerId, damage: f32) -> bool {
        let Some((_, health)) = self.target.as_mut().filter(|(own, _)| *own == id) else { return false };
        *health -= damage;
        *health <= 0.0
    }

    /// `stride` is how far it went in the step before.
    pub(super) fn report_step(&self, context: &mut Context, shot: &Shot, outcome: &Outcome, stride: Vector3<f32>) {
        let rulebook = &context.rulebook;
        let least_bounce = rulebook.units().of_centimetres(LEVEL) / rulebook.tick_rate as f32;
        let is_news = |mark: &Mark| match *mark {
            _ if self.flight.is_carried() => true,
            _ if shot.is_claimed => false,
            Mark::Line { .. } => false,
            // One that lies or rolls touches the ground in every step.
            Mark::Impact { normal, .. } => {
                outcome.is_finished || shot.last_step == Some(0) || -stride.dot(&normal) > least_bounce
            }
            _ => true,
        };
        let marks: Vec<Mark> = outcome.all_marks().filter(is_news).collect();
        let muzzle = shot.last_step.is_none().then_some(shot.muzzle);
        context.reports.add(self.owner, shot, muzzle, &marks, rulebook.units());
    }

    /// For a projectile that awaits its claim.
    pub(super) fn report_landing(&self, context: &mut Context, shot: &Shot, impact: &Impact) {
        let marks = [Mark::Line { from: shot.muzzle, to: impact.location() }, impact.into()];
        let marks = if self.announced.is_some() { &marks[1..] } else { &marks };
        context.reports.add(self.owner, shot, None, marks, context.rulebook.units());
    }

    /// Has the other players told of a projectile: as it starts, and whenever it strays.
    pub(super) fn announce(&mut self, context: &mut Context, scenery: &dyn Scenery, shot: &Shot) {
        let (None, Some(issued)) = (self.target, self.flight.pull.path()) else { return };
        let rulebook = &context.rulebook;
        let units = rulebook.units();
        let is_tracer = issued.initial_velocity().norm() > units.of_centimetres(TRACER_SPEED);
        if shot.is_claimed && (is_tracer || self.announced.is_some()) {
            return;
        }
        let Flight { location, stride, steps_taken, .. } = self.flight;
        let (velocity, falls) = match self.announced {
            None if steps_taken == 0 => (issued.initial_velocity(), true),
            None => (stride * rulebook.tick_rate as f32, true),
            Some((launch, path, since)) => {
                let seconds = f64::from(steps_taken - since) * rulebook.tick_seconds();
                let drawn = path.location(seconds.min(launch.stops_after.into()));
                if (drawn - location).norm() <= units.of_centimetres(MAX_STRAY) + stride.norm() {
                    return;
                }
                let velocity = stride * rulebook.tick_rate as f32;
                let is_level = velocity.dot(&units.up()).abs() <= units.of_centimetres(LEVEL);
                (velocity, !is_level || (location - path.location(seconds)).dot(&units.up()) < 0.0)
            }
        };
        let mut launch = Launch {
            owner: self.owner,
            shot: ShotId(shot.command),
            weapon: shot.weapon as u8,
            tick: context.tick,
            start: units.to_wire(location.coords),
            velocity: units.to_wire(velocity),
            falls,
            stops_after: f32::MAX,
        };
        let Some(path) = launch.path(rulebook) else { return };
        let present = context.stage.timeline.past(HitTime::Present, scenery.walls());
        launch.stops_after = present.ok().and_then(|present| seconds_to_wall(&present, &path)).unwrap_or(f32::MAX);
        self.announced = Some((launch, path, steps_taken));
        context.news.launched.push(launch);
    }
}

fn seconds_to_wall(past: &Past, path: &ProjectilePath) -> Option<f32> {
    let chords = (path.ballistics().max_sim_time.min(LOOK_AHEAD) / CHORD).ceil() as u32;
    (0..chords).find_map(|chord| {
        let [from, to] = [chord, chord + 1].map(|chord| path.location(f64::from(chord) * CHORD));
        // A thinner ball, so that one which rolls does not meet its own floor.
        let wall = past.first_wall(&Trace::sphere(from, to, path.ballistics().radius / 2.0).ok()?)?;
        let share = (wall.location() - from).norm() / (to - from).norm().max(f32::MIN_POSITIVE);
        Some((chord as f32 + share) * CHORD as f32)
    })
}
