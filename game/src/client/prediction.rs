//! Moving at once, and reconciling with the server later.

use std::collections::VecDeque;

use crate::protocol::{Body, OwnState, Stride};
use crate::world::{Terrain, standing_at};

pub(super) struct Prediction {
    terrain: Terrain,
    /// The server's body after `confirmed_commands`.
    confirmed: Option<Body>,
    confirmed_commands: u32,
    /// Each later command, and the body after it.
    unconfirmed: VecDeque<(Stride, Body)>,
}

impl Prediction {
    pub(super) fn new(terrain: Terrain) -> Self {
        Self { terrain, confirmed: None, confirmed_commands: 0, unconfirmed: VecDeque::new() }
    }

    pub(super) fn body(&self) -> Option<Body> {
        self.unconfirmed.back().map(|&(_, body)| body).or(self.confirmed)
    }

    pub(super) fn step(&mut self, stride: Stride) -> Option<Body> {
        let body = self.terrain.step(&self.body()?, stride);
        self.unconfirmed.push_back((stride, body));
        Some(body)
    }

    /// Takes the server's word, and replays the commands that it has not run yet if that differs from ours.
    pub(super) fn reconcile(&mut self, own: &OwnState) {
        let is_sound = standing_at(own.body.feet).feet == own.body.feet && own.body.rise.abs() < 1e6;
        let newly_run = own.commands_run.checked_sub(self.confirmed_commands).map(|count| count as usize);
        let Some(newly_run) = newly_run.filter(|&count| is_sound && count <= self.unconfirmed.len()) else { return };
        let predicted = self.unconfirmed.drain(..newly_run).next_back().map(|(_, body)| body).or(self.confirmed);
        (self.confirmed, self.confirmed_commands) = (Some(own.body), own.commands_run);
        if predicted != self.confirmed {
            let mut body = own.body;
            for (stride, after) in &mut self.unconfirmed {
                body = self.terrain.step(&body, *stride);
                *after = body;
            }
        }
    }
}
