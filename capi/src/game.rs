//! What a host tells its two ends.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;

use hitreg::referee::Rulebook;
use hitreg::{Actor, Game, Impact, Level, PoseError, Stage};

use crate::arguments::{Context, HitregReserved, given, text};
use crate::names::{HitregNameOf, NameSource};
use crate::object::read;
use crate::space::{HitregVec3, Origin, units};
use crate::stage::{HitregStage, id_of};
use crate::status::{Error, Fallible};
use crate::walls::LevelWalls;
use crate::world::HitregWorld;

/// Poses every character and prop of one of your snapshots, by the hitreg_stage calls. It must depend on nothing that
/// differs between the two ends. On a client the bytes come from the network, so check their size.
pub type HitregPose =
    Option<extern "C" fn(context: *mut c_void, snapshot: *const u8, size: usize, stage: &HitregStage)>;

/// Gives the share of full speed, from 0 to 1, at which one of your inputs moves a player. A client can send any bytes.
pub type HitregSpeed = Option<extern "C" fn(context: *mut c_void, input: *const u8, size: usize) -> f32>;

/// Gives the name of what a wall is made of, or NULL. The text must outlast the end. `wall` is as in a HitregImpact.
pub type HitregSurfaceOf = Option<extern "C" fn(context: *mut c_void, wall: u64) -> *const c_char>;

/// Your game, for a HitregServer and its HitregClients. Give them all the same.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregGame {
    /// An end takes the settings and the walls that this has now, and none of its characters.
    pub world: *const HitregWorld,
    /// The path of a weapon file. It is in centimetres, and is converted to your units.
    pub weapon_file: *const c_char,
    /// From 1 to 1,000. Default: 60.
    pub tick_rate: f64,
    /// The ticks from one snapshot to the next. Default: 2.
    pub ticks_a_snapshot: u32,
    /// Whether a shot counts that was fired before its shooter died, and arrives after. Default: true.
    pub trades: bool,
    /// Godot's world is, and Unreal's is not. Default: false.
    pub is_right_handed: bool,
    /// How your unit of length is written. Default: "cm".
    pub unit: *const c_char,
    /// How many centimetres it is. Default: 1.
    pub centimetres: f64,
    /// Default: Z.
    pub up: HitregVec3,
    /// The round trip above which a client's shots are traced in the present. Default: 0, for no limit.
    pub max_ping: f64,
    /// How far a claimed bullet or pellet may miss its hitbox and still count. It makes every hitbox that much larger
    /// for a cheat. Default: 0.
    pub leeway: f64,
    /// A digest of whatever else the two ends must share, such as the level. A client that has another leaves.
    pub terms: u64,
    #[expect(missing_docs)]
    pub pose: HitregPose,
    /// This callback may be NULL unless a weapon has `moving_scatter`.
    pub speed: HitregSpeed,
    /// For a weapon's `surface_penetration`. It may be NULL.
    pub surface_of: HitregSurfaceOf,
    /// For records. It may be NULL.
    pub name_of: HitregNameOf,
    /// For the callbacks. It may be NULL, and must otherwise outlast the end.
    pub context: *mut c_void,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// A host's game, whose input, snapshots and own state are bytes.
pub(crate) struct Host {
    pub(crate) origin: Origin,
    walls: Arc<LevelWalls>,
    pose: extern "C" fn(*mut c_void, *const u8, usize, &HitregStage),
    speed: HitregSpeed,
    surface_of: HitregSurfaceOf,
    names: NameSource,
}

impl Host {
    pub(crate) fn new(game: Option<&HitregGame>) -> Fallible<(Self, Rulebook)> {
        let game = given(game, "game")?;
        game.reserved.check("game")?;
        // SAFETY: a game comes only from C, where the header has the caller put strings and a world in it.
        let (path, unit, world) =
            unsafe { (text(game.weapon_file, "weapon_file")?, text(game.unit, "unit")?, game.world.as_ref()) };
        let world = read(world)?;
        let units = units(unit, game.centimetres, game.up, game.is_right_handed)?;
        let mut rulebook = Rulebook::load(path, game.tick_rate, units)?;
        rulebook.history = world.settings;
        rulebook.ticks_a_snapshot = game.ticks_a_snapshot;
        rulebook.trades = game.trades;
        rulebook.max_ping = (game.max_ping != 0.0).then_some(game.max_ping);
        rulebook.leeway = game.leeway as f32;
        rulebook.terms.rules = game.terms;
        rulebook.terms.level = world.scene.origin.digest();
        if let (None, Some(weapon)) = (game.speed, rulebook.weapons.iter().find(|weapon| weapon.moving_scatter > 0.0)) {
            return Err(Error::bad(format_args!("`speed` is NULL, but {:?} has `moving_scatter`", weapon.name)));
        }
        let host = Self {
            origin: world.scene.origin,
            walls: Arc::clone(&world.scene.walls),
            pose: given(game.pose, "pose")?,
            speed: game.speed,
            surface_of: game.surface_of,
            names: NameSource { name_of: game.name_of, context: Context(game.context) },
        };
        Ok((host, rulebook))
    }

    fn context(&self) -> *mut c_void {
        self.names.context.pointer()
    }
}

impl Game for Host {
    type Input = Vec<u8>;
    type Snapshot = Vec<u8>;
    type Own = Vec<u8>;

    fn pose(&self, snapshot: &Vec<u8>, stage: &mut Stage) -> Result<(), PoseError> {
        HitregStage::lend(stage, self.origin, |lent| {
            (self.pose)(self.context(), snapshot.as_ptr(), snapshot.len(), lent)
        })
    }

    fn walls(&self) -> Level<'_> {
        self.walls.level()
    }

    fn speed(&self, input: &Vec<u8>) -> f32 {
        self.speed.map_or(0.0, |speed| speed(self.context(), input.as_ptr(), input.len()))
    }

    fn surface(&self, _: Option<Actor>, impact: &Impact) -> Option<&str> {
        let wall = match *impact {
            Impact::Wall { piece, .. } => piece?.into(),
            Impact::HostWall { id, .. } => id,
            _ => return None,
        };
        let name = Some(self.surface_of?(self.context(), wall)).filter(|name| !name.is_null())?;
        // SAFETY: it is not null, and the header has the callback give a string that outlasts the end.
        unsafe { CStr::from_ptr(name) }.to_str().ok()
    }

    fn name(&self, actor: Actor) -> String {
        self.names.name(id_of(actor))
    }
}

/// Sixty ticks a second in Unreal's units, with no world, weapon file or callbacks.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_game() -> HitregGame {
    HitregGame {
        world: std::ptr::null(),
        weapon_file: std::ptr::null(),
        tick_rate: 60.0,
        ticks_a_snapshot: 2,
        trades: true,
        is_right_handed: false,
        unit: c"cm".as_ptr(),
        centimetres: 1.0,
        up: HitregVec3 { x: 0.0, y: 0.0, z: 1.0 },
        max_ping: 0.0,
        leeway: 0.0,
        terms: 0,
        pose: None,
        speed: None,
        surface_of: None,
        name_of: None,
        context: std::ptr::null_mut(),
        reserved: HitregReserved::NEW,
    }
}
