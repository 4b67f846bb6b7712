//! The causes for which a shot can be disputed.

use std::fmt;

use serde::Serialize;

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
    /// The victim was dead at the time that was judged, or had died before the shot arrived.
    VictimDead,
    /// On the server, something stood before the victim.
    Blocked,
    /// On the server, the shot did not reach the victim.
    Missed,
    /// The client saw a hit, and no claim for it came within one window.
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
