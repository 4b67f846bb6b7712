//! The characters, their history and the walls of one match.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;

use hitreg::hecs::Entity;
use hitreg::{OutsideWindow, Roster, Sampling, ServerTime, Settings, Tick, Timeline, Window};

use crate::arguments::{HitregReserved, given, items};
use crate::object::{Mut, Object, create, destroy, opaque, write};
use crate::space::{HitregVec3, Origin};
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::walls::{HITREG_MAX_TRIANGLES, HitregTraceWalls, LevelWalls};

/// Your own number for a character or a piece of moving cover.
pub type HitregId = u64;

/// The id that names nobody.
pub const HITREG_NOBODY: u64 = u64::MAX;

/// How much history is kept, and how it is read. Give the server and its clients the same.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregSettings {
    /// A point in the middle of the match. hitreg keeps floats relative to it, which are exact to a millimetre for
    /// 10 km around. Default: zero.
    pub origin: HitregVec3,
    /// How far back a request may reach, up to 60. Default: 0.5.
    pub max_record_time: f64,
    /// How far past the newest frame a time in seconds still uses that frame. Default: 0.05.
    pub future_tolerance: f64,
    /// The most time between the two snapshots of a view. Default: 0.125.
    pub max_view_gap: f64,
    /// How far past its newest snapshot a client may draw. Default: 0.
    pub max_extrapolation: f64,
    /// How long a character may be left out of snapshots and still have a view of its own. Default: 0.
    pub max_entity_gap: f64,
    /// Whether clients blend the root at an even rate and each hitbox relative to it. By default they blend each hitbox
    /// in world space: its location and extent linearly, and its rotation by a normalised lerp along the shorter arc.
    pub blends_in_root_frame: bool,
    /// Whether a time outside the window is moved to its nearer end. By default it is refused.
    pub clamps_to_window: bool,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// The characters of one match, their history and the walls. A client can keep one too, fed with its snapshots, and
/// so trace with the very code that judges it.
pub struct HitregWorld(Object<World>);

opaque!(HitregWorld, World, "world");

pub(crate) struct World {
    pub(crate) settings: Settings,
    pub(crate) timeline: Timeline,
    pub(crate) scene: Scene,
}

/// All that is only read while the timeline is rewound.
pub(crate) struct Scene {
    pub(crate) roster: Roster<HitregId>,
    pub(crate) walls: Arc<LevelWalls>,
    pub(crate) origin: Origin,
}

impl Scene {
    /// For an id that the host gives.
    #[inline]
    pub(crate) fn entity(&self, id: HitregId) -> Fallible<Entity> {
        self.roster.entity(&id).ok_or_else(|| unknown(id))
    }

    #[inline]
    pub(crate) fn entity_or_nobody(&self, id: HitregId) -> Fallible<Option<Entity>> {
        if id == HITREG_NOBODY { Ok(None) } else { self.entity(id).map(Some) }
    }

    /// For an id that a client gives, which the library refuses if it names nobody.
    #[inline]
    pub(crate) fn victim(&self, id: HitregId) -> Entity {
        self.roster.entity(&id).unwrap_or(Entity::DANGLING)
    }

    #[inline]
    pub(crate) fn id(&self, entity: Entity) -> HitregId {
        self.roster.id(entity).copied().unwrap_or(HITREG_NOBODY)
    }
}

pub(crate) fn unknown(id: HitregId) -> Error {
    Error::new(HitregStatus::UnknownId, format_args!("no character has the id {id}"))
}

impl HitregSettings {
    pub(crate) fn convert(&self) -> Fallible<(Settings, Origin)> {
        self.reserved.check("settings")?;
        let mut settings = Settings::default();
        settings.max_record_time = Window::Seconds(self.max_record_time);
        settings.future_tolerance = self.future_tolerance;
        settings.max_view_gap = self.max_view_gap;
        settings.max_extrapolation = self.max_extrapolation;
        settings.max_entity_gap = self.max_entity_gap;
        if self.blends_in_root_frame {
            settings.sampling = Sampling::InRootFrame;
        }
        if self.clamps_to_window {
            settings.outside_window = OutsideWindow::Clamp;
        }
        Ok((settings, Origin::new(self.origin)?))
    }
}

/// Half a second of history.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_settings() -> HitregSettings {
    let settings = Settings::default();
    HitregSettings {
        origin: HitregVec3::default(),
        max_record_time: 0.5,
        future_tolerance: settings.future_tolerance,
        max_view_gap: settings.max_view_gap,
        max_extrapolation: settings.max_extrapolation,
        max_entity_gap: settings.max_entity_gap,
        blends_in_root_frame: false,
        clamps_to_window: false,
        reserved: HitregReserved::NEW,
    }
}

/// A world with no characters and no walls.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_world_create(
    settings: Option<&HitregSettings>,
    world: Option<&mut MaybeUninit<*mut HitregWorld>>,
) -> HitregStatus {
    create(world, || {
        let (settings, origin) = given(settings, "settings")?.convert()?;
        let scene = Scene { roster: Roster::default(), walls: Arc::new(LevelWalls::None), origin };
        Ok(World { settings, timeline: Timeline::new(settings)?, scene })
    })
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_world_destroy(world: *mut HitregWorld) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(world) }
}

/// Saves every character's pose as a frame, as Unreal's SaveFramePackage. Call it once a tick, with the poses rounded as
/// clients receive them. Ticks may be uneven, but `tick` and `time` must both grow.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_world_record(world: Mut<HitregWorld>, tick: u32, time: f64) -> HitregStatus {
    run(|| {
        let world = &mut *write(world)?;
        Ok(world.scene.roster.record(&mut world.timeline, Tick(tick), ServerTime(time))?)
    })
}

/// Makes the walls a copy of a mesh, in place of any before. `indices` has three for each triangle. Triangles block from
/// both sides, and no ray or ball passes between two that share an edge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_world_set_triangles(
    world: Mut<HitregWorld>,
    vertices: *const HitregVec3,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
) -> HitregStatus {
    run(|| {
        let scene = &mut write(world)?.scene;
        // SAFETY: the header has the caller pass an array of that count.
        let vertices = unsafe { items(vertices, vertex_count, HITREG_MAX_TRIANGLES, "vertices") }?;
        // SAFETY: the header has the caller pass three indices for each triangle, which is how `[u32; 3]` is laid out.
        let triangles = unsafe { items(indices.cast::<[u32; 3]>(), triangle_count, HITREG_MAX_TRIANGLES, "indices") }?;
        scene.walls = Arc::new(LevelWalls::of_triangles(vertices, triangles, scene.origin)?);
        Ok(())
    })
}

/// Makes the walls whatever `trace` finds, in place of any before. With NULL there are none. `context` may be NULL too.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_world_set_trace(
    world: Mut<HitregWorld>,
    trace: HitregTraceWalls,
    context: *mut c_void,
) -> HitregStatus {
    run(|| {
        let scene = &mut write(world)?.scene;
        scene.walls = Arc::new(LevelWalls::of_trace(trace, context, scene.origin));
        Ok(())
    })
}
