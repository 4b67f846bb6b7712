//! What other clients are told of a projectile.

use serde::{Deserialize, Serialize};

use super::ids::{PlayerId, ShotId};
use crate::geometry::ProjectilePath;
use crate::referee::Rulebook;
use crate::time::Tick;
use crate::unreal::{NetQuantize, NetQuantize100};

/// All that a client needs to extrapolate a projectile's flight, until it is told otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(crate) owner: PlayerId,
    pub(crate) shot: ShotId,
    pub(crate) weapon: u8,
    pub(crate) tick: Tick,
    pub(crate) start: NetQuantize,
    pub(crate) velocity: NetQuantize100,
    pub(crate) falls: bool,
    /// The seconds after which its path meets a wall. It is drawn there until there is more news.
    pub(crate) stops_after: f32,
}

impl Launch {
    pub(crate) fn path(&self, rulebook: &Rulebook) -> Option<ProjectilePath> {
        let mut ballistics = rulebook.weapons.get(usize::from(self.weapon))?.profile.ballistics(rulebook.tick_rate)?;
        ballistics.gravity *= f32::from(self.falls);
        let units = rulebook.units();
        ballistics.path(units.of_wire(self.start), units.of_wire(self.velocity).coords).ok()
    }
}
