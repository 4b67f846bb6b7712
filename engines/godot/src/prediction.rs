//! Moving a client's own character ahead of the server.

use std::collections::VecDeque;

use godot::prelude::*;
use hitreg::protocol::Modifiers;

use crate::cast::{Entry, Input, Member, Motion};
use crate::convert::in_godot;

/// Metres, or metres a second, within which a prediction was right.
const TOLERANCE: f32 = 1e-3;

/// The steps that the server has yet to run, after the last one that it has.
#[derive(Default)]
pub(crate) struct Prediction(VecDeque<Step>);

struct Step {
    command: u32,
    input: Input,
    aim: Vector3,
    modifiers: Modifiers,
    outcome: Outcome,
}

struct Outcome {
    position: Vector3,
    velocity: Vector3,
    state: Vec<u8>,
}

impl Outcome {
    fn of(member: &Member) -> Self {
        let position = member.figure.body.get_global_position();
        Self { position, velocity: in_godot(member.motion().velocity), state: member.state() }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let gap = self.position.distance_to(other.position).max(self.velocity.distance_to(other.velocity));
        gap <= TOLERANCE && self.state == other.state
    }
}

impl Prediction {
    pub(crate) fn step(&mut self, member: &mut Member, command: u32, input: Input, aim: Vector3, modifiers: Modifiers) {
        member.step(input, aim, &modifiers);
        if member.is_present() {
            self.0.push_back(Step { command, input, aim, modifiers, outcome: Outcome::of(member) });
        }
    }

    /// Starts again from the server's word after `commands_run`, unless that was predicted.
    pub(crate) fn correct(&mut self, member: &mut Member, entry: &Entry, motion: Motion, commands_run: u32) {
        let position = in_godot(entry.stance.root().translation.vector);
        let truth = Outcome { position, velocity: in_godot(motion.velocity), state: entry.state.clone() };
        self.0.retain(|step| step.command.saturating_add(1) >= commands_run);
        if let Some(last_run) = self.0.front_mut().filter(|step| step.command < commands_run) {
            if last_run.outcome.agrees_with(&truth) {
                return;
            }
            last_run.outcome = truth;
        }
        member.reset(position, motion);
        member.set_state(&entry.state);
        member.character.bind_mut().is_replaying = true;
        for step in self.0.iter_mut().filter(|step| step.command >= commands_run) {
            member.step(step.input, step.aim, &step.modifiers);
            if !member.is_present() {
                return;
            }
            step.outcome = Outcome::of(member);
        }
        member.character.bind_mut().is_replaying = false;
    }
}
