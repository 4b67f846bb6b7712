//! Waiting for things to happen in a test, and saying why a shot did not do as was expected.

use std::time::Duration;

use hitreg::referee::Foul;

use super::driver::Harness;
use crate::protocol::{Damage, PlayerId, Reply, ShotId};

/// Virtual time, which is longer than any flight and any stall that a client survives by default.
const PATIENCE: Duration = Duration::from_secs(60);

impl Harness {
    /// Runs until `has_happened`, which is asked before each tick.
    ///
    /// # Panics
    ///
    /// If that takes over a minute of virtual time.
    #[track_caller]
    pub fn run_until(&mut self, has_happened: impl FnMut(&mut Self) -> bool) {
        assert!(self.runs_until(has_happened), "it had not happened after {PATIENCE:?}, at {:?}", self.now());
    }

    fn runs_until(&mut self, mut has_happened: impl FnMut(&mut Self) -> bool) -> bool {
        let deadline = self.now() + PATIENCE;
        while !has_happened(self) {
            if self.now() > deadline {
                return false;
            }
            self.tick();
        }
        true
    }

    /// Runs until a shot is settled, and returns the health that it cost `victim`.
    ///
    /// # Panics
    ///
    /// With the shot's [explanation](Self::explain), unless a hit on `victim` counted.
    #[track_caller]
    pub fn expect_hit(&mut self, shooter: PlayerId, shot: ShotId, victim: PlayerId) -> f32 {
        let mut damage = self.settled_damage(shooter, shot);
        damage.retain(|damage| damage.hit.victim == victim);
        assert!(!damage.is_empty(), "expected a hit on player{}, but:\n{}", victim.0, self.explain(shooter, shot));
        damage.iter().map(|damage| damage.amount).sum()
    }

    /// Runs until a shot is settled.
    ///
    /// # Panics
    ///
    /// With the shot's [explanation](Self::explain), if it hit anyone. Also if it was refused, was never fired or
    /// never reached the server, since a test that passes for such a reason has not tested what stood in the way.
    #[track_caller]
    pub fn expect_miss(&mut self, shooter: PlayerId, shot: ShotId) {
        let is_miss = match self.settle(shooter, shot) {
            Some(reply) => matches!(reply, Reply::Miss | Reply::Blocked),
            None => self.has_ended_unclaimed(shooter, shot),
        };
        assert!(is_miss, "expected a miss, but:\n{}", self.explain(shooter, shot));
    }

    /// As [`expect_miss`](Self::expect_miss), for a shot of [`fire`](Self::fire) that must have been stopped by
    /// `obstacle`: the name of cover or a mover, `door`, `wall 0`, or a surface of the level.
    #[track_caller]
    pub fn expect_blocked(&mut self, shooter: PlayerId, shot: ShotId, obstacle: &str) {
        self.expect_miss(shooter, shot);
        let record = self.server().end.watched(shooter, shot).map(|(record, _)| record);
        let found = record.and_then(|record| record.verdict().blocked_by.as_deref().or(record.stopped_by()));
        let names = [obstacle.to_owned(), format!("the {obstacle}"), format!("the level ({obstacle})")];
        let is_blocked = found.is_some_and(|found| names.iter().any(|name| name == found));
        assert!(is_blocked, "expected {obstacle:?} to block it, but:\n{}", self.explain(shooter, shot));
    }

    /// Runs until a shot is settled.
    ///
    /// # Panics
    ///
    /// With the shot's [explanation](Self::explain), unless its first reply refused it for `reason`.
    #[track_caller]
    pub fn expect_refusal(&mut self, shooter: PlayerId, shot: ShotId, reason: Foul) {
        let is_refused = self.settle(shooter, shot) == Some(Reply::Refused(reason));
        assert!(
            is_refused,
            "expected a refusal as {}, but:\n{}{}",
            reason.code(),
            self.explain(shooter, shot),
            self.refusals_in_words(shooter)
        );
    }

    /// A forged request can be refused while the honest shot that it names still counts.
    fn refusals_in_words(&mut self, shooter: PlayerId) -> String {
        let line = |(reason, count): (Foul, u64)| {
            format!("\nOf all this shooter's requests, the server has refused {count} as {}: {reason}.", reason.code())
        };
        self.server().refusals(shooter).map(line).collect()
    }

    /// Runs until a shot is settled, and says what became of it, as `hitreg explain` would.
    ///
    /// The server keeps what that takes for the latest 256 shots of [`fire`](Self::fire). Of others there is only the reply.
    pub fn explain(&mut self, shooter: PlayerId, shot: ShotId) -> String {
        let reply = self.settle(shooter, shot);
        let record = self.server().end.watched(shooter, shot).map(|(record, _)| record);
        let mut lines = record.map(|record| record.explain()).unwrap_or_default();
        lines.push(match reply {
            None if record.is_none() => "The server knows of no such shot, and has sent no reply.".to_owned(),
            None => "The shooter has had no reply.".to_owned(),
            Some(Reply::Refused(reason)) => format!("The shooter was told that it was refused: {reason}."),
            Some(Reply::Hit(_)) => "The shooter was told that it hit.".to_owned(),
            Some(_) => "The shooter was told that it did not hit.".to_owned(),
        });
        lines.join("\n")
    }

    fn settled_damage(&mut self, shooter: PlayerId, shot: ShotId) -> Vec<Damage> {
        let Some(Reply::Hit(damage)) = self.settle(shooter, shot) else { return Vec::new() };
        damage.into_iter().filter(|damage| !damage.gone).collect()
    }

    /// Runs until the shooter has a reply, or will get none.
    fn settle(&mut self, shooter: PlayerId, shot: ShotId) -> Option<Reply> {
        self.server().end.watch(shooter, shot);
        // Any claim that was made by hand comes before this command.
        let (_, next_command) = self.client(shooter).end.armoury();
        self.runs_until(|game| {
            let has_heard_all = game.server().commands_run(shooter).is_none_or(|run| run > next_command);
            game.reply(shooter, shot).is_some() || (has_heard_all && game.has_ended_unclaimed(shooter, shot))
        });
        self.reply(shooter, shot)
    }

    fn has_ended_unclaimed(&mut self, shooter: PlayerId, shot: ShotId) -> bool {
        self.server().end.watched(shooter, shot).is_some_and(|(_, has_reply)| !has_reply)
    }
}
