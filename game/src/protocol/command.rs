//! One tick of a client. Every field is an integer or is checked, so no value of it is dangerous.

use hitreg::nalgebra::{Point3, Vector2};
use hitreg::referee::{self, Drawn};
use hitreg::unreal::{NetQuantize, Rotator};
use hitreg::{Tick, View};
use serde::{Deserialize, Serialize};

use super::ids::{ShotId, WeaponId};
use super::reply::BulletHit;

/// One tick of a client: its input, its view, its trigger and the snapshots that it acknowledges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub(crate) movement: Movement,
    pub(crate) facing: Facing,
    pub(crate) picture: Picture,
    pub(crate) trigger: Option<Trigger>,
    /// The weapon that it is charging.
    pub(crate) held: Option<WeaponId>,
    pub(crate) reload: Option<WeaponId>,
    /// Where its muzzle is, while it has a shot that moves with that.
    pub(crate) muzzle: Option<NetQuantize>,
    /// The whole snapshots that it has taken in since its last command.
    pub(crate) acknowledged: Vec<Tick>,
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

impl Command {
    /// It stands still, and says nothing.
    pub(crate) fn idle() -> Self {
        Self {
            movement: Movement::Stride(Stride::default()),
            facing: Facing::default(),
            picture: Picture { reported: Drawn::Nothing, audited: None, ride: None },
            trigger: None,
            held: None,
            reload: None,
            muzzle: None,
            acknowledged: Vec::new(),
            sightings: Vec::new(),
        }
    }
}

/// What a client says of one tick's or one frame's picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub(crate) reported: Drawn,
    /// Under an audit, the view that `reported` does not give. It is only recorded.
    pub(crate) audited: Option<View>,
    pub(crate) ride: Option<Ride>,
}

/// The mover that a client rides, and when it draws that: by its body's clock, ahead of its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ride {
    pub(crate) mover: u8,
    pub(crate) clock: u32,
    /// In 256ths of a tick.
    pub(crate) share: u8,
}

impl Ride {
    pub(crate) fn ticks(self) -> f64 {
        f64::from(self.clock) + f64::from(self.share) / 256.0
    }
}

impl Picture {
    pub(crate) fn view(self) -> Option<View> {
        if let Drawn::View(view) = self.reported { Some(view) } else { self.audited }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Movement {
    Stride(Stride),
    /// In place of the first stride that goes nowhere.
    Stop(Stop),
}

/// Where a client believes that it has come to rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub(crate) feet: Point3<f32>,
    pub(crate) crouch: bool,
    /// The count that it has heard of, so that a stop cannot undo a teleport or a push.
    pub(crate) jolts: u8,
}

impl Movement {
    pub(crate) fn stride(self) -> Stride {
        match self {
            Self::Stride(stride) => stride,
            Self::Stop(stop) => Stride { crouch: stop.crouch, ..Stride::default() },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stride {
    walk: [i8; 2],
    pub(crate) jump: bool,
    pub(crate) crouch: bool,
}

impl Stride {
    pub(crate) fn new(walk: Vector2<f32>, jump: bool, crouch: bool) -> Self {
        Self { walk: <[f32; 2]>::from(walk.cap_magnitude(1.0)).map(|part| (part * 127.0).round() as i8), jump, crouch }
    }

    /// At most 1 long, whatever was sent.
    pub(crate) fn walk(self) -> Vector2<f32> {
        Vector2::from(self.walk.map(|part| f32::from(part) / 127.0)).cap_magnitude(1.0)
    }

    pub(crate) fn is_walking(self) -> bool {
        self.walk != [0, 0]
    }
}

/// Yaw and pitch in 65,536ths of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Facing {
    pub(super) yaw: i16,
    pub(super) pitch: i16,
}

impl Facing {
    const DEGREES_A_STEP: f32 = 360.0 / 65_536.0;

    pub(crate) fn rotator(self) -> Rotator {
        let degrees = |steps: i16| f32::from(steps) * Self::DEGREES_A_STEP;
        Rotator::new(degrees(self.pitch).clamp(-90.0, 90.0), degrees(self.yaw), 0.0)
    }
}

impl From<Rotator> for Facing {
    fn from(rotator: Rotator) -> Self {
        let wrapped = |degrees: f32| (degrees / Self::DEGREES_A_STEP).round() as i64 as i16;
        Self { yaw: wrapped(rotator.yaw), pitch: wrapped(rotator.pitch) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trigger {
    pub(crate) weapon: WeaponId,
    pub(crate) muzzle: NetQuantize,
    /// The frame that was on the screen, unless the shot was fired in its command's own picture.
    pub(crate) frame: Option<Picture>,
}

impl Trigger {
    pub(crate) fn aimed(self, facing: Facing) -> referee::Trigger {
        referee::Trigger::new(self.weapon.index(), self.muzzle.point(), facing.rotator().forward())
    }
}
