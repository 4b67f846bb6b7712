//! Why the referee refused something.

use serde::{Deserialize, Serialize};

use super::views::ViewError;
use crate::refusal::Refusal;

/// Why a server refused a command's view, a shot or a claim.
///
/// An honest client can get [`Refusal::TooOld`] on a bad link or in a hitch, [`AlreadyJudged`](Self::AlreadyJudged) on
/// any link, and [`WrongTime`](Self::WrongTime) for the commands that it sends before it has drawn anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Foul {
    /// The shot is too old, or the timeline cannot answer its time or trace.
    #[error(transparent)]
    Rewind(#[from] Refusal),
    /// The view is not one that the client could have drawn.
    #[error(transparent)]
    View(#[from] ViewError),
    /// The time is not in the form that the rulebook's [`RewindBy`](super::RewindBy) takes.
    #[error("the time is not in the form that this server takes")]
    WrongTime,
    /// A claim names another time than its shot did, or than the command that flew its last step.
    #[error("the claim names another time than its command")]
    ChangedTime,
    /// There is no such weapon, or it does not make this kind of claim.
    #[error("the weapon does not exist, or does not make that kind of claim")]
    WrongWeapon,
    /// The weapon's delay has not passed.
    #[error("the weapon fired faster than it can")]
    RateOfFire,
    /// The magazine is being reloaded.
    #[error("the magazine was empty")]
    NoAmmunition,
    /// The shot starts outside every [`MuzzleZone`](super::MuzzleZone), or a claim starts elsewhere than its shot.
    #[error("the shot starts too far from the shooter")]
    FarMuzzle,
    /// The shot starts beyond a wall from the shooter.
    #[error("the shot starts beyond a wall")]
    MuzzleBehindWall,
    /// The claim names a shot that was not fired, or that ended seconds ago and is forgotten.
    #[error("that shot was not fired, or is forgotten")]
    UnknownShot,
    /// There has been a claim for that shot, whatever came of it.
    #[error("that shot was already claimed")]
    AlreadyClaimed,
    /// The shot was refused, or the server traced it itself. The client cannot foresee that, so ignore the claim.
    #[error("the server has already judged that shot")]
    AlreadyJudged,
    /// The claim has more pellets or victims than the weapon has pellets.
    #[error("the claim has more pellets or victims than the weapon has pellets")]
    ExtraPellets,
    /// A hit location is off the line that the aim and the seed give.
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
    /// Something stopped the projectile before the step that the claim names.
    #[error("the projectile had been stopped before that step")]
    BeyondImpact,
    /// The life that fired the shot had ended, and the shot is no trade.
    #[error("the shooter was dead")]
    DeadShooter,
    /// The victim had been behind cover for longer than the limit.
    #[error("the victim had been behind cover for too long")]
    BehindCover,
    /// The game's own rules let none of the shot's hits count.
    #[error("the game's rules let none of its hits count")]
    Overruled,
    /// A datagram or call could not be read. This is only counted.
    #[error("a datagram or call could not be read")]
    Malformed,
    /// The weapon is not in the shooter's [loadout](super::Referee::set_loadout).
    #[error("the shooter does not have that weapon")]
    NotOwned,
    /// The weapon is not the one in the shooter's hand.
    #[error("the shooter is not holding that weapon")]
    NotHeld,
    /// The switch to the weapon is not over.
    #[error("the weapon was not raised yet")]
    NotRaised,
    /// An ability was used again too soon, or does not exist.
    #[error("the ability was not ready")]
    Cooldown,
    /// The server's own code has left out this call of the [`Referee`](super::Referee). The client is not at fault.
    #[error("the server has left out a call of Referee::{0}")]
    Forgotten(#[serde(skip)] &'static str),
    /// The server's own code has given one referee both commands and `handle_request`, which would count shots twice.
    #[error("the server has given one referee both commands and handle_request")]
    Mixed,
}

impl Foul {
    /// A stable name for logs and counters, such as `rate-of-fire`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Rewind(refusal) => refusal.code(),
            Self::View(error) => error.code(),
            Self::WrongTime => "wrong-time",
            Self::ChangedTime => "changed-time",
            Self::WrongWeapon => "wrong-weapon",
            Self::RateOfFire => "rate-of-fire",
            Self::NoAmmunition => "no-ammunition",
            Self::FarMuzzle => "far-muzzle",
            Self::MuzzleBehindWall => "muzzle-behind-wall",
            Self::UnknownShot => "unknown-shot",
            Self::AlreadyClaimed => "already-claimed",
            Self::AlreadyJudged => "already-judged",
            Self::ExtraPellets => "extra-pellets",
            Self::WrongScatter => "wrong-scatter",
            Self::OutOfRange => "out-of-range",
            Self::WrongVelocity => "wrong-velocity",
            Self::WrongFlightTime => "wrong-flight-time",
            Self::BeyondImpact => "beyond-impact",
            Self::DeadShooter => "dead-shooter",
            Self::BehindCover => "behind-cover",
            Self::Overruled => "overruled",
            Self::Malformed => "malformed",
            Self::NotOwned => "not-owned",
            Self::NotHeld => "not-held",
            Self::NotRaised => "not-raised",
            Self::Cooldown => "cooldown",
            Self::Forgotten(_) => "forgotten-call",
            Self::Mixed => "mixed-calls",
        }
    }
}
