//! What blocks shots: the host's triangles, or its own trace.

use std::ffi::c_void;

use hitreg::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Vector};
use hitreg::{Level, Trace, WallHit, Walls};

use crate::arguments::Context;
use crate::space::{HitregVec3, Origin};
use crate::status::{Error, Fallible};

/// The most triangles in a level, and the most vertices.
pub const HITREG_MAX_TRIANGLES: usize = 16_777_216;

/// Where a trace meets one of your walls.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HitregWallHit {
    /// Any number of yours, which comes back in the HitregImpact.
    pub id: u64,
    /// How far the trace has gone from its start.
    pub distance: f64,
    /// Out of the surface.
    pub normal: HitregVec3,
}

/// Your engine's trace of a ray, or of a sphere if `radius` is above 0. It fills in the first wall and returns true, or
/// returns false if there is none. Leave out characters and whatever you record as cover. If queries run on several
/// threads, so does this.
pub type HitregTraceWalls = Option<
    extern "C" fn(
        context: *mut c_void,
        start: HitregVec3,
        end: HitregVec3,
        radius: f64,
        hit: &mut HitregWallHit,
    ) -> bool,
>;

pub(crate) enum LevelWalls {
    None,
    Triangles(Box<PhysicsWorld>),
    Hosted(Hosted),
}

pub(crate) struct Hosted {
    trace: extern "C" fn(*mut c_void, HitregVec3, HitregVec3, f64, &mut HitregWallHit) -> bool,
    context: Context,
    origin: Origin,
}

impl Walls for Hosted {
    fn trace(&self, trace: &Trace) -> Option<WallHit> {
        let [start, end] = [trace.start(), trace.end()].map(|point| self.origin.host_point(point));
        let mut hit = HitregWallHit::default();
        let is_hit = (self.trace)(self.context.pointer(), start, end, trace.radius().into(), &mut hit);
        is_hit.then(|| WallHit::new(hit.id, hit.distance as f32, hit.normal.vector()))
    }
}

impl LevelWalls {
    #[inline]
    pub(crate) fn level(&self) -> Level<'_> {
        match self {
            Self::None => Level::EMPTY,
            Self::Triangles(physics) => Level::from(&**physics),
            Self::Hosted(hosted) => Level::hosted(hosted),
        }
    }

    pub(crate) fn of_trace(trace: HitregTraceWalls, context: *mut c_void, origin: Origin) -> Self {
        trace.map_or(Self::None, |trace| Self::Hosted(Hosted { trace, context: Context(context), origin }))
    }

    pub(crate) fn of_triangles(vertices: &[HitregVec3], triangles: &[[u32; 3]], origin: Origin) -> Fallible<Self> {
        if triangles.is_empty() {
            return Ok(Self::None);
        }
        let mut corners: Vec<Vector> = Vec::with_capacity(vertices.len());
        for (index, &vertex) in vertices.iter().enumerate() {
            corners
                .push(origin.checked_point(vertex, "vertex").map_err(|error| error.within("vertices", index))?.into());
        }
        if let Some(index) = triangles.as_flattened().iter().position(|&corner| corner as usize >= corners.len()) {
            return Err(Error::bad(format_args!("there are only {} vertices", corners.len())).within("indices", index));
        }
        let mut physics = Box::new(PhysicsWorld::new());
        let mesh =
            physics.insert_collider(ColliderBuilder::trimesh(corners, triangles.to_vec()).map_err(Error::bad)?, None);
        physics.broad_phase.set_aabb(&physics.integration_parameters, mesh, physics.colliders[mesh].compute_aabb());
        Ok(Self::Triangles(physics))
    }
}
