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
    /// Store two seconds of shots and send them at once, by view and opted out in turn.
    LagSwitch,
    /// Claim a projectile beyond the player that stopped it.
    ThroughCover,
    /// Send the legal commands that cost the server most.
    Flood,
    /// Withhold acknowledgements, and shoot at the held picture. It cannot be told from a bad link.
    HoldView,
    /// Run the view slow until it trails as far as it may. It cannot be told from a bad link.
    DragView,
    /// Acknowledge a teleport late, and fire from the old place.
    GhostMuzzle,
    /// Pose as a distant player, and fire long after dying.
    DeadTrade,
    /// Move at a run while crouched, by reporting stops.
    StopWalk,
    /// Use up a shotgun's bad patterns with another weapon.
    SeedHunt,
    /// Jump, and then send next to no commands.
    Hover,
    /// Stand only between two snapshots, and fire then.
    CrouchTap,
}

/// What came of a [`Cheat`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheatScore {
    /// Forged shots, or for a speed hack or a flood, ticks with a forged command. The last six cheats count both.
    pub attempts: u64,
    /// Forged shots that did damage. For a speed hack, slacks gained beyond the first. For a flood, ticks that cost
    /// over ten times the worst of an honest twin whose link stalls. For the last six, the times that the oracle of a
    /// [`Hunt`](crate::range::Hunt) saw a gain.
    pub succeeded: u64,
    /// The most that a speed hack got ahead of an honest runner.
    pub gained_cm: f32,
    /// How much further back the hits of a held or dragged view were judged than an honest twin's, on average.
    pub gained_ms: f32,
}
