//! What a player does in one tick.

use hitreg::nalgebra::{Point3, Vector2};
use hitreg::unreal::Rotator;

use crate::protocol::{PlayerId, Stride};

/// What a player does in one tick. The default stands still.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// The direction to walk in, on the world's X and Y. A length of 1 or more is full speed.
    pub walk: Vector2<f32>,
    /// Where to look.
    pub aim: Aim,
    /// Whether to jump, if standing on something.
    pub jump: bool,
    /// Whether to crouch, which is slower. [`Rules::movement`](crate::Rules::movement) has the speeds.
    pub crouch: bool,
    /// Whether to lie down, which takes 0.4 s.
    pub prone: bool,
    /// Which way to lean: to the left if it is negative, and to the right if it is positive.
    pub lean: i8,
    /// The name of an [ability](crate::Rules::abilities) to use whenever it is ready.
    pub ability: Option<String>,
    /// The name of the weapon to hold. With none, a trigger that is held switches to its own weapon.
    pub weapon: Option<String>,
    /// Whether to aim down the sights.
    pub aims: bool,
    /// The name of the weapon whose trigger is held.
    pub trigger: Option<String>,
    /// The name of a weapon to reload before it is empty.
    pub reload: Option<String>,
    /// Opts out of lag compensation. See [`Rules::correct_opted_out`](crate::Rules::correct_opted_out).
    pub opt_out: bool,
    /// Leaves this shot's score request to you. See [`Client::server`](crate::Client::server).
    pub claim_by_hand: bool,
}

impl Controls {
    pub(super) fn stride(&self) -> Stride {
        Stride::new(self.walk, self.jump, self.crouch).tilting(self.prone, self.lean)
    }
}

/// Where a player looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// In a direction.
    Along(Rotator),
    /// At a point, from the frame's muzzle or from where this tick's movement leaves it.
    At(Point3<f32>),
    /// At the centre of a player's hitbox as it is drawn, by its position in their layout. While it is not drawn, the aim
    /// stays where it was.
    AtHitbox(PlayerId, usize),
}

impl Default for Aim {
    fn default() -> Self {
        Self::Along(Rotator::default())
    }
}
