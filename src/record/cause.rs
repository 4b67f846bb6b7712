//! Why a shot is disputed.

use std::fmt;

use serde::Serialize;

use super::agreement::{Bullet, Effect, Fate};
use super::shot::ShotRecord;
use super::way::Role;

/// Why the server and the shooter's screen disagree about a hit. It is displayed and serialized as its
/// [code](Self::code).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// The shot arrived after its moment had left the history.
    TooOld,
    /// The shooter had died before firing.
    DeadShooter,
    /// The victim was already dead.
    VictimDead,
    /// On the server, something stood before the victim.
    Blocked,
    /// On the server, the shot did not reach the victim.
    Missed,
    /// The client saw a hit, and sent no claim for it.
    NeverClaimed,
    /// The game's own rules did not let it count. Its refusal has the code `overruled` or `behind-cover`.
    Overruled,
    /// The shot was refused for any other reason.
    Refused,
    /// The server hit another box of the victim.
    WrongBox,
    /// The server found a hit that the client did not see.
    Phantom,
}

impl Cause {
    /// Every cause.
    pub const ALL: &[Self] = &[
        Self::TooOld,
        Self::DeadShooter,
        Self::VictimDead,
        Self::Blocked,
        Self::Missed,
        Self::NeverClaimed,
        Self::Overruled,
        Self::Refused,
        Self::WrongBox,
        Self::Phantom,
    ];

    /// A stable name for filters and counters, such as `too-old`.
    pub fn code(self) -> &'static str {
        match self {
            Self::TooOld => "too-old",
            Self::DeadShooter => "dead-shooter",
            Self::VictimDead => "victim-dead",
            Self::Blocked => "blocked",
            Self::Missed => "missed",
            Self::NeverClaimed => "never-claimed",
            Self::Overruled => "overruled",
            Self::Refused => "refused",
            Self::WrongBox => "wrong-box",
            Self::Phantom => "phantom",
        }
    }

    /// Words that can follow "because".
    pub fn meaning(self) -> &'static str {
        match self {
            Self::TooOld => "it arrived after its moment had left the history",
            Self::DeadShooter => "the shooter had died on the server by then",
            Self::VictimDead => "the victim was already dead",
            Self::Blocked => "something stood before the victim on the server",
            Self::Missed => "a hit on the screen was a miss on the server",
            Self::NeverClaimed => "the client never claimed the hit",
            Self::Overruled => "the game's rules did not let the hit count",
            Self::Refused => "the server refused the shot",
            Self::WrongBox => "the server hit another box of the victim",
            Self::Phantom => "the server found a hit that the client did not see",
        }
    }

    pub(super) fn of_refusal(code: &str) -> Self {
        match code {
            "too-old" => Self::TooOld,
            "dead-shooter" => Self::DeadShooter,
            "overruled" | "behind-cover" => Self::Overruled,
            _ => Self::Refused,
        }
    }

    /// Whether a refusal is what the game means to happen, and so says nothing of lag compensation.
    pub(super) fn is_rightful(self) -> bool {
        matches!(self, Self::DeadShooter | Self::Overruled)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.code())
    }
}

impl ShotRecord {
    /// Why it is disputed, with each cause once. It is empty if the shot is not.
    pub fn causes(&self) -> Vec<Cause> {
        let Some((seen, comparison)) = self.comparison() else { return Vec::new() };
        let of_seen = seen.iter().zip(&comparison.fates).filter_map(|(seen, fate)| match fate {
            Fate::Confirmed => None,
            Fate::WrongBox => Some(Cause::WrongBox),
            Fate::Gone => Some(Cause::VictimDead),
            Fate::RuledOut(cause) => Some(*cause),
            Fate::Lost => Some(self.why_lost(seen)),
        });
        let mut causes: Vec<Cause> = of_seen.collect();
        causes.extend((comparison.agreement.phantom > 0).then_some(Cause::Phantom));
        causes.sort_unstable();
        causes.dedup();
        causes
    }

    fn why_lost(&self, seen: &Bullet) -> Cause {
        let was_stopped_short = self.stopped_by.as_ref().is_some_and(|obstacle| *obstacle != seen.victim);
        match self.refusal_code() {
            Some("beyond-impact") if was_stopped_short => return Cause::Blocked,
            Some(code) if !Cause::of_refusal(code).is_rightful() => return Cause::of_refusal(code),
            _ => {}
        }
        let was_dead = self.bodies().any(|(name, body)| name == seen.victim && body.is_dead);
        let is_gone = |(hit, effect): &(Bullet, Effect)| hit.victim == seen.victim && *effect == Effect::Gone;
        let has_pellets = self.request.as_ref().is_some_and(|request| request.has_pellets());
        let pellet = seen.pellet.filter(|_| has_pellets).map(usize::from);
        let mut blocks = self.contacts.iter().filter(|contact| contact.role == Role::Blocked);
        if !self.counted {
            Cause::NeverClaimed
        } else if was_dead || self.found().iter().any(is_gone) {
            Cause::VictimDead
        } else if blocks.any(|contact| pellet.is_none_or(|pellet| pellet == contact.bullet))
            || (pellet.is_none() && self.verdict.blocked_by.is_some())
        {
            Cause::Blocked
        } else {
            Cause::Missed
        }
    }
}
