//! Moving at once, and reconciling with the server later.

use std::collections::VecDeque;
use std::sync::Arc;

use hitreg::Tick;
use hitreg::client::Received;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::protocol::{Facing, Ride};

use super::events::ClientEvent;
use crate::protocol::{Body, Move, Movement, Stop};
use crate::rules::Rules;
use crate::world::{Reference, Terrain, standing_at};

/// The share of running speed at which a correction is eased in, so that walking never seems to reverse.
const EASING_SPEED: f32 = 0.5;

pub(crate) struct Prediction {
    rules: Arc<Rules>,
    terrain: Terrain,
    /// The server's body after `confirmed_commands`.
    confirmed: Option<Body>,
    confirmed_commands: u32,
    /// Each later command.
    unconfirmed: VecDeque<Predicted>,
    was_walking: bool,
    last_stop: Option<u32>,
    /// From the predicted feet to where they are drawn.
    uneased: Vector3<f32>,
    frame: Option<Frame>,
}

struct Predicted {
    step: Move,
    acknowledged: Option<Tick>,
    after: Body,
}

/// How far the latest frame is into the next command's step.
#[derive(Clone, Copy)]
struct Frame {
    step: Move,
    from: Body,
    to: Body,
    share: f32,
}

impl Prediction {
    pub(crate) fn new(rules: &Arc<Rules>) -> Self {
        Self {
            rules: Arc::clone(rules),
            terrain: rules.terrain(),
            confirmed: None,
            confirmed_commands: 0,
            unconfirmed: VecDeque::new(),
            was_walking: false,
            last_stop: None,
            uneased: Vector3::zeros(),
            frame: None,
        }
    }

    pub(crate) fn body(&self) -> Option<Body> {
        self.unconfirmed.back().map(|last| last.after).or(self.confirmed)
    }

    pub(super) fn drawn_feet(&self) -> Option<Point3<f32>> {
        let eased = self.easing_step() * self.frame_share();
        Some(self.in_frame(Terrain::feet_of)? + self.uneased - eased)
    }

    pub(super) fn eye(&self, facing: Facing) -> Option<Point3<f32>> {
        self.in_frame(|terrain, body| terrain.eye_of(body, facing))
    }

    /// After the latest command.
    pub(super) fn eye_height(&self, facing: Facing) -> Option<f32> {
        Some(self.terrain.eye_offset(&self.body()?, facing).z)
    }

    pub(super) fn muzzle(&self, facing: Facing) -> Option<Point3<f32>> {
        self.in_frame(|terrain, body| terrain.muzzle_of(body, facing))
    }

    /// What it rides in the latest frame, or else after the latest command.
    pub(super) fn ride(&self) -> Option<Ride> {
        match self.frame {
            Some(frame) => frame.from.ride_at((frame.share * 256.0).round() as u8),
            None => self.body()?.ride_at(0),
        }
    }

    fn in_frame(&self, point_of: impl Fn(&Terrain, &Body) -> Point3<f32>) -> Option<Point3<f32>> {
        let point_of = |body: Body| point_of(&self.terrain, &body);
        match self.frame {
            Some(frame) => Some(point_of(frame.from).lerp(&point_of(frame.to), frame.share)),
            None => self.body().map(point_of),
        }
    }

    /// Draws the body `share` of the way to where `step` will take it in the next command.
    pub(super) fn look_ahead(&mut self, step: Move, share: f32) {
        let Some(from) = self.body() else { return };
        let known = self.frame.filter(|frame| frame.step == step && frame.from == from);
        let to = known.map_or_else(|| self.terrain.step(&from, step), |frame| frame.to);
        // After a tick that sent no command, the body waits where it is drawn.
        self.frame = Some(Frame { step, from, to, share: share.max(self.frame_share()) });
    }

    pub(super) fn frame_step(&self) -> Option<Move> {
        self.frame.map(|frame| frame.step)
    }

    fn frame_share(&self) -> f32 {
        self.frame.map_or(0.0, |frame| frame.share)
    }

    fn easing_step(&self) -> Vector3<f32> {
        self.uneased.cap_magnitude(EASING_SPEED * self.rules.movement.run_speed * self.rules.tick_seconds() as f32)
    }

    /// Commands that the server is not yet known to have run.
    pub(crate) fn unconfirmed(&self) -> usize {
        self.unconfirmed.len()
    }

    /// What command `number` says for `step`: a stop, if the player has just come to rest.
    pub(super) fn movement(&mut self, step: Move, number: u32) -> Option<Movement> {
        let stride = step.movement.stride();
        let was_walking = std::mem::replace(&mut self.was_walking, stride.is_walking());
        let before = self.body()?;
        let rests = was_walking && !stride.is_walking() && !stride.jump && before.grounded && before.ride.is_none();
        if !(rests && self.rules.slack > 0.0 && self.rules.may_stop(self.last_stop, number)) {
            return Some(Movement::Stride(stride));
        }
        self.last_stop = Some(number);
        let Body { feet, jolts, .. } = self.terrain.step(&before, step);
        Some(Movement::Stop(Stop { feet, stride, jolts }))
    }

    /// Does nothing before it has a body.
    pub(crate) fn step(&mut self, step: Move) {
        let Some(before) = self.body() else { return };
        let after = self.terrain.predict(&before, step, self.rules.slack);
        self.unconfirmed.push_back(Predicted { step, acknowledged: None, after });
        self.uneased -= self.easing_step();
        self.frame = None;
    }

    /// Ends the command that was last stepped, with the newest snapshot that it acknowledges.
    pub(super) fn acknowledge(&mut self, snapshot: Option<Tick>) {
        if let Some((last, snapshot)) = self.unconfirmed.back_mut().zip(snapshot) {
            last.acknowledged = Some(snapshot);
            last.after.acknowledge(snapshot);
        }
    }

    /// Takes the server's word, and replays the commands that it has not run yet if that differs from ours.
    pub(crate) fn reconcile(&mut self, newest: &Received<Reference>) -> Option<ClientEvent> {
        let own = &newest.own;
        let speed = own.body.drift.push(own.body.rise).norm();
        let is_sound = standing_at(own.body.feet).feet == own.body.feet && speed < 1e4;
        let newly_run = newest.commands_run.checked_sub(self.confirmed_commands).map(|count| count as usize);
        let newly_run = newly_run.filter(|&count| is_sound && count <= self.unconfirmed.len())?;
        let before = self.body();
        let predicted = self.unconfirmed.drain(..newly_run).next_back().map(|last| last.after).or(self.confirmed);
        (self.confirmed, self.confirmed_commands) = (Some(own.body), newest.commands_run);
        if predicted == self.confirmed {
            return None;
        }
        let mut body = own.body;
        for command in &mut self.unconfirmed {
            body = self.terrain.predict(&body, command.step, self.rules.slack);
            command.acknowledged.into_iter().for_each(|snapshot| body.acknowledge(snapshot));
            command.after = body;
        }
        self.ease(&before?, &body)
    }

    fn ease(&mut self, before: &Body, after: &Body) -> Option<ClientEvent> {
        let error = self.terrain.feet_of(before) - self.terrain.feet_of(after);
        let teleported = before.teleports != after.teleports;
        let is_jolt = (before.jolts, before.dead) != (after.jolts, after.dead);
        let snapped = (self.uneased + error).norm() > self.rules.slack;
        self.uneased = if snapped || teleported { Vector3::zeros() } else { self.uneased + error };
        (!teleported && error != Vector3::zeros()).then(|| ClientEvent::Corrected {
            distance: error.norm(),
            snapped,
            is_jolt,
        })
    }
}
