//! One player's calls, decoded and in order.

use hitreg::hecs::Entity;
use hitreg::referee::{Claim, Drawn};
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg_net::{Call, DecodeError};

use crate::protocol::{
    Baseline, Claimed, Command, Difference, Drift, Mismatch, Picture, PlayerId, Request, ServerHandler, ServerStub,
    ShortRequest, ShotId,
};

/// Ticks in a row with a command waiting, after which it is not jitter.
const AHEAD_AFTER_TICKS: u32 = 4;

pub(super) enum Message {
    Command(Command),
    Claim(ShotId, Claim, Drawn),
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
    baseline: Baseline,
    commands_read: u32,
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
        let mut decoder = Decoder { entity_of, inbox: self, message: None };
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
    inbox: &'a mut Inbox,
    message: Option<Message>,
}

impl Decoder<'_> {
    fn rebuild(&mut self, drift: Drift, differences: impl IntoIterator<Item = Difference>) {
        let command = self.inbox.baseline.rebuild(self.inbox.commands_read, drift, differences);
        self.command(command);
    }

    fn claim(&mut self, request: Request) {
        // The rewind refuses a dangling entity as an unknown character.
        let entity = |player: PlayerId| (self.entity_of)(player).unwrap_or(Entity::DANGLING);
        let start = request.trace_start.point();
        let claim = match request.claimed {
            Claimed::Hitscan { victim, location } => Claim::hitscan(entity(victim), start, location.point()),
            Claimed::Shotgun { victims, locations } => {
                let locations = locations.into_iter().map(NetQuantize::point).collect();
                Claim::shotgun(victims.into_iter().map(entity).collect(), start, locations)
            }
            Claimed::Projectile { victim, velocity, last_step } => {
                Claim::projectile(entity(victim), start, velocity.vector(), Some(last_step))
            }
        };
        self.message = Some(Message::Claim(request.shot, claim, request.hit_time));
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
        self.claim(request.whole(self.inbox.baseline.last_shot));
    }

    fn score_request(
        &mut self,
        shot: ShotId,
        victim: PlayerId,
        trace_start: NetQuantize,
        location: NetQuantize,
        hit_time: Drawn,
    ) {
        self.claim(Request { shot, trace_start, hit_time, claimed: Claimed::Hitscan { victim, location } });
    }

    fn projectile_score_request(
        &mut self,
        shot: ShotId,
        victim: PlayerId,
        trace_start: NetQuantize,
        velocity: NetQuantize100,
        last_step: u32,
        hit_time: Drawn,
    ) {
        let claimed = Claimed::Projectile { victim, velocity, last_step };
        self.claim(Request { shot, trace_start, hit_time, claimed });
    }

    fn shotgun_score_request(
        &mut self,
        shot: ShotId,
        victims: Vec<PlayerId>,
        trace_start: NetQuantize,
        locations: Vec<NetQuantize>,
        hit_time: Drawn,
    ) {
        self.claim(Request { shot, trace_start, hit_time, claimed: Claimed::Shotgun { victims, locations } });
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
