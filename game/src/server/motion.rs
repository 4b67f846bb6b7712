//! A character's true movement, and the movement that its owner may still believe in.

use std::collections::VecDeque;

use hitreg::Tick;
use hitreg::nalgebra::{Point3, Vector3};

use crate::protocol::{Body, Movement, Stop, Stride};
use crate::rules::Rules;
use crate::world::{RUN_SPEED, Terrain};

/// Corrections that may await acknowledgement. The oldest is kept, since a stalled client is still there.
const MAX_BELIEFS: usize = 32;
/// The share of the slack that can be saved up by not running. The rest leaves room for what jitter lets a fast
/// clock gain, and is earned only by movement that the server dropped.
const IDLE_SHARE: f32 = 0.75;
/// Ticks of lateness that are forgiven each tick, so that a link which has become slower stops counting as late.
const FORGIVEN: f32 = 0.02;

pub(super) struct Motion {
    pub(super) body: Body,
    pub(super) stride: Stride,
    beliefs: VecDeque<Belief>,
    /// Centimetres that it had the time to run and did not, which pay for stops.
    unspent: f32,
    last_stop: Option<u32>,
    /// How far the last command took it.
    last_step: Vector3<f32>,
    /// Ticks for which no command has come. `None` before the first.
    owed: Option<f32>,
}

/// Where the owner predicts itself to be while it has not heard of a correction.
struct Belief {
    body: Body,
    /// The first snapshot that shows the correction, once it has been sent.
    until: Option<Tick>,
}

impl Motion {
    pub(super) fn new(body: Body) -> Self {
        let (stride, beliefs, last_step) = Default::default();
        Self { body, stride, beliefs, unspent: 0.0, last_stop: None, last_step, owed: None }
    }

    /// Runs the movement of command `number`. One that `is_stale` only counts as time.
    pub(super) fn run(&mut self, rules: &Rules, terrain: &Terrain, number: u32, movement: Movement, is_stale: bool) {
        if is_stale {
            self.believe(self.body);
        }
        let before = self.body.feet;
        if !is_stale {
            self.body = terrain.step(&self.body, movement.stride());
        }
        let believed = self.beliefs.iter().map(|belief| terrain.step(&belief.body, movement.stride()));
        let stopped = if let Movement::Stop(stop) = movement {
            believed.clone().find(|body| body.feet == stop.feet)
        } else {
            None
        };
        for belief in &mut self.beliefs {
            belief.body = terrain.predict(&belief.body, movement, if stopped.is_some() { rules.slack } else { 0.0 });
        }
        (self.stride, self.last_step) = (movement.stride(), self.body.feet - before);
        self.owed = Some((self.owed.unwrap_or(0.0) - 1.0).max(-1.0));

        let earned = RUN_SPEED * rules.tick_seconds() as f32 - self.last_step.xy().norm();
        let most = if is_stale { rules.slack } else { self.unspent.max(rules.slack * IDLE_SHARE) };
        self.unspent = (self.unspent + earned).min(most);
        if let Movement::Stop(stop) = movement
            && !self.accept(rules, terrain, number, &stop)
            && let Some(stopped) = stopped
        {
            // Its owner goes on predicting that the stop was accepted.
            self.believe(stopped);
        }
    }

    fn accept(&mut self, rules: &Rules, terrain: &Terrain, number: u32, stop: &Stop) -> bool {
        let distance = (stop.feet - self.body.feet).norm();
        let is_affordable = rules.may_stop(self.last_stop, number) && distance <= self.unspent.max(0.0);
        let stopped = (is_affordable || !rules.checks.speed).then(|| terrain.stop(&self.body, stop, rules.slack));
        let Some(stopped) = stopped.flatten() else { return false };
        (self.body, self.unspent, self.last_stop) = (stopped, self.unspent - distance, Some(number));
        true
    }

    /// Changes the body in a way that its owner cannot predict.
    pub(super) fn correct(&mut self, body: Body) {
        self.believe(self.body);
        (self.body, self.last_step) = (body, Vector3::zeros());
    }

    fn believe(&mut self, body: Body) {
        // A state that no snapshot has shown is one that the owner cannot believe in.
        if self.beliefs.back().is_none_or(|belief| belief.until.is_some()) {
            if self.beliefs.len() == MAX_BELIEFS {
                self.beliefs.remove(1);
            }
            self.beliefs.push_back(Belief { body, until: None });
        }
    }

    /// Notes that the owner is sent the true body in `snapshot`.
    pub(super) fn tell(&mut self, snapshot: Tick) {
        if let Some(belief) = self.beliefs.back_mut() {
            belief.until.get_or_insert(snapshot);
        }
    }

    pub(super) fn acknowledge(&mut self, snapshot: Tick) {
        self.beliefs.retain(|belief| belief.until.is_none_or(|until| snapshot < until));
    }

    /// The true body, then each that an honest owner may be predicting.
    pub(super) fn plausible_bodies(&self) -> impl Iterator<Item = &Body> {
        std::iter::once(&self.body).chain(self.beliefs.iter().map(|belief| &belief.body))
    }

    /// Ends a tick, and returns where to show the feet: where the commands that are late would have taken them.
    pub(super) fn end_tick(&mut self, rules: &Rules, terrain: &Terrain) -> Point3<f32> {
        let most = (rules.skip_correction / rules.tick_seconds()) as f32;
        self.owed = self.owed.map(|owed| (owed + 1.0 - FORGIVEN).clamp(0.0, 2.0 * most));
        let way = self.last_step * self.owed.unwrap_or(0.0).min(most);
        if way == Vector3::zeros() { self.body.feet } else { terrain.slide(self.body.feet, way).0 }
    }
}
