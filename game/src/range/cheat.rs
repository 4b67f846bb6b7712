//! The ways in which one client of the range can cheat.

use serde::Serialize;

/// A way to cheat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cheat {
    /// Shoot at what was drawn 50 to 200 ms ago.
    Backtrack,
    /// Name snapshots that have not arrived.
    Future,
    /// Blend two snapshots that are not neighbours.
    StretchedView,
    /// Shoot from right in front of the victim.
    FarMuzzle,
    /// Claim hits through walls.
    Wallbang,
    /// Fire in every tick.
    RapidFire,
    /// Claim each hit five times.
    Replay,
    /// Add pellets to a shotgun's.
    ExtraPellets,
    /// Put every pellet on the victim.
    TightSpread,
    /// Claim that a projectile arrived at once.
    FastBullet,
    /// Claim a single bullet as a shotgun's volley.
    WeaponSwap,
    /// Claim hits on oneself.
    SelfHit,
    /// Run a fast clock, and claim to have stopped further on.
    SpeedHack,
}

/// What came of a [`Cheat`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheatScore {
    /// Forged shots, or for a speed hack, ticks with a forged command.
    pub attempts: u64,
    /// Forged shots that did damage, or for a speed hack, slacks gained beyond the first.
    pub succeeded: u64,
    /// The most that a speed hack got ahead of an honest runner.
    pub gained_cm: f32,
}
