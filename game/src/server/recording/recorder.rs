//! One player's open records, and when each is finished.

use std::collections::{BTreeMap, VecDeque};

use hitreg::View;
use hitreg::nalgebra::Point3;
use hitreg::referee::{Claim, Foul, Shot};

use super::names::MatchNames;
use super::open_record::{OpenRecord, Progress};
use super::rerun::Rerun;
use crate::protocol::{Command, PlayerId, ShotId, WeaponId};
use crate::server::events::ServerEvent;
use crate::server::judge::{Dealt, Judgement};
use crate::server::state::{Match, Shooter};
use crate::weapons::Flight;

const UNCLAIMED_REMEMBERED: usize = 256;

/// It hears nothing of a shot that was fired while the game kept no records, unless a test watches it.
pub(crate) struct Recorder {
    player: PlayerId,
    latest_command: u32,
    /// By the number of the command that fired.
    open: BTreeMap<u32, OpenRecord>,
    /// Those that are answered, in the order of their replies. They are finished in that order, as times to kill need.
    answered: VecDeque<u32>,
    /// The latest that were finished without a claim. One that comes after all gets a record of its own.
    unclaimed: VecDeque<u32>,
}

impl Recorder {
    pub(crate) fn new(player: PlayerId) -> Self {
        let (open, answered, unclaimed) = Default::default();
        Self { player, latest_command: 0, open, answered, unclaimed }
    }

    pub(crate) fn is_open(&self, command: u32) -> bool {
        self.open.contains_key(&command)
    }

    pub(crate) fn hear_command(&mut self, game: &mut Match, shooter: Shooter, command: &Command, number: u32) {
        self.latest_command = number;
        let is_wanted = |_: &_| game.keeps_records || game.watched.get(self.player, ShotId(number)).is_some();
        if let Some(trigger) = command.trigger.filter(is_wanted) {
            let mut open = OpenRecord::new(game, shooter, trigger.weapon, number);
            open.notes.trigger(&trigger.aimed(command.facing));
            // Our client reports every hit, so its silence is a miss.
            open.notes.seen([], &MatchNames(game));
            self.open.insert(number, open);
        }
        for sighting in &command.sightings {
            if let Some(open) = self.open.get_mut(&sighting.shot.0).filter(|open| number <= open.over_at) {
                open.hear_sighting(game, sighting, number);
            }
        }
    }

    /// For a trigger pull that has a volley, even if it is refused. `view` is of the frame that it was fired at.
    pub(crate) fn hear_shot(&mut self, game: &Match, shot: &Shot, flight: &Flight, view: Option<View>) {
        let Some(open) = self.open.get_mut(&shot.command) else { return };
        open.hear_shot(game, shot);
        let mut rerun = Rerun::new(flight.clone());
        if !open.lasts {
            rerun.step(game, open.shooter(), None, view);
        }
        open.rerun = Some(rerun);
    }

    /// With the `view` and any `muzzle` of the latest command.
    pub(crate) fn rerun_flights(
        &mut self,
        game: &Match,
        shooter: Shooter,
        muzzle: Option<Point3<f32>>,
        view: Option<View>,
    ) {
        for rerun in self.open.values_mut().filter_map(|open| open.rerun.as_mut()) {
            rerun.step(game, shooter, muzzle.or_else(|| game.muzzle(self.player)), view);
        }
    }

    pub(crate) fn hear_step(&mut self, game: &Match, shooter: Shooter, shot: &Shot, judgement: &Judgement) {
        if let Some(open) = self.open.get_mut(&shot.command) {
            open.hear_step(game, shooter, shot, judgement);
        }
    }

    pub(crate) fn hear_damage(&mut self, game: &Match, command: u32, dealt: &Dealt) {
        if let Some(open) = self.open.get_mut(&command) {
            open.hear_damage(game, dealt);
        }
    }

    /// The server has traced all of a shot.
    pub(crate) fn hear_end(&mut self, game: &Match, command: u32) {
        if let Some(open) = self.open.get_mut(&command).filter(|open| open.progress == Progress::Flying) {
            open.progress = Progress::Traced(self.latest_command, game.now());
        }
    }

    /// Before the referee has checked it.
    pub(crate) fn hear_claim(&mut self, game: &Match, shooter: Shooter, fired: &Shot, claim: &Claim) {
        if let Some(position) = self.unclaimed.iter().position(|&command| command == fired.command) {
            self.unclaimed.remove(position);
            let mut open = OpenRecord::new(game, shooter, WeaponId(fired.weapon as u8), fired.command);
            open.hear_shot(game, fired);
            open.progress = Progress::Traced(self.latest_command, game.now());
            open.over_at = self.latest_command;
            self.open.insert(fired.command, open);
        }
        if let Some(open) = self.open.get_mut(&fired.command) {
            open.hear_claim(game, claim);
        }
    }

    /// `judgement` is `None` if the rewind refused the claim.
    pub(crate) fn hear_confirmation(
        &mut self,
        game: &Match,
        shooter: Shooter,
        shot: &Shot,
        judgement: Option<&Judgement>,
    ) {
        if let Some((open, judgement)) = self.open.get_mut(&shot.command).zip(judgement) {
            open.hear_confirmation(game, shooter, shot, judgement);
        }
    }

    /// `refusal` is of the whole shot, or of all that has not counted.
    pub(crate) fn hear_reply(&mut self, command: u32, refusal: Option<Foul>) {
        if let Some(open) = self.open.get_mut(&command).filter(|open| open.progress != Progress::Answered) {
            open.hear_reply(refusal);
            self.answered.push_back(command);
        }
    }

    /// Takes the pictures that are due, while the history is as it was for this tick's shots.
    pub(crate) fn end_tick(&mut self, game: &mut Match) {
        let mut unclaimed = Vec::new();
        for (&command, open) in &mut self.open {
            let is_over = open.over_at <= self.latest_command;
            // A client's claim comes before its next command, but one that is made by hand may take a window.
            let (has_ended, is_unclaimed) = match open.progress {
                Progress::Flying => (false, false),
                Progress::Answered => (true, false),
                Progress::Traced(last_command, at) => {
                    let is_due = last_command.max(open.over_at) < self.latest_command;
                    (is_due, is_due && (!open.has_hit || game.now().0 - at.0 > game.rules.window_seconds()))
                }
            };
            let is_watched = has_ended && game.watched.get(self.player, ShotId(command)).is_some();
            open.gather_evidence(game, has_ended && (is_over || is_watched));
            let record = is_watched.then(|| open.record(game));
            if let Some((watch, record)) = game.watched.get(self.player, ShotId(command)).zip(record) {
                watch.record = Some(record);
            }
            unclaimed.extend(is_unclaimed.then_some(command));
        }
        while let Some(&command) = self.answered.front()
            && self.open[&command].over_at <= self.latest_command
        {
            self.answered.pop_front();
            self.close(game, command);
        }
        for command in unclaimed {
            self.close(game, command);
            self.unclaimed.truncate(UNCLAIMED_REMEMBERED - 1);
            self.unclaimed.push_front(command);
        }
    }

    /// For a player who leaves.
    pub(crate) fn close_all(&mut self, game: &mut Match) {
        let commands: Vec<u32> = self.answered.drain(..).chain(self.open.keys().copied()).collect();
        commands.into_iter().for_each(|command| self.close(game, command));
    }

    fn close(&mut self, game: &mut Match, command: u32) {
        if let Some(mut open) = self.open.remove(&command).filter(|_| game.keeps_records) {
            open.gather_evidence(game, true);
            game.report(ServerEvent::Recorded(Box::new(open.record(game))));
        }
    }
}
