//! Who can shoot can be shot: what the others must be shown of a player, whatever that player's commands hide.
//!
//! A burst of commands can step out, fire and step back between two snapshots, and a shot can start where its client
//! predicts itself after dropped commands. So the latest body is not enough.

use hitreg::nalgebra::Point3;
use hitreg::protocol::Facing;

use crate::protocol::Body;
use crate::rules::Rules;
use crate::world::Terrain;

/// Seconds for which the place and the stance of a shot are shown, besides the time to the next snapshot.
const EXPOSED_SECONDS: f64 = 0.1;
/// Centimetres by which the way between two snapshots may miss the place of a shot.
const NEAR: f32 = 20.0;
/// The share of the way to the ground that a player may have gone since a shot, when they are next shown.
const MOST_SUNK: f32 = 0.3;
const MAX_UNSEEN: usize = 64;
/// Centimetres by which a player may get ahead of the speed of the stance that is shown, as in a fade or a burst.
const MAX_LEAD: f32 = 90.0;

/// Where a player is, and how they lean or lie.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) body: Body,
    pub(super) facing: Facing,
    /// As if they did not crouch, which a clip shows.
    eye: Point3<f32>,
}

impl Pose {
    pub(super) fn new(terrain: &Terrain, body: Body, facing: Facing) -> Self {
        Self { body, facing, eye: body.feet + terrain.eye_offset(&Body { crouched: false, ..body }, facing) }
    }

    /// Counts lying down as a miss, which reaches `NEAR` at `MOST_SUNK`, since one burst can fire and lie down.
    fn miss_by_sinking_to(&self, later: &Self) -> f32 {
        (later.body.tilt.prone_share() - self.body.tilt.prone_share()) * NEAR / MOST_SUNK
    }

    fn is_comparable(&self, other: &Self) -> bool {
        let key = |body: &Body| (body.ride, body.teleports, body.dead);
        key(&self.body) == key(&other.body)
    }
}

#[derive(Default)]
pub(super) struct Exposure {
    /// The poses that have fired since the last snapshot, or that it has missed.
    unseen: Vec<Pose>,
    last_sent: Option<Pose>,
    /// A pose that is shown in place of the latest, and until when.
    held: Option<(Pose, f64)>,
    stands_until: f64,
    /// The speed of the stance in the last snapshot.
    pub(super) shown_speed: Option<f32>,
    lead: f32,
}

fn exposed_until(rules: &Rules, now: f64) -> f64 {
    now + EXPOSED_SECONDS + 1.0 / f64::from(rules.snapshot_rate)
}

impl Exposure {
    pub(super) fn note_place_of_shot(&mut self, pose: Pose) {
        if self.unseen.len() < MAX_UNSEEN {
            self.unseen.push(pose);
        }
    }

    pub(super) fn note_upright_shot(&mut self, rules: &Rules, now: f64) {
        self.stands_until = exposed_until(rules, now);
    }

    /// Notes a step in a stance that has `speed`. One that goes nowhere can only make up for others.
    pub(super) fn note_step(&mut self, rules: &Rules, speed: f32, is_walking: bool) {
        let gain = (speed - self.shown_speed.unwrap_or(speed)) * rules.tick_seconds() as f32;
        self.lead = (self.lead + if is_walking { gain } else { gain.min(0.0) }).max(0.0);
    }

    /// Whether they must be shown upright until that has made up for their speed.
    pub(super) fn is_too_fast(&self) -> bool {
        self.lead > MAX_LEAD
    }

    /// Whether a crouch, or a fade from one, would hide an upright shot or run.
    pub(super) fn must_stand(&self, now: f64) -> bool {
        now < self.stands_until || self.is_too_fast()
    }

    /// Returns the pose to show in a tick, which is `latest` unless that would hide a shot.
    pub(super) fn show(&mut self, rules: &Rules, now: f64, is_sent: bool, latest: Pose) -> Pose {
        self.held.take_if(|(pose, until)| *until <= now || !pose.is_comparable(&latest));
        let mut shown = self.held.map_or(latest, |(pose, _)| pose);
        if !is_sent {
            return shown;
        }
        let from = self.last_sent.filter(|pose| pose.is_comparable(&latest)).unwrap_or(shown);
        let miss =
            |pose: &Pose, to: &Pose| distance_to_way(pose.eye, from.eye, to.eye).max(pose.miss_by_sinking_to(to));
        self.unseen.retain(|pose| pose.is_comparable(&latest));
        let furthest = self.unseen.iter().max_by(|one, other| miss(one, &shown).total_cmp(&miss(other, &shown)));
        if let Some(&pose) = furthest.filter(|pose| miss(pose, &shown) > NEAR) {
            self.held = Some((pose, exposed_until(rules, now)));
            shown = pose;
        }
        self.unseen.retain(|pose| miss(pose, &shown) > NEAR);
        self.last_sent = Some(shown);
        shown
    }
}

fn distance_to_way(point: Point3<f32>, from: Point3<f32>, to: Point3<f32>) -> f32 {
    let way = to - from;
    let share = (point - from).dot(&way) / way.norm_squared().max(f32::MIN_POSITIVE);
    (from + way * share.clamp(0.0, 1.0) - point).norm()
}
