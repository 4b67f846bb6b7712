//! The true course of a match, for whoever checks the referee from outside.

use hitreg::nalgebra::Point3;
use hitreg::protocol::Facing;
use hitreg::server::Turn;
use hitreg::weapons::Strike;

use crate::protocol::{Body, CharacterState, Movement, PlayerId, ShotId};
use crate::world::Terrain;

/// Something that truly happened to a player.
pub(crate) enum Fact {
    /// A turn has changed their body from the first to the second.
    Moved([Body; 2]),
    /// That turn, whose command has this number, has used an ability.
    Used(usize, u32),
    /// That turn has pulled a trigger.
    Fired { shot: ShotId, facing: Facing, claimed_muzzle: Point3<f32>, true_muzzle: Point3<f32> },
    /// One of their shots has hurt someone.
    Hit { shot: ShotId, victim: PlayerId, weapon: String, strike: Strike },
    /// A tick has ended, with what the others may be sent and what is true.
    Shown(CharacterState, Body),
    /// They have been given full magazines and reserves.
    Refilled,
    /// They have been given a loadout of these names, in lower case.
    Given(Vec<String>),
}

impl Fact {
    pub(super) fn of_turn(
        turn: &Turn<Movement>,
        step: [Body; 2],
        terrain: &Terrain,
    ) -> impl Iterator<Item = Self> + use<> {
        let facing = turn.facing;
        let fired = turn.fires_from.map(|claimed_muzzle| {
            // A gun may be drawn back as far as the eye.
            let eye = terrain.eye_of(&step[1], facing);
            let gun = terrain.muzzle_of(&step[1], facing) - eye;
            let reach = ((claimed_muzzle - eye).dot(&gun) / gun.norm_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            Self::Fired { shot: ShotId(turn.command), facing, claimed_muzzle, true_muzzle: eye + gun * reach }
        });
        let used = turn.modifiers.ability.map(|ability| Self::Used(ability, turn.command));
        [Some(Self::Moved(step)), used, fired].into_iter().flatten()
    }
}
