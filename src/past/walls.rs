//! Walls that the host answers for, in place of rapier.

use nalgebra::Vector3;

use crate::geometry::{Contact, Trace};

/// The most walls that are asked for along one trace.
const MAX_WALLS: usize = 256;
/// How far past one wall the search for the next starts, as a share of the coordinates: a few steps of an `f32`.
const NUDGE: f64 = 1e-6;

/// Your own engine's walls, for a game whose level is not in rapier. Pass them as [`Level::hosted`](crate::Level::hosted).
///
/// Leave out characters and whatever is recorded as cover. Client and server agree only as far as your answers do.
///
/// ```
/// use hitreg::{Level, Trace, WallHit, Walls};
/// # use hitreg::{hecs::World, ServerTime, Tick, Timeline};
/// # let mut timeline = Timeline::default();
/// # timeline.record(&mut World::new(), Tick(0), ServerTime(0.0))?;
///
/// struct Ground;
///
/// impl Walls for Ground {
///     fn trace(&self, trace: &Trace) -> Option<WallHit> {
///         let [from, to] = [trace.start(), trace.end()].map(|point| point.z - trace.radius());
///         let length = (trace.end() - trace.start()).norm();
///         (from.min(to) <= 0.0).then(|| WallHit::new(7, length * from.max(0.0) / (from - to), [0.0, 0.0, 1.0]))
///     }
/// }
///
/// let past = timeline.past(Tick(0), Level::hosted(&Ground))?;
/// let impact = past.trace(&Trace::ray([0.0, 0.0, 3.0].into(), [0.0, 0.0, -1.0].into())?);
/// assert_eq!(impact.map(|impact| impact.location().z), Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Walls: Sync {
    /// The first wall that a ray or swept sphere meets. For [`Past::cast_shape`](crate::Past::cast_shape), that is the
    /// sphere around the shape.
    fn trace(&self, trace: &Trace) -> Option<WallHit>;

    /// How far from its start `trace`, continued, is clear of the wall that it met as `hit`.
    /// By default a wall has no thickness.
    fn exit(&self, _trace: &Trace, hit: &WallHit) -> f32 {
        hit.distance
    }
}

/// Where a trace meets one of your [`Walls`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// Any number of yours, which comes back in [`Impact::HostWall`](crate::Impact::HostWall).
    pub id: u64,
    /// How far the trace has gone, in your world's units. One that is negative or NaN counts as 0.
    pub distance: f32,
    /// Out of the surface.
    pub normal: Vector3<f32>,
}

impl WallHit {
    /// All that there is to say of it.
    pub fn new(id: u64, distance: f32, normal: impl Into<Vector3<f32>>) -> Self {
        Self { id, distance, normal: normal.into() }
    }
}

pub(super) fn first(walls: &dyn Walls, trace: &Trace) -> Option<(WallHit, Contact)> {
    let hit = walls.trace(trace)?;
    let normal = if hit.normal.iter().all(|part| part.is_finite()) { hit.normal.cast() } else { Vector3::zeros() };
    // The host measured between rounded ends.
    Some((hit, Contact::new(f64::from(hit.distance.max(0.0)).min(trace.length), normal)))
}

/// Each wall along `trace`, with the distance at which it is left.
pub(super) fn all(walls: &dyn Walls, trace: &Trace) -> Vec<(u64, Contact, f64)> {
    let nudge = NUDGE * (trace.origin.amax() + trace.length);
    let mut found = Vec::new();
    let mut from = 0.0;
    while from <= trace.length && found.len() < MAX_WALLS {
        let rest = Trace { origin: trace.origin + trace.direction * from, length: trace.length - from, ..*trace };
        // A later search that starts in a wall is in one whose end the host does not know.
        let next = first(walls, &rest).filter(|(_, contact)| found.is_empty() || contact.distance > 0.0);
        let Some((hit, contact)) = next else { break };
        let exit = from + f64::from(walls.exit(&rest, &hit)).max(contact.distance);
        found.push((hit.id, Contact { distance: from + contact.distance, ..contact }, exit));
        from = exit + nudge;
    }
    found
}
