//! What a player drew themselves riding in their latest commands, for claims that come later.

use std::collections::VecDeque;

use crate::protocol::Ride;
use crate::referee::Shot;

/// More than a claim can be behind its command.
const MAX_COMMANDS: usize = 2048;

/// Oldest first. A command with no ride is left out.
#[derive(Default)]
pub(super) struct Rides(VecDeque<Rode>);

struct Rode {
    command: u32,
    in_command: Option<Ride>,
    at_trigger: Option<Ride>,
}

impl Rides {
    pub(super) fn note(&mut self, command: u32, in_command: Option<Ride>, at_trigger: Option<Ride>) {
        if in_command.or(at_trigger).is_some() {
            if self.0.len() == MAX_COMMANDS {
                self.0.pop_front();
            }
            self.0.push_back(Rode { command, in_command, at_trigger });
        }
    }

    /// In the frame that it was fired at, or in the command that flew its last step.
    pub(super) fn of(&self, shot: &Shot) -> Option<Ride> {
        let command = shot.command.saturating_add(shot.last_step.unwrap_or(0));
        let drawn = &self.0[self.0.binary_search_by_key(&command, |drawn| drawn.command).ok()?];
        if shot.last_step.is_some() { drawn.in_command } else { drawn.at_trigger }
    }
}
