//! What the server tells a shooter about a shot.

use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use crate::referee::Foul;

/// One bullet or pellet in one hitbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BulletHit {
    /// Which pellet, or which victim of a swing or of a bullet that penetrates, counted from 0.
    pub pellet: u8,
    /// Who was hit.
    pub victim: PlayerId,
    /// The hitbox's position in the victim's layout.
    pub hitbox: u8,
}

/// A hit that the server confirmed, and what it did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "ApplyDamage")]
pub struct Damage {
    /// What was hit.
    pub hit: BulletHit,
    /// The weapon's damage for that hitbox, or what the [game's rules](crate::ServerEnd::rule_on) made of that.
    /// It is 0 if the life was `gone`.
    pub amount: f32,
    /// The life that was hit had already ended, so nobody lost health.
    pub gone: bool,
    /// Whether it came from a blast, not from the projectile itself.
    pub splash: bool,
    /// The shooter had died by the time that the shot arrived.
    pub trade: bool,
    /// For how many milliseconds the victim had been behind cover when the shot arrived.
    pub behind_cover_ms: u16,
    /// The step of its shot in which it was dealt, counted from 0.
    pub step: u16,
}

/// What the server tells a shooter about one shot: its verdict, and the damage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reply {
    /// At least one bullet hit.
    Hit(Vec<Damage>),
    /// None hit, and something stood before the victim, or a teammate was in the way.
    Blocked,
    /// None hit.
    Miss,
    /// The shot was not judged.
    Refused(Foul),
}
