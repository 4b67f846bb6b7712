//! What the server tells a shooter about a shot.

use hitreg::referee::Foul;
use hitreg::{Refusal, ViewError};
use serde::{Deserialize, Serialize};

use super::ids::PlayerId;

/// One bullet or pellet in one hitbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BulletHit {
    /// Which pellet, or which victim of a swing or of a bullet that penetrates, counted from 0.
    pub pellet: u8,
    /// Who was hit.
    pub victim: PlayerId,
    /// The hitbox's position in the rig. See [`Harness::hitbox_name`](crate::Harness::hitbox_name).
    pub hitbox: u8,
}

/// A hit that the server confirmed, and what it did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "ApplyDamage")]
pub struct Damage {
    /// What was hit.
    pub hit: BulletHit,
    /// The weapon's damage for that hitbox, or what the [game's rules](crate::GameMode::on_hit) made of that.
    pub amount: f32,
    /// The life that was hit had already ended, so nobody lost health.
    pub gone: bool,
    /// It came from a blast, not from the projectile itself.
    pub splash: bool,
    /// The shooter had died by the time that the shot arrived.
    pub trade: bool,
    /// For how many milliseconds the victim had been behind cover when the shot arrived. It is measured only under a
    /// [cover limit](crate::Rules::cover_limit) or an [audit](crate::Rules::audit_shots).
    pub behind_cover_ms: u16,
    /// The step of its shot in which it was dealt, counted from 0.
    pub(crate) step: u16,
}

/// What the server tells a shooter about one shot: its verdict, and the damage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reply {
    /// At least one bullet hit.
    Hit(Vec<Damage>),
    /// None hit, and something stood before the victim.
    Blocked,
    /// None hit.
    Miss,
    /// It was not judged.
    Refused(Reason),
}

/// Why the server refused a shot or a score request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The library refused the time or the trace.
    #[error(transparent)]
    Rewind(#[from] Refusal),
    /// The request names a shot that was not fired, or that ended seconds ago and is forgotten.
    #[error("that shot was not fired, or is forgotten")]
    UnknownShot,
    /// There is no such weapon, or the request is of another kind than the weapon that fired.
    #[error("the weapon does not exist, or does not make that kind of request")]
    WrongWeapon,
    /// The trigger was pulled before the weapon's delay had passed.
    #[error("the weapon fired faster than it can")]
    RateOfFire,
    /// The trigger was pulled during a reload.
    #[error("the magazine was empty")]
    NoAmmunition,
    /// The shooter was dead.
    #[error("the shooter was dead")]
    DeadShooter,
    /// The shot starts too far from the shooter.
    #[error("the shot starts too far from the shooter")]
    FarMuzzle,
    /// The shot starts beyond a wall from the shooter.
    #[error("the shot starts beyond a wall")]
    MuzzleBehindWall,
    /// The time is not in the form that the server's method takes.
    #[error("the time is not in the form that this server takes")]
    WrongTime,
    /// The victim had been behind cover for longer than the limit.
    #[error("the victim had been behind cover for too long")]
    BehindCover,
    /// The view is not one that the client could have drawn.
    #[error(transparent)]
    View(#[from] ViewError),
    /// The request names another time than the command that fired the shot, or flew that step.
    #[error("the request names another time than its command")]
    ChangedTime,
    /// The request has more pellets or victims than the weapon has pellets.
    #[error("the request has more pellets or victims than the weapon has pellets")]
    ExtraPellets,
    /// A hit location is off the line that the aim and the server's seed give.
    #[error("a hit location is off the line of its bullet")]
    WrongScatter,
    /// A hit location is beyond the weapon's range.
    #[error("a hit location is beyond the weapon's range")]
    OutOfRange,
    /// The projectile's velocity is not the one that the aim and the weapon give.
    #[error("the projectile's velocity is not its shot's")]
    WrongVelocity,
    /// The projectile has not flown that far yet, or did so too long ago.
    #[error("the projectile's flight time does not fit its shot")]
    WrongFlightTime,
    /// A datagram or call could not be read. This is only counted.
    #[error("a datagram or call could not be read")]
    Malformed,
    /// There has been a request for that shot, whatever came of it.
    #[error("that shot was already claimed")]
    AlreadyClaimed,
    /// Something stopped the projectile before the step that the request names.
    #[error("the projectile had been stopped before that step")]
    BeyondImpact,
    /// The [game's own rules](crate::GameMode::on_hit) let none of its hits count.
    #[error("the game's rules let none of its hits count")]
    Overruled,
}

impl From<Foul> for Reason {
    fn from(foul: Foul) -> Self {
        match foul {
            Foul::Rewind(refusal) => Self::Rewind(refusal),
            Foul::View(error) => Self::View(error),
            Foul::WrongTime => Self::WrongTime,
            Foul::ChangedTime => Self::ChangedTime,
            Foul::WrongWeapon => Self::WrongWeapon,
            Foul::RateOfFire => Self::RateOfFire,
            Foul::NoAmmunition => Self::NoAmmunition,
            Foul::FarMuzzle => Self::FarMuzzle,
            Foul::MuzzleBehindWall => Self::MuzzleBehindWall,
            Foul::UnknownShot => Self::UnknownShot,
            Foul::AlreadyClaimed | Foul::AlreadyJudged => Self::AlreadyClaimed,
            Foul::ExtraPellets => Self::ExtraPellets,
            Foul::WrongScatter => Self::WrongScatter,
            Foul::OutOfRange => Self::OutOfRange,
            Foul::WrongVelocity => Self::WrongVelocity,
            Foul::WrongFlightTime => Self::WrongFlightTime,
            Foul::BeyondImpact => Self::BeyondImpact,
            // This crate pins the library's version, and so knows every foul.
            _ => Self::Malformed,
        }
    }
}

impl Reason {
    /// A stable name for logs and counters, such as `too-old`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Rewind(refusal) => refusal.code(),
            Self::UnknownShot => "unknown-shot",
            Self::AlreadyClaimed => "already-claimed",
            Self::WrongWeapon => "wrong-weapon",
            Self::RateOfFire => "rate-of-fire",
            Self::NoAmmunition => "no-ammunition",
            Self::DeadShooter => "dead-shooter",
            Self::FarMuzzle => "far-muzzle",
            Self::MuzzleBehindWall => "muzzle-behind-wall",
            Self::BehindCover => "behind-cover",
            Self::ChangedTime => "changed-time",
            Self::ExtraPellets => "extra-pellets",
            Self::WrongScatter => "wrong-scatter",
            Self::OutOfRange => "out-of-range",
            Self::WrongVelocity => "wrong-velocity",
            Self::WrongFlightTime => "wrong-flight-time",
            Self::BeyondImpact => "beyond-impact",
            Self::Overruled => "overruled",
            Self::Malformed => "malformed",
            Self::View(error) => error.code(),
            Self::WrongTime => "wrong-time",
        }
    }
}
