//! One tick of a client. Every field is an integer or is checked, so no value of it is dangerous.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::ids::ShotId;
use super::reply::BulletHit;
use crate::referee::{Drawn, Trigger};
use crate::time::{Tick, View};
use crate::units::Units;
use crate::unreal::{NetQuantize, Rotator};

pub(crate) const MAX_INPUT_BYTES: usize = 256;

/// One tick of a client: its input, its view, its trigger and the snapshots that it acknowledges.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The game's own input, from [`hitreg_net::to_bytes`].
    #[serde(with = "serde_bytes")]
    pub input: Vec<u8>,
    /// Where the player looks, and aims any shot of this command.
    pub facing: Facing,
    /// What the client draws.
    pub picture: Picture,
    /// The shot that it fires.
    pub trigger: Option<TriggerPull>,
    /// The whole snapshots that it has taken in since its last command.
    pub acknowledged: Vec<Tick>,
    /// The weapon that it switches to.
    pub switch_to: Option<u8>,
    /// The ability that it uses.
    pub ability: Option<u8>,
    /// Whether it aims down the sights.
    pub(crate) aims: bool,
    /// The weapon that it is charging.
    pub(crate) held: Option<u8>,
    pub(crate) reload: Option<u8>,
    /// Where its muzzle is, while it has a shot that moves with that.
    pub(crate) muzzle: Option<NetQuantize>,
    /// Where its eye is, if it has seen a blast of its own.
    pub(crate) eye: Option<NetQuantize>,
    pub(crate) sightings: Vec<Sighting>,
}

/// What a client has seen of one of its shots since its last command. It is only recorded, and never believed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub(crate) shot: ShotId,
    pub(crate) hits: Vec<BulletHit>,
    /// Whether the shot has ended on its screen.
    pub(crate) is_over: bool,
}

/// What a client says of one tick's or one frame's picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// The moment that it shows.
    pub drawn: Drawn,
    /// Under an audit, the view that `drawn` does not give. It is only recorded.
    pub(crate) audited: Option<View>,
    pub(crate) ride: Option<Ride>,
}

impl Picture {
    pub(crate) fn view(self) -> Option<View> {
        if let Drawn::View(view) = self.drawn { Some(view) } else { self.audited }
    }
}

/// The vehicle that a client rides, and when it draws that: by its own prediction, ahead of its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ride {
    /// The game's own number for the vehicle.
    pub vehicle: u8,
    /// The tick whose pose of it is drawn.
    pub tick: u32,
    /// How far that has gone towards the next tick's, in 256ths.
    pub share: u8,
}

/// A direction in 65,536ths of a turn, about the world's up axis. Both ends aim by this, so that they trace one ray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facing {
    /// To the right.
    pub yaw: i16,
    /// Upwards.
    pub pitch: i16,
}

impl Facing {
    const DEGREES_A_STEP: f32 = 360.0 / 65_536.0;

    /// The same in degrees.
    pub fn rotator(self) -> Rotator {
        let degrees = |steps: i16| f32::from(steps) * Self::DEGREES_A_STEP;
        Rotator::new(degrees(self.pitch).clamp(-90.0, 90.0), degrees(self.yaw), 0.0)
    }

    /// Returns `None` if `aim` has no direction.
    pub(crate) fn along(aim: Vector3<f32>, units: &Units) -> Option<Self> {
        let has_direction = aim.norm() > 0.0 && aim.norm().is_finite();
        has_direction.then(|| Rotator::facing(units.to_unreal().vector(aim)).into())
    }

    pub(crate) fn direction(self, units: &Units) -> Vector3<f32> {
        units.to_unreal().direction_back(self.rotator().forward())
    }
}

impl From<Rotator> for Facing {
    fn from(rotator: Rotator) -> Self {
        let wrapped = |degrees: f32| (degrees / Self::DEGREES_A_STEP).round() as i64 as i16;
        Self { yaw: wrapped(rotator.yaw), pitch: wrapped(rotator.pitch) }
    }
}

/// A [`Trigger`] as a command carries it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TriggerPull {
    /// The weapon's position in the rulebook.
    pub weapon: u8,
    /// Where the shot starts.
    pub muzzle: NetQuantize,
    /// The frame that was on the screen, unless the shot was fired in its command's own picture.
    pub frame: Option<Picture>,
}

impl TriggerPull {
    /// The trigger that both ends make of it, in a command that has `facing`.
    pub fn aimed(self, facing: Facing, units: &Units) -> Trigger {
        let mut trigger = Trigger::new(self.weapon.into(), units.of_wire(self.muzzle), facing.direction(units));
        trigger.frame = self.frame.map(|frame| frame.drawn);
        trigger
    }
}
