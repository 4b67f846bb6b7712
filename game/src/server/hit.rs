//! What a game's rules are told of a hit.

use hitreg::weapons::Strike;

use crate::protocol::{PlayerId, PlayerState, ShotId};

/// A hit that has passed every check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConfirmedHit<'a> {
    /// Who fired.
    pub shooter: Combatant,
    /// Who was hit.
    pub victim: Combatant,
    /// The weapon's name.
    pub weapon: &'a str,
    /// Which of the shooter's shots.
    pub shot: ShotId,
    /// The hitbox, the place, and the weapon's damage there.
    pub strike: &'a Strike,
}

/// One of the two players in a hit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Combatant {
    /// Who they are.
    pub id: PlayerId,
    /// Their team and properties at the moment that the shooter saw.
    pub seen: PlayerState,
    /// The same, as they are now.
    pub now: PlayerState,
}
