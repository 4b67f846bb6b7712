//! Why a request was not judged.

use serde::{Deserialize, Serialize};

/// Why a request was not judged. A miss is a verdict, not a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The request names a character that is not recorded.
    #[error("the request names a character that is not recorded")]
    UnknownCharacter,
    /// The time is later than the newest frame.
    #[error("the time is later than the newest frame")]
    Future,
    /// The time is older than the history window.
    #[error("the time is older than the history window")]
    TooOld,
    /// The time is inside the window, but no character that the request names existed then.
    #[error("nothing that the request names has a frame at that time")]
    NoHistory,
    /// The time is not a number, or the view's ticks are reversed, too far apart or were never recorded.
    #[error("the time is not a number, or the view names ticks that cannot be blended")]
    BadTime,
    /// A point, velocity or size is not finite, or is out of range.
    #[error("a point, velocity or size is not finite, or is out of range")]
    BadTrace,
    /// The request has too many pellets, victims or projectile steps.
    #[error("the request has too many pellets, victims or projectile steps")]
    TooLarge,
    /// The shooter names itself as the victim.
    #[error("the shooter names itself as the victim")]
    SelfHit,
}

impl Refusal {
    /// A stable name for logs and counters, such as `too-old`.
    pub fn code(self) -> &'static str {
        match self {
            Self::UnknownCharacter => "unknown-character",
            Self::Future => "future",
            Self::TooOld => "too-old",
            Self::NoHistory => "no-history",
            Self::BadTime => "bad-time",
            Self::BadTrace => "bad-trace",
            Self::TooLarge => "too-large",
            Self::SelfHit => "self-hit",
        }
    }
}
