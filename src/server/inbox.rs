//! One player's calls, decoded and in order.

use hecs::Entity;
use hitreg_net::{Call, Channel, DecodeError};

use crate::protocol::{
    Baseline, BulletHit, Command, Difference, Drift, Mismatch, Picture, Piece, PlayerId, ServerHandler, ServerStub,
    ShortRequest, ShotId,
};
use crate::referee::{Claim, Drawn};
use crate::stage::Stage;
use crate::units::Units;
use crate::unreal::{NetQuantize, NetQuantize100};

/// Ticks in a row with a command waiting, after which it is not jitter.
const AHEAD_AFTER_TICKS: u32 = 4;
/// Calls that can wait behind that command, on a link with jitter, without being ticks that the client is ahead by.
const USUAL_BACKLOG: usize = 6;

pub(super) enum Message {
    Command(Command),
    Claim(ShotId, Claim, Drawn),
    Goodbye(Mismatch),
    Frame(Picture),
    /// What the next claim names.
    Hitboxes(Vec<BulletHit>),
    Drawing(Piece),
    /// A call of a user's own set.
    Own(Call),
}

#[derive(Default)]
pub(super) struct Inbox {
    /// A call that has arrived before its time. All later calls wait behind it.
    waiting: Option<Message>,
    ticks_waiting: u32,
    baseline: Baseline,
    commands_read: u32,
}

impl Inbox {
    /// The call that is waiting, or else the next.
    pub(super) fn poll(
        &mut self,
        channel: &mut Channel,
        stage: &Stage,
        units: &Units,
    ) -> Result<Option<Message>, DecodeError> {
        if let Some(message) = self.waiting.take() {
            return Ok(Some(message));
        }
        let mut decoder = Decoder { stage, units, inbox: self, message: None };
        match channel.poll_call() {
            Some(call) if call.is_for::<ServerStub>() => decoder.dispatch(&call)?,
            call => decoder.message = call.map(Message::Own),
        }
        Ok(decoder.message)
    }

    pub(super) fn put_back(&mut self, message: Message) {
        self.waiting = Some(message);
    }

    pub(super) fn end_tick(&mut self) {
        let is_early = matches!(self.waiting, Some(Message::Command(_)));
        self.ticks_waiting = if is_early { self.ticks_waiting.saturating_add(1) } else { 0 };
    }

    /// The ticks that the client should sit out: one if its clock runs fast, and many if the server's has lost time.
    pub(super) fn ahead_by(&self, channel: &Channel) -> u16 {
        if self.ticks_waiting < AHEAD_AFTER_TICKS {
            return 0;
        }
        channel.waiting_calls().saturating_sub(USUAL_BACKLOG).max(1) as u16
    }
}

struct Decoder<'a> {
    stage: &'a Stage,
    units: &'a Units,
    inbox: &'a mut Inbox,
    message: Option<Message>,
}

impl Decoder<'_> {
    fn rebuild(&mut self, drift: Drift, differences: impl IntoIterator<Item = Difference>) {
        let command = self.inbox.baseline.rebuild(self.inbox.commands_read, drift, differences);
        self.command(command);
    }

    /// The rewind refuses a dangling entity as an unknown character.
    fn entity(&self, victim: PlayerId) -> Entity {
        self.stage.entity(victim).unwrap_or(Entity::DANGLING)
    }
}

impl ServerHandler for Decoder<'_> {
    fn command(&mut self, command: Command) {
        self.inbox.commands_read = self.inbox.commands_read.saturating_add(1);
        self.message = Some(Message::Command(command));
    }

    fn usual_command(&mut self, drift: Drift) {
        self.rebuild(drift, []);
    }

    fn nearly_usual_command(&mut self, drift: Drift, difference: Difference) {
        self.rebuild(drift, [difference]);
    }

    fn changed_command(&mut self, drift: Drift, differences: Vec<Difference>) {
        self.rebuild(drift, differences);
    }

    fn short_score_request(&mut self, request: ShortRequest) {
        let last = self.inbox.baseline.last_shot;
        let location = request.location(last);
        if request.has_pellets {
            self.shotgun_score_request(last.id, vec![request.victim], last.muzzle, vec![location], last.drawn);
        } else {
            self.score_request(last.id, request.victim, last.muzzle, location, last.drawn);
        }
    }

    fn score_request(
        &mut self,
        shot: ShotId,
        victim: PlayerId,
        start: NetQuantize,
        location: NetQuantize,
        drawn: Drawn,
    ) {
        let claim = Claim::hitscan(self.entity(victim), self.units.of_wire(start), self.units.of_wire(location));
        self.message = Some(Message::Claim(shot, claim, drawn));
    }

    fn projectile_score_request(
        &mut self,
        shot: ShotId,
        victim: PlayerId,
        start: NetQuantize,
        velocity: NetQuantize100,
        last_step: u32,
        drawn: Drawn,
    ) {
        let velocity = self.units.of_wire(velocity).coords;
        let claim = Claim::projectile(self.entity(victim), self.units.of_wire(start), velocity, Some(last_step));
        self.message = Some(Message::Claim(shot, claim, drawn));
    }

    fn shotgun_score_request(
        &mut self,
        shot: ShotId,
        victims: Vec<PlayerId>,
        start: NetQuantize,
        locations: Vec<NetQuantize>,
        drawn: Drawn,
    ) {
        let victims = victims.into_iter().map(|victim| self.entity(victim)).collect();
        let locations = locations.into_iter().map(|location| self.units.of_wire(location)).collect();
        self.message = Some(Message::Claim(shot, Claim::shotgun(victims, self.units.of_wire(start), locations), drawn));
    }

    fn hitboxes(&mut self, hits: Vec<BulletHit>) {
        self.message = Some(Message::Hitboxes(hits));
    }

    fn drawing(&mut self, piece: Piece) {
        self.message = Some(Message::Drawing(piece));
    }

    fn goodbye(&mut self, mismatch: Mismatch) {
        self.message = Some(Message::Goodbye(mismatch));
    }

    fn frame(&mut self, picture: Picture) {
        self.message = Some(Message::Frame(picture));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_ahead_once_a_command_has_waited_for_four_ticks() {
        let mut inbox = Inbox::default();
        let ahead = [true, true, true, true, false].map(|is_early| {
            inbox.waiting = is_early.then(|| Message::Command(Command::default()));
            inbox.end_tick();
            inbox.ahead_by(&Channel::default())
        });
        assert_eq!(ahead, [0, 0, 0, 1, 0]);
    }
}
