//! What a player is told of their shots.

use hitreg_net::DecodeError;

use super::Player;
use crate::protocol::{ClientStub, Reply, ShotId};
use crate::referee::Foul;
use crate::server::context::Context;
use crate::server::settling::Settlement;

impl Player {
    /// Notes what a settlement has done, and replies if that ends its shot.
    pub(in crate::server) fn conclude(&mut self, context: &mut Context, settlement: &Settlement) {
        let command = settlement.command;
        let is_stray = settlement.close.is_some_and(|close| close.is_stray);
        let earlier = if is_stray { None } else { self.effects.remove(&command) };
        let mut effects = earlier.unwrap_or_default();
        effects.add(settlement, &context.stage);
        let Some(close) = settlement.close else {
            if !settlement.is_after_reply {
                self.effects.insert(command, effects);
            }
            return;
        };
        let reply = effects.take_reply(close);
        if let Some(foul) = effects.refusal
            && (matches!(reply, Reply::Hit(_)) || !effects.overruled.is_empty())
        {
            ClientStub(&mut self.channel).hits_refused(ShotId(command), foul, effects.overruled).ok();
        }
        if !is_stray {
            self.shots.recorder.hear_reply(command, effects.refusal);
        }
        self.reply(context, ShotId(command), reply, close.time.map(|time| context.now().0 - time.0));
    }

    /// One refusal too many is only counted.
    fn reply(&mut self, context: &mut Context, shot: ShotId, reply: Reply, rewound: Option<f64>) {
        if let Reply::Refused(foul) = reply
            && !self.note_refusal(context, foul)
        {
            return;
        }
        context.counts.hits += u64::from(matches!(reply, Reply::Hit(_)));
        if let Some(watch) = context.watched.get_mut(self.id, shot) {
            watch.has_reply = true;
        }
        // An overflow drops the player in the next tick.
        ClientStub(&mut self.channel).shot_judged(shot, reply.clone()).ok();
        context.news.judged.push_back((self.id, shot, reply, rewound));
    }

    pub(super) fn note_refusal(&mut self, context: &mut Context, foul: Foul) -> bool {
        *context.counts.refused.entry(foul.code()).or_default() += 1;
        self.refusals.note(foul, context.now())
    }

    pub(in crate::server) fn note_malformed(&mut self, context: &mut Context, error: DecodeError) {
        if self.note_refusal(context, Foul::Malformed) {
            context.news.malformed.push_back((self.id, error));
        }
    }
}
