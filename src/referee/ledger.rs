//! The commands and shots that a claim can still name.

use std::collections::VecDeque;

use super::foul::Foul;
use super::recent;
use super::rewind_by::Drawn;
use super::rulebook::Rulebook;
use super::shot::Shot;
use crate::time::HitTime;
use crate::weapons::Draw;

/// Seconds of commands for which a claim can still come.
const CLAIM_WITHIN: f64 = 1.0;

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    commands_kept: usize,
    /// How many commands a shot is kept for.
    shots_kept: u32,
    commands_run: u32,
    /// The pictures of the latest commands, oldest first.
    pictures: VecDeque<Picture>,
    /// Oldest first.
    entries: VecDeque<Entry>,
}

/// What a command or a shot said that it drew, and what came of that.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picture {
    pub(super) drawn: Drawn,
    pub(super) moment: Result<HitTime, Foul>,
    /// In the command clock's real seconds.
    pub(super) ran_at: f64,
}

/// One trigger pull.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    command: u32,
    /// `None` if it was refused before it had a volley.
    pub(super) shot: Option<Shot>,
    pub(super) draw: Option<Draw>,
    pub(super) picture: Picture,
    /// What becomes of its first claim, unless that is to be judged.
    pub(super) closed: Option<Foul>,
    pub(super) has_claim: bool,
    /// Whether it is the server's to trace, and has not been.
    pub(super) is_untraced: bool,
    pub(super) steps_flown: u32,
    /// What becomes of a claim of a later step, once its flight has ended.
    pub(super) flight_ended: Option<Foul>,
}

impl Ledger {
    pub(super) fn new(rulebook: &Rulebook) -> Self {
        let longest_flight = rulebook.weapons.iter().map(|weapon| weapon.flight_seconds()).fold(0.0, f64::max);
        Self {
            commands_kept: (CLAIM_WITHIN * rulebook.tick_rate) as usize + 1,
            shots_kept: ((longest_flight + CLAIM_WITHIN) * rulebook.tick_rate) as u32,
            commands_run: 0,
            pictures: VecDeque::new(),
            entries: VecDeque::new(),
        }
    }

    /// Returns its number.
    pub(super) fn add_command(&mut self, picture: Picture) -> u32 {
        let number = self.commands_run;
        self.commands_run = number.saturating_add(1);
        if self.pictures.len() == self.commands_kept {
            self.pictures.pop_front();
        }
        self.pictures.push_back(picture);
        number
    }

    pub(super) fn latest_command(&self) -> Option<(u32, Picture)> {
        self.commands_run.checked_sub(1).zip(self.pictures.back().copied())
    }

    /// `None` if that command has not come, or came too long ago.
    pub(super) fn picture(&self, command: u32) -> Option<Picture> {
        let age = self.commands_run.checked_sub(command)?.checked_sub(1)?;
        self.pictures.iter().nth_back(age as usize).copied()
    }

    /// The shot is closed to claims until it has passed its checks.
    pub(super) fn add_trigger(&mut self, command: u32, picture: Picture) {
        while self.entries.front().is_some_and(|oldest| self.is_forgotten(oldest.command)) {
            self.entries.pop_front();
        }
        let closed = Some(Foul::AlreadyJudged);
        let entry = Entry {
            command,
            shot: None,
            draw: None,
            picture,
            closed,
            has_claim: false,
            is_untraced: false,
            steps_flown: 0,
            flight_ended: None,
        };
        self.entries.push_back(entry);
    }

    pub(super) fn entry(&self, command: u32) -> Option<&Entry> {
        self.position(command).map(|index| &self.entries[index])
    }

    pub(super) fn entry_mut(&mut self, command: u32) -> Option<&mut Entry> {
        self.position(command).map(|index| &mut self.entries[index])
    }

    fn position(&self, command: u32) -> Option<usize> {
        if self.is_forgotten(command) {
            return None;
        }
        recent::find(&self.entries, command, |entry| entry.command).ok()
    }

    fn is_forgotten(&self, command: u32) -> bool {
        self.commands_run.saturating_sub(command).saturating_sub(1) > self.shots_kept
    }
}
