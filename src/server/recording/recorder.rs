//! One player's open records, and when each is finished.

use std::collections::{BTreeMap, VecDeque};

use hecs::Entity;
use nalgebra::Point3;

use super::open_record::{OpenRecord, Progress};
use super::rerun::Rerun;
use crate::protocol::{Assembly, Command, Piece, PlayerId, ShotId};
use crate::record::Wound;
use crate::referee::{Claim, Foul, Shot};
use crate::scene::{Scene, Scenery, Shooter};
use crate::server::context::Context;
use crate::server::judge::Judgement;
use crate::server::settling::Settlement;
use crate::time::{ServerTime, Tick, View};
use crate::weapons::Flight;

const UNCLAIMED_REMEMBERED: usize = 256;

/// A recorder hears nothing of a shot that was fired while the game kept no records, unless a test watches it.
pub(in crate::server) struct Recorder {
    player: PlayerId,
    latest_command: u32,
    /// By the number of the command that fired.
    open: BTreeMap<u32, OpenRecord>,
    /// Those that are answered, in the order of their replies. They are finished in that order, as times to kill need.
    answered: VecDeque<u32>,
    /// The latest that were finished without a claim. One that comes after all gets a record of its own.
    unclaimed: VecDeque<u32>,
    /// The pieces of drawings, once the client has sent any.
    drawings: Option<Assembly>,
}

impl Recorder {
    pub(in crate::server) fn new(player: PlayerId) -> Self {
        let (open, answered, unclaimed) = Default::default();
        Self { player, latest_command: 0, open, answered, unclaimed, drawings: None }
    }

    pub(in crate::server) fn hear_drawing(&mut self, piece: Piece) {
        self.drawings.get_or_insert_default().add(piece);
    }

    pub(in crate::server) fn is_open(&self, command: u32) -> bool {
        self.open.contains_key(&command)
    }

    pub(in crate::server) fn hear_command(
        &mut self,
        context: &Context,
        scenery: &dyn Scenery,
        shooter: Shooter,
        command: &Command,
        number: u32,
    ) {
        self.latest_command = number;
        let scene = context.scene(scenery);
        if let Some(trigger) = command.trigger
            && (context.keeps_records || context.watched.get(self.player, ShotId(number)).is_some())
        {
            let mut open = OpenRecord::new(scene, shooter, self.player, trigger.weapon.into(), number);
            open.notes.trigger(&trigger.aimed(command.facing, scene.rulebook.units()));
            // Our client reports every hit, so its silence is a miss.
            open.notes.seen([], &scene);
            self.open.insert(number, open);
        }
        for sighting in &command.sightings {
            if let Some(open) = self.open.get_mut(&sighting.shot.0).filter(|open| number <= open.over_at) {
                open.hear_sighting(scene, sighting, number);
            }
        }
    }

    /// For a trigger pull that has a volley, even if it is refused. `view` is of the frame that it was fired at.
    pub(in crate::server) fn hear_shot(&mut self, scene: Scene, shot: &Shot, flight: &Flight, view: Option<View>) {
        let Some(open) = self.open.get_mut(&shot.command) else { return };
        open.hear_shot(scene, shot);
        let mut rerun = Rerun::new(flight.clone());
        if !open.lasts {
            rerun.step(scene, open.shooter(), None, view);
        }
        open.rerun = Some(rerun);
    }

    /// With the `view` and any `muzzle` of the latest command.
    pub(in crate::server) fn rerun_flights(
        &mut self,
        scene: Scene,
        shooter: Shooter,
        muzzle: Option<Point3<f32>>,
        view: Option<View>,
    ) {
        for rerun in self.open.values_mut().filter_map(|open| open.rerun.as_mut()) {
            rerun.step(scene, shooter, muzzle, view);
        }
    }

    pub(in crate::server) fn hear_step(&mut self, scene: Scene, shooter: Shooter, shot: &Shot, judgement: &Judgement) {
        if let Some(open) = self.open.get_mut(&shot.command) {
            open.hear_step(scene, shooter, shot, judgement);
        }
    }

    pub(in crate::server) fn hear_damage(&mut self, scene: Scene, settlement: &Settlement, wounds: Vec<Wound>) {
        if let Some(open) = self.open.get_mut(&settlement.command) {
            open.hear_damage(scene, settlement, wounds);
        }
    }

    pub(in crate::server) fn hear_kill(&mut self, command: u32, victim: Entity) {
        if let Some(open) = self.open.get_mut(&command) {
            open.notes.kill(victim);
        }
    }

    /// The server has traced all of a shot.
    pub(in crate::server) fn hear_end(&mut self, now: ServerTime, command: u32) {
        if let Some(open) = self.open.get_mut(&command).filter(|open| open.progress == Progress::Flying) {
            open.progress = Progress::Traced(self.latest_command, now);
        }
    }

    /// Before the referee has checked it.
    pub(in crate::server) fn hear_claim(&mut self, scene: Scene, shooter: Shooter, fired: &Shot, claim: &Claim) {
        if let Some(position) = self.unclaimed.iter().position(|&command| command == fired.command) {
            self.unclaimed.remove(position);
            let mut open = OpenRecord::new(scene, shooter, self.player, fired.weapon, fired.command);
            open.hear_shot(scene, fired);
            open.progress = Progress::Traced(self.latest_command, scene.now);
            open.over_at = self.latest_command;
            self.open.insert(fired.command, open);
        }
        if let Some(open) = self.open.get_mut(&fired.command) {
            open.hear_claim(scene, claim);
        }
    }

    pub(in crate::server) fn hear_confirmation(
        &mut self,
        scene: Scene,
        shooter: Shooter,
        shot: &Shot,
        judgement: &Judgement,
    ) {
        if let Some(open) = self.open.get_mut(&shot.command) {
            open.hear_confirmation(scene, shooter, shot, judgement);
        }
    }

    /// `refusal` is of the whole shot, or of all that has not counted.
    pub(in crate::server) fn hear_reply(&mut self, command: u32, refusal: Option<Foul>) {
        if let Some(open) = self.open.get_mut(&command).filter(|open| open.progress != Progress::Answered) {
            open.hear_reply(refusal);
            self.answered.push_back(command);
        }
    }

    /// Takes the pictures that are due, while the history is as it was for this tick's shots.
    pub(in crate::server) fn end_tick(&mut self, context: &mut Context, scenery: &dyn Scenery) {
        let mut unclaimed = Vec::new();
        for (&command, open) in &mut self.open {
            let scene = context.scene(scenery);
            if let Some(drawings) = self.drawings.as_mut().filter(|drawings| drawings.is_whole(Tick(command)))
                && let Ok((victim, drawing)) = hitreg_net::from_bytes(&drawings.take(Tick(command)))
            {
                open.hear_drawing(scene, victim, &drawing);
            }
            let is_over = open.over_at <= self.latest_command;
            // A client's claim comes before its next command, but one that is made by hand may take a window.
            let (has_ended, is_unclaimed) = match open.progress {
                Progress::Flying => (false, false),
                Progress::Answered => (true, false),
                Progress::Traced(last_command, at) => {
                    let is_due = last_command.max(open.over_at) < self.latest_command;
                    (is_due, is_due && (!open.has_hit || scene.now.0 - at.0 > scene.rulebook.window_seconds()))
                }
            };
            let is_watched = has_ended && context.watched.get(self.player, ShotId(command)).is_some();
            open.gather_evidence(scene, has_ended && (is_over || is_watched));
            let record = is_watched.then(|| open.record(scene));
            if let Some((watch, record)) = context.watched.get_mut(self.player, ShotId(command)).zip(record) {
                watch.record = Some(record);
            }
            unclaimed.extend(is_unclaimed.then_some(command));
        }
        // The drawing of a shot that was fired at a tick comes with the next command.
        let wait = u32::from(self.drawings.is_some());
        while let Some(&command) = self.answered.front()
            && self.open[&command].over_at.saturating_add(wait) <= self.latest_command
            && self.open[&command].may_kill_until < context.now()
        {
            self.answered.pop_front();
            self.close(context, scenery, command);
        }
        for command in unclaimed {
            self.close(context, scenery, command);
            self.unclaimed.truncate(UNCLAIMED_REMEMBERED - 1);
            self.unclaimed.push_front(command);
        }
    }

    /// For a player who leaves.
    pub(in crate::server) fn close_all(&mut self, context: &mut Context, scenery: &dyn Scenery) {
        let commands: Vec<u32> = self.answered.drain(..).chain(self.open.keys().copied()).collect();
        commands.into_iter().for_each(|command| self.close(context, scenery, command));
    }

    fn close(&mut self, context: &mut Context, scenery: &dyn Scenery, command: u32) {
        if let (Some(mut open), true) = (self.open.remove(&command), context.keeps_records) {
            let scene = context.scene(scenery);
            open.gather_evidence(scene, true);
            let record = open.into_record(scene);
            context.news.records.push_back(Box::new(record));
        }
    }
}
