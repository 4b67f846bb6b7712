//! Godot's physics as the walls that stop shots.

use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    SphereShape3D,
};
use godot::prelude::*;
use hitreg::{Impact, Trace, WallHit, Walls};

use crate::convert::{in_godot, vector};

/// Metres beyond which a wall counts as endless, and the surfaces that are searched within that for its far side.
const THICKEST_WALL: f32 = 10.0;
const MAX_SURFACES: usize = 32;
/// Metres by which a search starts past the last surface.
const NUDGE: f32 = 1e-3;
/// Godot finds a sphere's contact to a 256th of its way, so a longer one is searched again.
const PRECISE_WAY: f32 = 0.25;

/// The walls. This holds ids and no objects, since the library may share its walls between threads. The addon never does.
pub(crate) struct Physics {
    pub(crate) space: Rid,
    pub(crate) mask: u32,
    /// The characters' own colliders.
    pub(crate) excluded: Vec<Rid>,
    /// The groups that say what a wall is made of.
    pub(crate) surfaces: Vec<String>,
}

/// The node of the wall that `impact` is on.
pub(crate) fn wall_of(impact: &Impact) -> Option<Gd<Node>> {
    let Impact::HostWall { id, .. } = *impact else { return None };
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}

impl Physics {
    fn state(&self) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        PhysicsServer3D::singleton().space_get_direct_state(self.space)
    }

    fn ray(&self, from: Vector3, to: Vector3, hits_from_inside: bool) -> Option<WallHit> {
        if from == to {
            return None;
        }
        let mut query = PhysicsRayQueryParameters3D::create(from, to)?;
        query.set_collision_mask(self.mask);
        query.set_exclude(&self.excluded.iter().copied().collect());
        query.set_hit_from_inside(hits_from_inside);
        let found = self.state()?.intersect_ray(&query);
        let position: Vector3 = field(&found, "position")?;
        Some(WallHit::new(
            field::<i64>(&found, "collider_id")? as u64,
            from.distance_to(position),
            vector(field(&found, "normal")?),
        ))
    }

    fn sphere(&self, from: Vector3, to: Vector3, radius: f32) -> Option<WallHit> {
        let mut state = self.state()?;
        let mut sphere = SphereShape3D::new_gd();
        sphere.set_radius(radius);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&sphere);
        query.set_collision_mask(self.mask);
        query.set_exclude(&self.excluded.iter().copied().collect());

        let (mut clear, mut touching) = (from, to);
        loop {
            let way = touching - clear;
            query.set_transform(Transform3D::new(Basis::IDENTITY, clear));
            query.set_motion(way);
            let &[safe, unsafe_share] = state.cast_motion(&query).as_slice() else { return None };
            if safe >= 1.0 && touching == to && clear == from {
                return None;
            }
            (clear, touching) = (clear + way * safe, clear + way * unsafe_share);
            if way.length() <= PRECISE_WAY || touching.distance_to(clear) >= way.length() {
                break;
            }
        }
        query.set_transform(Transform3D::new(Basis::IDENTITY, touching));
        query.set_motion(Vector3::ZERO);
        query.set_margin(2.0 * NUDGE);
        let contact = state.get_rest_info(&query);
        let normal = field(&contact, "normal").unwrap_or((from - to).normalized_or_zero());
        Some(WallHit::new(
            field::<i64>(&contact, "collider_id").unwrap_or(0) as u64,
            from.distance_to(clear),
            vector(normal),
        ))
    }
}

impl Walls for Physics {
    fn trace(&self, trace: &Trace) -> Option<WallHit> {
        let (from, to) = (in_godot(trace.start()), in_godot(trace.end()));
        let of_centre = self.ray(from, to, true);
        if trace.radius() == 0.0 {
            return of_centre;
        }
        // Godot's sweep ignores a wall that the sphere touches at its start, but the centre still cannot pass that.
        let of_sphere = self.sphere(from, to, trace.radius());
        of_sphere.into_iter().chain(of_centre).min_by(|one, other| one.distance.total_cmp(&other.distance))
    }

    /// A ray does not find the side on which it leaves, so this looks back from beyond the wall.
    fn exit(&self, trace: &Trace, hit: &WallHit) -> f32 {
        let start = in_godot(trace.start());
        let direction = (in_godot(trace.end()) - start).normalized_or_zero();
        let entry = start + direction * (hit.distance + NUDGE);
        let (mut exit, mut depth) = (THICKEST_WALL, THICKEST_WALL);
        for _ in 0..MAX_SURFACES {
            let Some(surface) = self.ray(entry + direction * depth, entry, false) else { break };
            depth -= surface.distance;
            if surface.id == hit.id {
                exit = depth;
            }
            depth = (depth - NUDGE).max(0.0);
        }
        hit.distance + NUDGE + exit + trace.radius()
    }
}

fn field<T: FromGodot>(found: &VarDictionary, key: &str) -> Option<T> {
    found.get(key)?.try_to().ok()
}
