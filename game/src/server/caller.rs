//! The context in which one player's calls run, and what they all need.

use hitreg::{Hit, HitTime, Viewpoint};

use super::events::ServerEvent;
use super::game::Game;
use super::player::Player;
use crate::protocol::{ClientStub, Judgement, Reason, ShotId, Sight};
use crate::rules::RewindBy;
use crate::weapons::Weapon;

pub(super) struct Caller<'a> {
    pub(super) game: &'a mut Game,
    pub(super) player: &'a mut Player,
}

impl Caller<'_> {
    /// The moment in which the server's method judges what this player does.
    pub(super) fn hit_time(&self, sight: Sight) -> Result<HitTime, Reason> {
        match (self.game.rules.rewind_by, sight) {
            (RewindBy::None, _) => Ok(HitTime::Present),
            (RewindBy::Snapshots, Sight::View(view)) => Ok(view.into()),
            (RewindBy::SingleTrip, Sight::Time(time)) => Ok(time.into()),
            _ => Err(Reason::WrongTime),
        }
    }

    pub(super) fn viewpoint(&self, hit_time: HitTime) -> Viewpoint<'static> {
        Viewpoint::of(self.player.entity, hit_time)
    }

    /// Applies the damage of each pellet's hit.
    pub(super) fn damage(&mut self, weapon: &Weapon, hits: &[(usize, Hit)]) -> Judgement {
        let damage = hits.iter().filter_map(|(pellet, hit)| self.game.damage(self.player.id, weapon, *pellet, hit));
        if hits.is_empty() { Judgement::Miss } else { Judgement::Hit(damage.collect()) }
    }

    pub(super) fn reply(&mut self, shot: ShotId, judgement: Result<Judgement, Reason>) {
        let judgement = judgement.unwrap_or_else(Judgement::Refused);
        // An overflow closes the connection, which the tick then notices.
        ClientStub(&mut self.player.connection).shot_judged(shot, judgement.clone()).ok();
        self.game.report(ServerEvent::Judged { shooter: self.player.id, shot, judgement });
    }
}
