//! Where and how the others have been shown a player, and whether a shot fits that.

use std::collections::VecDeque;

use hitreg::nalgebra::{Point2, Point3, Vector2};

use super::breach::{Breach, Invariant};
use crate::protocol::{Body, CharacterState};
use crate::rules::Rules;

/// Seconds after a shot within which the others must be sent its place and stance.
pub(super) const SHOWN_WITHIN: f64 = 0.25;
/// Centimetres: the muzzle's tolerance, a step, and the corner that two snapshots may cut.
const SHOWN_NEAR: f32 = 50.0;
/// Seconds for the ticks that a shot and its news wait for, on top of the window.
const TICKS_OF_GRACE: f64 = 3.0;
/// Seconds that are remembered, on top of the window.
const MEMORY: f64 = 1.0;

/// One tick of a player.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) time: f64,
    pub(super) is_sent: bool,
    pub(super) shown: CharacterState,
    pub(super) body: Body,
    /// From the feet that are shown to the eye.
    pub(super) lean: Vector2<f32>,
}

/// Where a trigger was pulled.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) time: f64,
    /// The eye that would have had the muzzle which the shot named, on whatever the player rode.
    pub(super) eye: Point2<f32>,
    pub(super) ride: Option<u8>,
    pub(super) is_standing: bool,
    pub(super) prone: f32,
}

#[derive(Default)]
pub(super) struct Whereabouts {
    /// Oldest first.
    poses: VecDeque<Pose>,
    died_at: Option<f64>,
}

/// The seconds for which anything may be late.
pub(super) fn window(rules: &Rules) -> f64 {
    rules.window_seconds() + TICKS_OF_GRACE * rules.tick_seconds()
}

impl Pose {
    fn eye(&self) -> Point2<f32> {
        self.shown.feet.point().xy() + self.lean
    }
}

impl Whereabouts {
    pub(super) fn add(&mut self, rules: &Rules, pose: Pose) {
        self.died_at = if pose.body.dead { self.died_at.or(Some(pose.time)) } else { None };
        self.poses.push_back(pose);
        let forgotten = self.poses.partition_point(|old| old.time < pose.time - window(rules) - MEMORY);
        self.poses.drain(..forgotten);
    }

    pub(super) fn latest(&self) -> Option<&Pose> {
        self.poses.back()
    }

    pub(super) fn latest_sent(&self) -> Option<&Pose> {
        self.poses.iter().rfind(|pose| pose.is_sent)
    }

    fn since(&self, time: f64) -> impl Iterator<Item = &Pose> + Clone {
        self.poses.iter().filter(move |pose| pose.time >= time)
    }

    pub(super) fn has_ridden_since(&self, time: f64) -> bool {
        self.since(time).any(|pose| pose.shown.ride.is_some())
    }

    /// Checks a shot that is fired `now`.
    pub(super) fn check_life(&self, rules: &Rules, now: f64) -> Result<(), Breach> {
        let dead_for = self.died_at.map_or(0.0, |died_at| now - died_at);
        let allowed = if rules.trades { window(rules) } else { 0.0 };
        Invariant::DeadShooter
            .check(dead_for > allowed, || format!("a player did damage {dead_for:.2} s after their death"))
    }

    /// Checks a shot that was fired [`SHOWN_WITHIN`] ago.
    pub(super) fn check_shown(&self, rules: &Rules, place: Place) -> Result<(), Breach> {
        // A client cannot know at once of a teleport, a push or its death, and a rider's place is on their vehicle.
        let around = self.since(place.time - window(rules));
        let state = |pose: &Pose| (pose.body.jolts, pose.body.dead, pose.shown.ride);
        let Some(first) = around.clone().next() else { return Ok(()) };
        if first.shown.ride != place.ride || around.clone().any(|pose| state(pose) != state(first)) {
            return Ok(());
        }
        let sent = self.since(place.time - SHOWN_WITHIN).filter(|pose| pose.is_sent);
        let distance = distance_to_path(place.eye, sent.clone().map(Pose::eye));
        let carried =
            place.ride.map_or(0.0, |ride| rules.arena.movers()[usize::from(ride)].speed() * rules.tick_seconds());
        Invariant::Muzzle.check(distance > SHOWN_NEAR + carried as f32, || {
            format!("a player did damage from {distance:.0} cm beyond anywhere that the others saw them")
        })?;
        let is_lower = |pose: &Pose| {
            (place.is_standing && pose.shown.crouch() > 0.25) || pose.shown.tilt.prone_share() > place.prone + 0.4
        };
        let stays_low = sent.filter(|pose| pose.time >= place.time).all(is_lower);
        Invariant::Stance
            .check(stays_low, || "a player did damage from a higher stance than any that the others saw".to_owned())
    }

    /// Checks that a player who is hit at `location` has been there since `time`.
    pub(super) fn check_hit(&self, rules: &Rules, location: Point3<f32>, time: f64) -> Result<(), Breach> {
        // Nothing is known of the size of a monster.
        if self.latest().is_some_and(|pose| pose.shown.kind.is_some()) {
            return Ok(());
        }
        let distance = distance_to_path(location.xy(), self.since(time).map(Pose::eye));
        Invariant::ClearLine.check(distance > 1.25 * rules.movement.height, || {
            format!("a hit was {distance:.0} cm from anywhere that its victim had been within the window")
        })
    }
}

/// Returns 0 for an empty path.
fn distance_to_path(point: Point2<f32>, path: impl Iterator<Item = Point2<f32>> + Clone) -> f32 {
    let legs = path.clone().zip(path.clone().take(1).chain(path));
    let distances = legs.map(|(to, from)| {
        let way = to - from;
        let share = (point - from).dot(&way) / way.norm_squared().max(f32::MIN_POSITIVE);
        (from + way * share.clamp(0.0, 1.0) - point).norm()
    });
    distances.reduce(f32::min).unwrap_or(0.0)
}
