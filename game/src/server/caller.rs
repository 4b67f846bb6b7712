//! The context in which one player's calls run, and what they all need.

use hitreg::hecs::Entity;
use hitreg::{HitTime, Past, Refusal, Viewpoint};

use super::events::ServerEvent;
use super::game::{Game, viewpoint};
use super::player::{Fired, Player};
use crate::protocol::{ClientStub, Reason, Reply, ShotId};
use crate::weapons::Strike;

pub(super) struct Caller<'a> {
    pub(super) game: &'a mut Game,
    pub(super) player: &'a mut Player,
}

impl Caller<'_> {
    /// The entity that its shots cannot hit.
    pub(super) fn viewer(&self) -> Option<Entity> {
        self.game.rules.checks.self_hit.then_some(self.player.entity)
    }

    pub(super) fn viewpoint(&self, hit_time: HitTime) -> Viewpoint<'static> {
        viewpoint(self.viewer(), hit_time)
    }

    pub(super) fn past(&self, hit_time: HitTime) -> Result<Past<'_>, Refusal> {
        self.game.past(self.viewer(), hit_time)
    }

    /// Applies the damage of what a shot struck at `hit_time`, as far as the cover limit allows.
    pub(super) fn damage(&mut self, fired: &Fired, strikes: &[Strike], hit_time: HitTime) -> Result<Reply, Reason> {
        if strikes.is_empty() {
            return Ok(Reply::Miss);
        }
        let (past, limit) = (self.past(hit_time)?, self.game.rules.cover_limit);
        let measures = limit.is_some() || self.game.rules.audit_shots;
        let hidden = |strike: &Strike| if measures { past.time_behind_cover(&strike.hit, strike.from) } else { 0.0 };
        let allowed: Vec<(&Strike, f64)> = strikes
            .iter()
            .map(|strike| (strike, hidden(strike)))
            .filter(|&(_, hidden)| limit.is_none_or(|limit| hidden <= limit))
            .collect();
        if allowed.is_empty() {
            return Err(Reason::BehindCover);
        }
        let damage = allowed.into_iter().filter_map(|(strike, hidden)| {
            let mut damage = self.game.damage(self.player.id, strike)?;
            (damage.trade, damage.behind_cover_ms) = (fired.trade, (hidden * 1000.0).round() as u16);
            Some(damage)
        });
        Ok(Reply::Hit(damage.collect()))
    }

    /// Ends a shot. `hit_time` is the moment in which it was judged, if it got that far.
    pub(super) fn send_reply(&mut self, shot: ShotId, hit_time: Option<HitTime>, reply: Result<Reply, Reason>) {
        match self.tell(shot, hit_time, reply) {
            Some(reply) => self.close_case(shot, Some(&reply)),
            None => drop(self.player.cases.remove(&shot)),
        }
    }

    /// Returns the reply, unless it is one refusal too many and was only counted.
    pub(super) fn tell(
        &mut self,
        shot: ShotId,
        hit_time: Option<HitTime>,
        reply: Result<Reply, Reason>,
    ) -> Option<Reply> {
        if reply.as_ref().is_err_and(|&reason| !self.player.conduct.refuse(self.player.id, reason, self.game.now())) {
            return None;
        }
        let reply = reply.unwrap_or_else(Reply::Refused);
        let rewound = hit_time.and_then(|hit_time| Some(self.game.now().0 - self.past(hit_time).ok()?.time().0));
        // An overflow closes the connection, which the tick then notices.
        ClientStub(&mut self.player.connection).shot_judged(shot, reply.clone()).ok();
        self.game.report(ServerEvent::Judged { shooter: self.player.id, shot, reply: reply.clone(), rewound });
        Some(reply)
    }
}
