//! Deciding which of a tick's strikes count, in the order in which they were fired.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use nalgebra::Point3;

use super::judge::Judgement;
use crate::past::Exposure;
use crate::protocol::{BulletHit, Damage, PlayerId, Reply};
use crate::referee::{Foul, Rulebook, Shot};
use crate::rewind::Verdict;
use crate::stage::Stage;
use crate::time::ServerTime;
use crate::weapons::{Strike, Volley};

/// Seconds after a hit within which a death is its kill, since an engine may say so a frame or two later.
pub(super) const KILLS_WITHIN: f64 = 0.1;

/// A player's place in the order of joining. It holds until the hits of the tick have been settled.
pub(super) type Seat = usize;

/// One judgement of a shot, or its refusal, until its strikes have been applied.
pub(super) struct Settlement {
    pub(super) seat: Seat,
    pub(super) shooter: PlayerId,
    pub(super) command: u32,
    pub(super) weapon: usize,
    /// When it happened on its shooter's screen.
    at: ServerTime,
    step: u16,
    is_trade: bool,
    pub(super) is_projectile: bool,
    pub(super) muzzle: Point3<f32>,
    strikes: VecDeque<(Strike, Exposure)>,
    pub(super) damage: Vec<(Strike, Damage, Exposure)>,
    /// The time that it was judged in.
    pub(super) time: ServerTime,
    pub(super) refused: Vec<(Strike, Foul)>,
    /// Set if the shooter is to have its reply.
    pub(super) close: Option<Close>,
    /// Whether its shot has had that already.
    pub(super) is_after_reply: bool,
}

/// How a shot ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Close {
    pub(super) refusal: Option<Foul>,
    pub(super) is_blocked: bool,
    /// The time that it was last judged in.
    pub(super) time: Option<ServerTime>,
    /// Whether this only refuses a request, and says nothing of the shot, which may still be in flight.
    pub(super) is_stray: bool,
}

impl Settlement {
    /// Ends a shot with no more strikes.
    pub(super) fn closing(seat: Seat, shooter: PlayerId, command: u32, now: ServerTime, close: Close) -> Self {
        Self {
            seat,
            shooter,
            command,
            weapon: 0,
            at: now,
            step: 0,
            is_trade: false,
            is_projectile: false,
            muzzle: Point3::origin(),
            strikes: VecDeque::new(),
            damage: Vec::new(),
            time: now,
            refused: Vec::new(),
            close: Some(close),
            is_after_reply: false,
        }
    }

    pub(super) fn of(seat: Seat, shooter: PlayerId, shot: &Shot, at: ServerTime, judgement: Judgement) -> Self {
        let Judgement { outcome, verdicts, exposures, time } = judgement;
        let has_met_teammate = outcome.spared.iter().any(|strike| !strike.is_splash);
        let is_blocked = has_met_teammate || verdicts.iter().any(|verdict| *verdict != Verdict::Miss);
        let close = Close { is_blocked, time: Some(time), ..Close::default() };
        Self {
            weapon: shot.weapon,
            step: shot.last_step.unwrap_or(0) as u16,
            is_trade: shot.is_trade,
            muzzle: shot.muzzle,
            is_projectile: matches!(shot.volley, Volley::Projectile(_)),
            strikes: outcome.strikes.into_iter().zip(exposures).collect(),
            time,
            close: outcome.is_finished.then_some(close),
            ..Self::closing(seat, shooter, shot.command, at, close)
        }
    }

    /// Why nothing counted, or else why a direct hit did not.
    fn refusal(&self) -> Option<Foul> {
        let telling = self.refused.iter().filter(|(strike, _)| self.damage.is_empty() || !strike.is_splash);
        self.close.and_then(|close| close.refusal).or(telling.map(|&(_, foul)| foul).max())
    }

    fn hurt(&self) -> impl Iterator<Item = PlayerId> {
        self.damage.iter().filter(|(_, damage, _)| damage.amount > 0.0).map(|(_, damage, _)| damage.hit.victim)
    }

    /// The direct hits that the cover limit or the game's rules refused.
    pub(super) fn overruled(&self) -> impl Iterator<Item = &Strike> {
        let overruled = self.refused.iter().filter(|&&(_, foul)| foul != Foul::DeadShooter);
        overruled.map(|(strike, _)| strike).filter(|strike| !strike.is_splash)
    }
}

/// What a shot has done so far, over all of its steps.
#[derive(Default)]
pub(super) struct Effects {
    pub(super) damage: Vec<Damage>,
    pub(super) overruled: Vec<BulletHit>,
    pub(super) refusal: Option<Foul>,
}

impl Effects {
    pub(super) fn add(&mut self, settlement: &Settlement, stage: &Stage) {
        self.overruled.extend(settlement.overruled().filter_map(|strike| stage.bullet_hit(strike)));
        self.damage.extend(settlement.damage.iter().map(|&(_, damage, _)| damage));
        self.refusal = settlement.refusal().or(self.refusal);
    }

    pub(super) fn take_reply(&mut self, close: Close) -> Reply {
        // The owner's own blast is settled apart, and would otherwise come before the direct hit.
        self.damage.sort_by_key(|damage| damage.splash);
        match self.refusal {
            _ if !self.damage.is_empty() => Reply::Hit(std::mem::take(&mut self.damage)),
            Some(foul) => Reply::Refused(foul),
            None if close.is_blocked => Reply::Blocked,
            None => Reply::Miss,
        }
    }
}

/// What is next among a tick's settlements.
pub(super) enum Next<'a> {
    /// The last damage of this one is on a life that goes on. It counts unless the game [rules](Settlements::rule) so.
    Hit(&'a Settlement),
    /// This one has no more strikes.
    Done(Settlement),
}

#[derive(Default)]
pub(super) struct Settlements {
    queue: VecDeque<Settlement>,
    /// When the shots were fired that have killed each character in this tick.
    killed_at: BTreeMap<PlayerId, ServerTime>,
    /// The hits that a death may still be put down to, oldest first.
    recent: VecDeque<RecentHit>,
    /// Those who have left since the last snapshot, and so are still on the stage.
    pub(super) departed: BTreeSet<PlayerId>,
}

struct RecentHit {
    at: ServerTime,
    victim: PlayerId,
    shot: (PlayerId, u32),
}

impl Settlements {
    pub(super) fn push(&mut self, settlement: Settlement) {
        self.queue.push_back(settlement);
    }

    /// Sorts them by when they were fired, so that the order of joining decides nothing.
    pub(super) fn start(&mut self, now: ServerTime) {
        self.recent.retain(|hit| now.0 - hit.at.0 <= KILLS_WITHIN);
        self.killed_at.clear();
        self.queue.make_contiguous().sort_by(|one, other| one.at.0.total_cmp(&other.at.0));
    }

    pub(super) fn next(&mut self, rulebook: &Rulebook, stage: &Stage, now: ServerTime) -> Option<Next<'_>> {
        let settlement = self.queue.front_mut()?;
        let killed_at = self.killed_at.get(&settlement.shooter);
        // A true tie is a trade whatever the rules, and a projectile outlives its owner.
        let is_too_late =
            !rulebook.trades && !settlement.is_projectile && killed_at.is_some_and(|&at| at < settlement.at);
        let trade = settlement.is_trade || (killed_at.is_some() && !settlement.is_projectile);
        while let Some((strike, exposure)) = settlement.strikes.pop_front() {
            let Some(hit) = stage.bullet_hit(&strike) else { continue };
            if is_too_late {
                settlement.refused.push((strike, Foul::DeadShooter));
                continue;
            }
            if rulebook.cover_limit.is_some_and(|limit| exposure.seconds_since_hit > limit) {
                settlement.refused.push((strike, Foul::BehindCover));
                continue;
            }
            let gone = !stage.is_living(&strike.hit) || self.departed.contains(&hit.victim);
            let behind_cover_ms = (exposure.seconds * 1000.0).round() as u16;
            let step = settlement.step;
            let amount = if gone { 0.0 } else { strike.damage };
            let damage = Damage { hit, amount, gone, splash: strike.is_splash, trade, behind_cover_ms, step };
            settlement.damage.push((strike, damage, exposure));
            if !gone {
                return self.queue.front().map(Next::Hit);
            }
        }
        let shot = (settlement.shooter, settlement.command);
        self.recent.extend(settlement.hurt().map(|victim| RecentHit { at: now, victim, shot }));
        self.queue.pop_front().map(Next::Done)
    }

    /// Changes the amount of the latest [hit](Next::Hit), or with `None` refuses it.
    pub(super) fn rule(&mut self, amount: Option<f32>) {
        let Some(settlement) = self.queue.front_mut() else { return };
        let Some((strike, damage, exposure)) = settlement.damage.pop() else { return };
        match amount {
            Some(amount) => settlement.damage.push((strike, Damage { amount, ..damage }, exposure)),
            None => settlement.refused.push((strike, Foul::Overruled)),
        }
    }

    /// Notes that `victim` has died among the hits of a tick.
    pub(super) fn note_kill(&mut self, victim: PlayerId) {
        if let Some(settlement) = self.queue.front() {
            self.killed_at.entry(victim).or_insert(settlement.at);
        }
    }

    /// Returns the shooter and the command of the last shot that has hurt `victim`, if that has just happened.
    pub(super) fn take_killer(&mut self, victim: PlayerId) -> Option<(PlayerId, u32)> {
        let current = self.queue.front().filter(|settlement| settlement.hurt().any(|hurt| hurt == victim));
        let earlier = self.recent.iter().rfind(|hit| hit.victim == victim).map(|hit| hit.shot);
        self.recent.retain(|hit| hit.victim != victim);
        current.map(|settlement| (settlement.shooter, settlement.command)).or(earlier)
    }
}
