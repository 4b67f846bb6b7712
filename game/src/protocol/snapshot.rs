//! What the server tells a client about one tick.

use hitreg::nalgebra::{Isometry3, Point3, Vector2};
use hitreg::unreal::{NetQuantize, NetQuantize10, NetQuantize100, Rotator};
use hitreg::{ProjectilePath, Tick};
use hitreg_net::{MAX_CALL_BYTES, encoded_len};
use serde::{Deserialize, Serialize};

use super::command::{Facing, Ride};
use super::ids::{CoverId, PlayerId, ShotId, WeaponId};
use crate::rules::Rules;

/// The inputs of one character's pose. The server records exactly these, so both ends pose alike.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CharacterState {
    pub(crate) id: PlayerId,
    /// On the mover that it rides, if it does.
    pub(crate) feet: NetQuantize10,
    pub(crate) ride: Option<u8>,
    pub(crate) facing: Facing,
    pub(crate) playing: Playing,
    /// What played before, and how many 256ths of it are still mixed in.
    pub(crate) fading: Option<(Playing, u8)>,
    /// Wrapping counts, of which only a change matters.
    pub(crate) teleports: u8,
    pub(crate) respawns: u8,
    pub(crate) dead: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub(crate) gait: Gait,
    /// In 256ths of the clip.
    pub(crate) phase: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Gait {
    Idle,
    Run,
    Crouch,
    CrouchWalk,
    Jump,
}

/// A box that the server has spawned. The server records exactly this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CoverState {
    pub(crate) id: CoverId,
    pub(crate) extent: NetQuantize10,
    pub(crate) centre: NetQuantize10,
    /// Pitch, yaw and roll.
    pub(crate) degrees: NetQuantize100,
}

impl CoverState {
    pub(crate) fn pose(&self) -> Isometry3<f32> {
        let [pitch, yaw, roll] = self.degrees.vector().into();
        Isometry3::from_parts(self.centre.vector().into(), Rotator::new(pitch, yaw, roll).into())
    }
}

/// All that movement depends on, unrounded, so that a client's prediction matches the server bit for bit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    /// On the mover that it rides, if it does.
    pub(crate) feet: Point3<f32>,
    /// The mover that it last stood on.
    pub(crate) ride: Option<u8>,
    /// The tick at which it meets the movers. Each command adds one, and it is never behind a snapshot that they have
    /// acknowledged, so both ends count alike.
    pub(crate) clock: u32,
    /// Upward speed.
    pub(crate) rise: f32,
    /// Speed over the ground that is left of a push.
    pub(crate) drift: Vector2<f32>,
    pub(crate) grounded: bool,
    pub(crate) crouched: bool,
    pub(crate) dead: bool,
    /// Wrapping counts: of teleports, and of those and pushes together.
    pub(crate) teleports: u8,
    pub(crate) jolts: u8,
}

impl Body {
    pub(crate) fn a_tick_later(&self) -> Self {
        Self { clock: self.clock.saturating_add(1), ..*self }
    }

    pub(crate) fn acknowledge(&mut self, snapshot: Tick) {
        self.clock = self.clock.max(snapshot.0);
    }

    /// What its owner draws, `share` of the way to the next command.
    pub(crate) fn ride_at(&self, share: u8) -> Option<Ride> {
        self.ride.map(|mover| Ride { mover, clock: self.clock, share })
    }
}

/// What only a character's owner is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnState {
    pub(crate) commands_run: u32,
    pub(crate) body: Body,
    pub(crate) health: f32,
    /// A wrapping count. Both ends refill after the command that acknowledges a new one.
    pub(crate) resupplies: u8,
    /// Its commands are waiting on the server, because its clock runs fast.
    pub(crate) is_ahead: bool,
}

/// All that a client needs to extrapolate a projectile's flight, until it is told otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(crate) owner: PlayerId,
    pub(crate) shot: ShotId,
    pub(crate) weapon: WeaponId,
    pub(crate) tick: Tick,
    pub(crate) start: NetQuantize,
    pub(crate) velocity: NetQuantize100,
    pub(crate) falls: bool,
}

impl Launch {
    pub(crate) fn path(&self, rules: &Rules) -> Option<ProjectilePath> {
        let mut ballistics = rules.weapons.by_id(self.weapon)?.profile.ballistics(rules.tick_rate)?;
        ballistics.gravity *= f32::from(self.falls);
        ballistics.path(self.start.point(), self.velocity.vector()).ok()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snapshot {
    pub(crate) tick: Tick,
    pub(crate) own: OwnState,
    /// Everyone but the owner.
    pub(crate) others: Vec<CharacterState>,
    pub(crate) cover: Vec<CoverState>,
}

/// As much of a snapshot as fits one datagram. Every client gets the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SnapshotPart {
    pub(crate) tick: Tick,
    pub(crate) index: u8,
    pub(crate) count: u8,
    pub(crate) characters: Vec<CharacterState>,
    pub(crate) cover: Vec<CoverState>,
}

impl SnapshotPart {
    /// Room for a part's own header, and for the owner's state in the same datagram.
    const SPARE_BYTES: usize = 72;

    /// Cuts a snapshot into parts that each fit a call.
    pub(crate) fn cut(tick: Tick, characters: &[CharacterState], cover: &[CoverState]) -> impl Iterator<Item = Self> {
        let characters = Self::chunks(characters).map(|characters| (characters, Vec::new()));
        let parts: Vec<_> = characters.chain(Self::chunks(cover).map(|cover| (Vec::new(), cover))).collect();
        let count = parts.len() as u8;
        parts.into_iter().zip(0..).map(move |((characters, cover), index)| Self {
            tick,
            index,
            count,
            characters,
            cover,
        })
    }

    fn chunks<T: Serialize + Clone>(states: &[T]) -> impl Iterator<Item = Vec<T>> {
        let largest = states.iter().filter_map(encoded_len).max().unwrap_or(1);
        states.chunks((MAX_CALL_BYTES - Self::SPARE_BYTES) / largest).map(<[T]>::to_vec)
    }
}
