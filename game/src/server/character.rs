//! A character's true state, and the states that its owner may still believe in.

use std::collections::VecDeque;

use hitreg::nalgebra::Point3;
use hitreg::{ServerTime, Tick};

use crate::protocol::{Body, CharacterState, Clip, Facing, OwnState, PlayerId, Stride};
use crate::world::{Terrain, standing_at};

const FULL_HEALTH: f32 = 100.0;
/// Strides a second.
const CADENCE: f64 = 1.6;
/// Corrections that may await acknowledgement. The oldest is kept, since a stalled client is still there.
const MAX_BELIEFS: usize = 32;

/// A hecs component, beside the character's `LagCompensation`.
pub(super) struct Character {
    id: PlayerId,
    pub(super) body: Body,
    pub(super) facing: Facing,
    stride: Stride,
    pub(super) health: f32,
    pub(super) died_at: Option<ServerTime>,
    teleports: u8,
    respawns: u8,
    beliefs: VecDeque<Belief>,
}

/// Where the owner predicts itself to be while it has not heard of a correction.
struct Belief {
    body: Body,
    /// The first snapshot that shows the correction, once it has been sent.
    until: Option<Tick>,
}

impl Character {
    pub(super) fn new(id: PlayerId, feet: Point3<f32>) -> Self {
        Self {
            id,
            body: standing_at(feet),
            facing: Facing::default(),
            stride: Stride::default(),
            health: FULL_HEALTH,
            died_at: None,
            teleports: 0,
            respawns: 0,
            beliefs: VecDeque::new(),
        }
    }

    pub(super) fn walk(&mut self, terrain: &Terrain, stride: Stride) {
        self.stride = stride;
        self.body = terrain.step(&self.body, stride);
        for belief in &mut self.beliefs {
            belief.body = terrain.step(&belief.body, stride);
        }
    }

    /// Changes the body in a way that its owner cannot predict.
    fn correct(&mut self, body: Body) {
        // A state that no snapshot has shown is one that the owner cannot believe in.
        if self.beliefs.back().is_none_or(|belief| belief.until.is_some()) {
            if self.beliefs.len() == MAX_BELIEFS {
                self.beliefs.remove(1);
            }
            self.beliefs.push_back(Belief { body: self.body, until: None });
        }
        self.body = body;
    }

    pub(super) fn acknowledge(&mut self, snapshot: Tick) {
        self.beliefs.retain(|belief| belief.until.is_none_or(|until| snapshot < until));
    }

    /// The true body, then each that an honest owner may be predicting.
    pub(super) fn plausible_bodies(&self) -> impl Iterator<Item = &Body> {
        std::iter::once(&self.body).chain(self.beliefs.iter().map(|belief| &belief.body))
    }

    pub(super) fn teleport(&mut self, feet: Point3<f32>) {
        self.teleports = self.teleports.wrapping_add(1);
        self.correct(Body { dead: self.body.dead, ..standing_at(feet) });
    }

    pub(super) fn die(&mut self, now: ServerTime) {
        self.died_at = Some(now);
        self.correct(Body { dead: true, ..self.body });
    }

    pub(super) fn respawn(&mut self, feet: Point3<f32>) {
        self.teleport(feet);
        (self.body.dead, self.died_at) = (false, None);
        self.health = FULL_HEALTH;
        self.respawns = self.respawns.wrapping_add(1);
    }

    /// What others are sent, and what is recorded.
    pub(super) fn state(&self, now: ServerTime) -> CharacterState {
        let clip = match (self.body.grounded, self.body.crouched, self.stride.is_walking()) {
            (_, true, false) => Clip::Crouch,
            (_, true, true) => Clip::CrouchWalk,
            (false, ..) => Clip::Jump,
            (true, _, false) => Clip::Idle,
            (true, _, true) => Clip::Run,
        };
        let strides = now.0 * CADENCE + f64::from(self.id.0) * 0.37;
        CharacterState {
            id: self.id,
            feet: self.body.feet.into(),
            facing: self.facing,
            clip,
            phase: (strides.fract() * 256.0) as u8,
            teleports: self.teleports,
            respawns: self.respawns,
            dead: self.body.dead,
        }
    }

    /// What the owner is sent in snapshot `tick`.
    pub(super) fn tell_owner(&mut self, tick: Tick, commands_run: u32) -> OwnState {
        if let Some(belief) = self.beliefs.back_mut() {
            belief.until.get_or_insert(tick);
        }
        OwnState { commands_run, body: self.body, teleports: self.teleports, health: self.health }
    }
}
