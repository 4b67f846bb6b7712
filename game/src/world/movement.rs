//! The one movement function, which the server runs and the client predicts with.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::rapier3d::control::{CharacterLength, KinematicCharacterController};
use hitreg::rapier3d::math::{Pose, Vector};
use hitreg::rapier3d::parry::bounding_volume::BoundingVolume;
use hitreg::rapier3d::prelude::{Capsule, PhysicsWorld};

use super::arena::{Arena, REACH};
use crate::protocol::{Body, Movement, Stop, Stride};

/// Centimetres a second.
pub(crate) const RUN_SPEED: f32 = 600.0;
const CROUCH_SPEED: f32 = 300.0;
const JUMP_SPEED: f32 = 420.0;
const GRAVITY: f32 = 980.0;
pub(super) const RADIUS: f32 = 34.0;
pub(super) const HALF_HEIGHT: f32 = 88.0;
/// Centimetres by which the controller may end short of a stop. It keeps twice this gap from walls.
const STOP_TOLERANCE: f32 = 0.5;
/// rapier's character controller has lengths in metres built into it.
const METRES: f32 = 0.01;

/// The level as movement meets it. Players pass through each other, so that prediction is exact.
pub(crate) struct Terrain {
    obstacles: PhysicsWorld,
    controller: KinematicCharacterController,
    capsule: Capsule,
    tick_seconds: f32,
}

/// A living body at `feet`, brought within the arena.
pub(crate) fn standing_at(feet: Point3<f32>) -> Body {
    let feet = feet.map(|part| if part.is_nan() { 0.0 } else { part.clamp(-REACH, REACH) });
    Body { feet, rise: 0.0, grounded: feet.z <= 0.0, crouched: false, dead: false, teleports: 0 }
}

pub(crate) fn muzzle_of(body: &Body) -> Point3<f32> {
    body.feet + Vector3::z() * if body.crouched { 110.0 } else { 155.0 }
}

impl Terrain {
    pub(crate) fn new(arena: &Arena, tick_seconds: f64) -> Self {
        let controller = KinematicCharacterController {
            up: Vector::Z,
            offset: CharacterLength::Absolute(METRES),
            snap_to_ground: None,
            ..KinematicCharacterController::default()
        };
        let capsule = Capsule::new_z((HALF_HEIGHT - RADIUS) * METRES, RADIUS * METRES);
        Self { obstacles: arena.obstacles(METRES), controller, capsule, tick_seconds: tick_seconds as f32 }
    }

    /// Where one tick of `stride` takes `body`.
    pub(crate) fn step(&self, body: &Body, stride: Stride) -> Body {
        if body.dead {
            return *body;
        }
        let rise = if stride.jump && body.grounded { JUMP_SPEED } else { body.rise - GRAVITY * self.tick_seconds };
        let walk = stride.walk() * if stride.crouch { CROUCH_SPEED } else { RUN_SPEED };
        let (feet, supported) = self.slide(body.feet, walk.push(rise) * self.tick_seconds);
        let grounded = rise <= 0.0 && supported;
        Body { feet, rise: if grounded { 0.0 } else { rise }, grounded, crouched: stride.crouch, ..*body }
    }

    /// Where a client expects `movement` to take `body`.
    pub(crate) fn predict(&self, body: &Body, movement: Movement, slack: f32) -> Body {
        let body = self.step(body, movement.stride());
        if let Movement::Stop(stop) = movement { self.stop(&body, &stop, slack).unwrap_or(body) } else { body }
    }

    /// `body` at the place of `stop`, if that is within `slack` and a level walk in a straight line gets there.
    pub(crate) fn stop(&self, body: &Body, stop: &Stop, slack: f32) -> Option<Body> {
        let way = stop.feet - body.feet;
        let is_near = !body.dead && body.teleports == stop.teleports && way.norm() <= slack;
        let reaches = || (self.slide(body.feet, way.xy().push(0.0)).0 - stop.feet).norm() <= STOP_TOLERANCE;
        (is_near && stop.feet.z >= 0.0 && (way == Vector3::zeros() || reaches()))
            .then_some(Body { feet: stop.feet, ..*body })
    }

    /// Moves as far as walls allow, and says whether something is underfoot.
    pub(crate) fn slide(&self, feet: Point3<f32>, mut motion: Vector3<f32>) -> (Point3<f32>, bool) {
        // The floor is a plane, which spares the controller wherever no wall is near.
        motion.z = motion.z.max(-feet.z);
        let centre = Pose::from_translation(((feet.coords + Vector3::z() * HALF_HEIGHT) * METRES).into());
        let (queries, wanted) = (self.obstacles.query_pipeline(), Vector::from(motion * METRES));
        let nearby = self.capsule.aabb(&centre).loosened(wanted.length() + 10.0 * METRES);
        let mut on_obstacle = false;
        if queries.intersect_aabb_conservative(nearby).next().is_some() {
            let moved = self.controller.move_shape(self.tick_seconds, &queries, &self.capsule, &centre, wanted, |_| {});
            (motion, on_obstacle) = (Vector3::from(moved.translation) / METRES, moved.grounded);
        }
        let mut feet = (feet + motion).map(|part| part.clamp(-REACH, REACH));
        let on_floor = feet.z < 0.1;
        if on_floor {
            feet.z = 0.0;
        }
        (feet, on_floor || on_obstacle)
    }
}
