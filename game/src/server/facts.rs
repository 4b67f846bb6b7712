//! The true course of a match, for whoever checks the referee from outside.

use hitreg::nalgebra::Point3;
use hitreg::protocol::Facing;
use hitreg::weapons::Strike;

use crate::protocol::{Body, CharacterState, PlayerId, ShotId};

/// Something that truly happened to a player.
pub(crate) enum Fact {
    /// A turn has changed their body from the first to the second.
    Moved([Body; 2]),
    /// That turn has pulled a trigger.
    Fired { shot: ShotId, facing: Facing, claimed_muzzle: Point3<f32>, true_muzzle: Point3<f32> },
    /// One of their shots has hurt someone.
    Hit { shot: ShotId, victim: PlayerId, weapon: String, strike: Strike },
    /// A tick has ended, with what the others may be sent and what is true.
    Shown(CharacterState, Body),
    /// They have been given full magazines and reserves.
    Refilled,
}
