//! A recorded shot set up again in a world of its own, as a scene holds it.

use std::collections::HashSet;

use hecs::{Entity, World};
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld};

use super::request::{Request, RequestKind};
use super::verdict::NamedVerdict;
use crate::component::LagCompensation;
use crate::evidence::Part;
use crate::frame::BoxInformation;
use crate::geometry::Ballistics;
use crate::layout::{Hitbox, HitboxShape, Layout, is_pose};
use crate::limits::in_range;
use crate::past::Viewpoint;
use crate::refusal::Refusal;
use crate::rewind::{Rewind, Verdict};
use crate::time::{ServerTime, Tick};
use crate::timeline::Timeline;
use crate::unreal::Rotator;

/// All that is in a scene with one request, in Unreal's space.
pub(super) struct Stage<'a> {
    pub(super) walls: Vec<BoxInformation>,
    pub(super) triangles: Vec<[Point3<f32>; 3]>,
    pub(super) characters: Vec<Character<'a>>,
    pub(super) request: Request,
    pub(super) victims: &'a [String],
    pub(super) hit_time: ServerTime,
    pub(super) stepped_from: Option<ServerTime>,
}

pub(super) struct Character<'a> {
    pub(super) name: &'a str,
    /// Each with the hitboxes that are in the scene.
    pub(super) frames: Vec<(ServerTime, Vec<(&'a Part, BoxInformation)>)>,
}

impl Stage<'_> {
    /// The verdict that its scene will get. `None` if that could not be read.
    pub(super) fn judge(&self) -> Option<NamedVerdict> {
        let mut world = World::new();
        let mut entities: Vec<(Entity, &str)> = Vec::new();
        let mut keys = HashSet::new();
        for character in &self.characters {
            if !keys.insert(character.name.trim().to_lowercase()) {
                return None;
            }
            entities.push((world.spawn((character.history()?,)), character.name));
        }
        let times = self.characters.iter().flat_map(|character| &character.frames).map(|(time, _)| time.0);
        let mut timeline = Timeline::default();
        timeline.record(&mut world, Tick(0), ServerTime(times.reduce(f64::max)?)).ok()?;

        let entity_of = |victim: &String| entities.iter().find(|(_, name)| name == victim).map(|&(entity, _)| entity);
        let victims: Vec<Entity> = self.victims.iter().map(entity_of).collect::<Option<_>>()?;
        let viewpoint = self.stepped_from.into_iter().fold(self.hit_time.into(), Viewpoint::stepping_from);
        let physics = self.physics()?;
        let verdicts = timeline.rewind(viewpoint, &physics).and_then(|mut rewind| self.confirm(&mut rewind, &victims));
        let name_of =
            |entity: Entity| entities.iter().find(|named| named.0 == entity).map_or("", |named| named.1).into();
        Some(NamedVerdict::new(verdicts.as_deref().map_err(|&refusal| refusal), &name_of))
    }

    fn confirm(&self, rewind: &mut Rewind, victims: &[Entity]) -> Result<Vec<Verdict>, Refusal> {
        let start = self.request.trace_start;
        match (&self.request.kind, victims.first()) {
            (RequestKind::Shotgun(locations), _) => Ok(rewind.confirm_shotgun(victims, start, locations)?.pellets),
            (RequestKind::Hitscan(location), Some(&victim)) => Ok(vec![rewind.confirm_hit(victim, start, *location)?]),
            (&RequestKind::Projectile { initial_velocity, ballistics, last_step }, Some(&victim)) => {
                let falling = Ballistics { gravity: Vector3::z() * ballistics.gravity.z, ..ballistics };
                Ok(vec![rewind.confirm_projectile(victim, &falling.path(start, initial_velocity)?, last_step)?])
            }
            _ => Err(Refusal::BadTrace),
        }
    }

    fn physics(&self) -> Option<PhysicsWorld> {
        let mut colliders: Vec<ColliderBuilder> = Vec::new();
        for wall in self.walls.iter().map(as_written) {
            if !is_pose(&wall.pose()) || !in_range(&wall.extent) || wall.extent.min() < 0.0 {
                return None;
            }
            let cuboid = ColliderBuilder::cuboid(wall.extent.x, wall.extent.y, wall.extent.z);
            colliders.push(cuboid.position(wall.pose().into()));
        }
        if !self.triangles.is_empty() {
            let corners = self.triangles.as_flattened();
            if !corners.iter().all(|corner| in_range(&corner.coords)) {
                return None;
            }
            let indices = (0..self.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
            let vertices = corners.iter().map(|&corner| corner.into()).collect();
            colliders.push(ColliderBuilder::trimesh(vertices, indices.collect()).ok()?);
        }
        let mut physics = PhysicsWorld::new();
        for collider in colliders {
            // Straight into the tree: a step would also pair up every two walls that overlap.
            let handle = physics.insert_collider(collider, None);
            let bounds = physics.colliders[handle].compute_aabb();
            physics.broad_phase.set_aabb(&physics.integration_parameters, handle, bounds);
        }
        Some(physics)
    }
}

impl Character<'_> {
    fn history(&self) -> Option<LagCompensation> {
        let mut component: Option<LagCompensation> = None;
        for (time, boxes) in &self.frames {
            // A scene's hitboxes are in the order of their names, which settles ties.
            let mut sorted = boxes.clone();
            sorted.sort_by_cached_key(|(part, _)| part.name.to_ascii_lowercase());
            if component.is_none() {
                let layout = Layout::new(sorted.iter().map(|(part, placed)| hitbox(part, placed.extent))).ok()?;
                component = Some(LagCompensation::new(&layout));
            }
            let placed: Vec<BoxInformation> = sorted.iter().map(|(_, placed)| as_written(placed)).collect();
            let root: Vector3<f32> = placed.iter().map(|each| each.location.coords / placed.len() as f32).sum();
            component.as_mut()?.pose(root, &placed).ok()?;
            component.as_mut()?.save_frame(*time).ok()?;
        }
        component
    }
}

fn hitbox(part: &Part, extent: Vector3<f32>) -> Hitbox {
    match part.shape {
        HitboxShape::Sphere => Hitbox::sphere(&part.name, extent.x),
        HitboxShape::Capsule => Hitbox::capsule(&part.name, extent.x, extent.z),
        _ => Hitbox::cuboid(&part.name, extent),
    }
}

/// A scene has rotators, which change a rotation's last bits.
fn as_written(placed: &BoxInformation) -> BoxInformation {
    BoxInformation { rotation: Rotator::from(placed.rotation).into(), ..*placed }
}
