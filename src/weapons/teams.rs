//! What a shot does to its shooter's teammates.

use hecs::Entity;

use super::damage::Strike;
use crate::past::Viewpoint;

/// What becomes of a shot that meets a teammate. It holds for rays, swings, projectiles, blasts and homing alike. A weapon
/// that heals always meets them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "FriendlyFire")]
pub enum Teammates {
    /// They are hit as anyone is.
    #[default]
    TakeHits,
    /// They stop it, and take no damage and no push.
    Block,
    /// The shot passes through them.
    LetThrough,
}

/// The team that a shot was fired for, and the rule for it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side {
    pub(crate) team: Option<u8>,
    pub(crate) rule: Teammates,
}

impl Side {
    pub(crate) fn new(team: Option<u8>, rule: Teammates, healing: f32) -> Self {
        Self { team, rule: if healing > 0.0 { Teammates::TakeHits } else { rule } }
    }

    pub(crate) fn aim(self, viewpoint: &mut Viewpoint) {
        viewpoint.fire_for(self.team, self.rule == Teammates::LetThrough);
    }

    pub(crate) fn spares(self, team: Option<u8>) -> bool {
        self.rule != Teammates::TakeHits && self.team.is_some() && self.team == team
    }

    /// Takes out and returns each strike on a teammate who is spared, and makes the others on teammates heal. A
    /// shooter's own blast is left as it is.
    pub(crate) fn apply(self, strikes: &mut Vec<Strike>, shooter: Option<Entity>, healing: f32) -> Vec<Strike> {
        let is_spared = |strike: &mut Strike| {
            strike.team = self.team;
            let is_teammate =
                self.team.is_some() && strike.hit.team() == self.team && Some(strike.hit.victim) != shooter;
            if is_teammate && healing > 0.0 {
                strike.damage = -healing;
                strike.push = Default::default();
            }
            is_teammate && self.rule != Teammates::TakeHits
        };
        strikes.extract_if(.., is_spared).collect()
    }
}
