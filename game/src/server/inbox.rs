//! One player's calls, decoded and in order.

use hitreg::hecs::Entity;
use hitreg::referee::Claim;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg_net::{Call, DecodeError};

use crate::protocol::{Command, Mismatch, Picture, PlayerId, ReportedTime, ServerHandler, ServerStub, ShotId};

/// Ticks in a row with a command waiting, after which it is not jitter.
const AHEAD_AFTER_TICKS: u32 = 4;

pub(super) enum Message {
    Command(Command),
    Claim(ShotId, Claim, ReportedTime),
    Goodbye(Mismatch),
    Frame(Picture),
    /// Of a user's own set.
    Own(Call),
}

#[derive(Default)]
pub(super) struct Inbox {
    /// A call that has arrived before its time. All later calls wait behind it.
    waiting: Option<Message>,
    ticks_waiting: u32,
}

impl Inbox {
    /// The call that is waiting, or else the next. `entity_of` finds a claim's victims.
    pub(super) fn poll(
        &mut self,
        next_call: impl FnOnce() -> Option<Call>,
        entity_of: &dyn Fn(PlayerId) -> Option<Entity>,
    ) -> Result<Option<Message>, DecodeError> {
        if let Some(message) = self.waiting.take() {
            return Ok(Some(message));
        }
        let mut decoder = Decoder { entity_of, message: None };
        match next_call() {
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

    /// Whether the client's clock runs fast.
    pub(super) fn is_ahead(&self) -> bool {
        self.ticks_waiting >= AHEAD_AFTER_TICKS
    }
}

struct Decoder<'a> {
    entity_of: &'a dyn Fn(PlayerId) -> Option<Entity>,
    message: Option<Message>,
}

impl Decoder<'_> {
    /// The rewind refuses a dangling entity as an unknown character.
    fn victim(&self, player: PlayerId) -> Entity {
        (self.entity_of)(player).unwrap_or(Entity::DANGLING)
    }
}

impl ServerHandler for Decoder<'_> {
    fn command(&mut self, command: Command) {
        self.message = Some(Message::Command(command));
    }

    fn score_request(
        &mut self,
        shot: ShotId,
        victim: PlayerId,
        start: NetQuantize,
        location: NetQuantize,
        reported: ReportedTime,
    ) {
        let claim = Claim::hitscan(self.victim(victim), start.point(), location.point());
        self.message = Some(Message::Claim(shot, claim, reported));
    }

    fn projectile_score_request(
        &mut self,
        shot: ShotId,
        victim: PlayerId,
        start: NetQuantize,
        velocity: NetQuantize100,
        last_step: u32,
        reported: ReportedTime,
    ) {
        let claim = Claim::projectile(self.victim(victim), start.point(), velocity.vector(), Some(last_step));
        self.message = Some(Message::Claim(shot, claim, reported));
    }

    fn shotgun_score_request(
        &mut self,
        shot: ShotId,
        victims: Vec<PlayerId>,
        start: NetQuantize,
        locations: Vec<NetQuantize>,
        reported: ReportedTime,
    ) {
        let victims = victims.into_iter().map(|victim| self.victim(victim)).collect();
        let locations = locations.into_iter().map(NetQuantize::point).collect();
        self.message = Some(Message::Claim(shot, Claim::shotgun(victims, start.point(), locations), reported));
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
    fn calls_wait_behind_an_early_command_and_its_client_is_ahead_after_four_ticks() {
        let mut inbox = Inbox::default();
        let mut ahead = Vec::new();
        inbox.put_back(Message::Command(Command::idle()));
        for is_early in [true, true, true, true, false] {
            let Ok(Some(Message::Command(command))) = inbox.poll(|| panic!("a later call was read"), &|_| None) else {
                panic!("the command was lost");
            };
            if is_early {
                inbox.put_back(Message::Command(command));
            }
            inbox.end_tick();
            ahead.push(inbox.is_ahead());
        }
        assert_eq!(ahead, [false, false, false, true, false]);
    }
}
