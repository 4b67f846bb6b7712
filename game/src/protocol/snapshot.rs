//! What the server tells a client about one tick.

use hitreg::nalgebra::{Isometry3, Point3, Vector2};
use hitreg::unreal::{NetQuantize, NetQuantize10, NetQuantize100, Rotator};
use hitreg::{ProjectilePath, Tick};
use hitreg_net::{MAX_CALL_BYTES, encoded_len};
use serde::{Deserialize, Serialize};

use super::columns::Table;
use super::command::{Facing, Ride};
use super::ids::{CoverId, PlayerId, ShotId, WeaponId};
use crate::rules::Rules;

/// The inputs of one character's pose. The server records exactly these, so both ends pose alike.
#[derive(Clone, Copy, Debug, PartialEq)]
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

impl CharacterState {
    /// Ids rise with `index`, so their column is often empty.
    fn row(&self, index: usize) -> Row {
        let [x, y, z] = self.feet.steps();
        [
            (self.id.0 as i32).wrapping_sub(index as i32),
            x,
            y,
            z,
            self.ride.map_or(-1, i32::from),
            self.facing.yaw.into(),
            self.facing.pitch.into(),
            self.playing.number(),
            self.fading.map_or(-1, |(earlier, weight)| earlier.number() << 8 | i32::from(weight)),
            self.teleports.into(),
            self.respawns.into(),
            self.dead.into(),
        ]
    }

    fn from_row(row: Row, index: usize) -> Option<Self> {
        let [id, x, y, z, ride, yaw, pitch, playing, fading, teleports, respawns, dead] = row;
        Some(Self {
            id: PlayerId(id.wrapping_add(index as i32) as u32),
            feet: NetQuantize10::from_steps([x, y, z]),
            ride: ride.try_into().ok(),
            facing: Facing { yaw: yaw as i16, pitch: pitch as i16 },
            playing: Playing::from_number(playing)?,
            fading: Playing::from_number(fading >> 8).map(|earlier| (earlier, fading as u8)),
            teleports: teleports as u8,
            respawns: respawns as u8,
            dead: dead != 0,
        })
    }
}

type Row = [i32; 12];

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
    content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Content {
    Characters(Table),
    Cover(Vec<CoverState>),
}

impl SnapshotPart {
    /// This leaves room for a part's own header, and for the owner's state in the same datagram.
    const CONTENT_BYTES: usize = MAX_CALL_BYTES - 48;

    /// Cuts a snapshot into parts that each fit a call.
    pub(crate) fn cut(tick: Tick, characters: &[CharacterState], cover: &[CoverState]) -> impl Iterator<Item = Self> {
        let rows: Vec<Row> = characters.iter().enumerate().map(|(index, state)| state.row(index)).collect();
        let characters = Table::cut(&rows, Self::CONTENT_BYTES).into_iter().map(Content::Characters);
        let largest = cover.iter().filter_map(encoded_len).max().unwrap_or(1);
        let cover = cover.chunks(Self::CONTENT_BYTES / largest).map(|states| Content::Cover(states.to_vec()));
        let contents: Vec<Content> = characters.chain(cover).collect();
        let count = contents.len() as u8;
        contents.into_iter().zip(0..).map(move |(content, index)| Self { tick, index, count, content })
    }

    /// Undoes [`cut`](Self::cut), given the parts in order. `None` if they hold what no server sends.
    pub(crate) fn join(parts: impl Iterator<Item = Self>) -> Option<(Vec<CharacterState>, Vec<CoverState>)> {
        let mut rows: Vec<Row> = Vec::new();
        let mut cover: Vec<CoverState> = Vec::new();
        for part in parts {
            match part.content {
                Content::Characters(table) => rows.extend(table.rows()?),
                Content::Cover(states) => cover.extend(states),
            }
        }
        let characters = rows.into_iter().enumerate().map(|(index, row)| CharacterState::from_row(row, index));
        Some((characters.collect::<Option<_>>()?, cover))
    }
}
