//! What the server tells a client about one tick.

use hitreg::nalgebra::{Isometry3, Point3, Vector2};
use hitreg::protocol::{Facing, Ride};
use hitreg::unreal::{NetQuantize10, NetQuantize100, Rotator};
use hitreg::{PlayerId, Tick};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::columns::Table;

pub(crate) const MAX_CHARACTERS: usize = 512;

/// What every client is told of one tick.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    /// In the order of their ids.
    #[serde(serialize_with = "write_table", deserialize_with = "read_table")]
    pub(crate) characters: Vec<CharacterState>,
    pub(crate) cover: Vec<CoverState>,
}

fn write_table<S: Serializer>(characters: &[CharacterState], serializer: S) -> Result<S::Ok, S::Error> {
    let rows: Vec<Row> = characters.iter().enumerate().map(|(index, state)| state.row(index)).collect();
    Table::of(&rows).serialize(serializer)
}

fn read_table<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<CharacterState>, D::Error> {
    let rows = Table::deserialize(deserializer)?.rows(MAX_CHARACTERS);
    let read = |rows: Vec<Row>| rows.into_iter().zip(0..).map(CharacterState::from_row).collect();
    rows.and_then(read).ok_or_else(|| de::Error::custom("it is not a table of characters"))
}

/// The inputs of one character's pose. The server records exactly these, so both ends pose alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CharacterState {
    pub(crate) id: PlayerId,
    /// The character's position among the kinds of target, unless it has a player's rig.
    pub(crate) kind: Option<u8>,
    /// On the mover that it rides, if it does.
    pub(crate) feet: NetQuantize10,
    pub(crate) ride: Option<u8>,
    pub(crate) facing: Facing,
    pub(crate) tilt: Tilt,
    pub(crate) playing: Playing,
    /// What played before, and how many 256ths of it are still mixed in.
    pub(crate) fading: Option<(Playing, u8)>,
}

impl CharacterState {
    /// How much of the pose is a crouch, from 0 to 1.
    pub(crate) fn crouch(&self) -> f32 {
        let (earlier, weight) = self.fading.unwrap_or((self.playing, 0));
        let [earlier, playing] = [earlier, self.playing].map(|playing| f32::from(playing.gait.is_crouch()));
        playing + (earlier - playing) * f32::from(weight) / 256.0
    }

    /// Ids rise with `index`, so their column is often empty.
    fn row(&self, index: usize) -> Row {
        let [x, y, z] = self.feet.steps();
        [
            (self.id.0 as i32).wrapping_sub(index as i32),
            self.kind.map_or(-1, i32::from),
            x,
            y,
            z,
            self.ride.map_or(-1, i32::from),
            self.facing.yaw.into(),
            self.facing.pitch.into(),
            self.tilt.lean.into(),
            self.tilt.prone.into(),
            self.playing.number(),
            self.fading.map_or(-1, |(earlier, weight)| earlier.number() << 8 | i32::from(weight)),
        ]
    }

    fn from_row((row, index): (Row, i32)) -> Option<Self> {
        let [id, kind, x, y, z, ride, yaw, pitch, lean, prone, playing, fading] = row;
        Some(Self {
            id: PlayerId(id.wrapping_add(index) as u32),
            kind: kind.try_into().ok(),
            feet: NetQuantize10::from_steps([x, y, z]),
            ride: ride.try_into().ok(),
            facing: Facing { yaw: yaw as i16, pitch: pitch as i16 },
            tilt: Tilt { lean: lean as i8, prone: prone as i8 },
            playing: Playing::from_number(playing)?,
            fading: Playing::from_number(fading >> 8).map(|earlier| (earlier, fading as u8)),
        })
    }
}

type Row = [i32; 12];

/// How far a character leans to the right, and how far they have lain down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tilt {
    pub(crate) lean: i8,
    pub(crate) prone: i8,
}

impl Tilt {
    pub(crate) const FULL: i8 = 120;

    pub(crate) fn lean_share(self) -> f32 {
        f32::from(self.lean) / f32::from(Self::FULL)
    }

    pub(crate) fn prone_share(self) -> f32 {
        f32::from(self.prone) / f32::from(Self::FULL)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Playing {
    pub(crate) gait: Gait,
    /// In 256ths of the clip.
    pub(crate) phase: u8,
}

impl Playing {
    fn number(self) -> i32 {
        (self.gait as i32) << 8 | i32::from(self.phase)
    }

    fn from_number(number: i32) -> Option<Self> {
        let gaits = [Gait::Idle, Gait::Run, Gait::Crouch, Gait::CrouchWalk, Gait::Jump];
        Some(Self { gait: gaits.into_iter().find(|&gait| gait as i32 == number >> 8)?, phase: number as u8 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    Idle,
    Run,
    Crouch,
    CrouchWalk,
    Jump,
}

impl Gait {
    pub(crate) fn is_crouch(self) -> bool {
        matches!(self, Self::Crouch | Self::CrouchWalk)
    }
}

/// A piece of cover that the server has [spawned](crate::Match::spawn_cover).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CoverId(pub(crate) u32);

/// A box that the server has spawned. The server records exactly this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CoverState {
    pub(crate) id: CoverId,
    pub(crate) extent: NetQuantize10,
    pub(crate) centre: NetQuantize10,
    /// Pitch, yaw and roll.
    pub(crate) degrees: NetQuantize100,
    /// Whose shots pass through it.
    pub(crate) owner: Option<PlayerId>,
    pub(crate) team: Option<u8>,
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
    pub(crate) tilt: Tilt,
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
        self.ride.map(|vehicle| Ride { vehicle, tick: self.clock, share })
    }
}

/// What only a character's owner is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnState {
    pub(crate) body: Body,
    pub(crate) health: f32,
}
