//! One stride through a level, by which players move and paths are found.

use std::sync::Arc;

use hitreg::ServerTime;
use hitreg::nalgebra::{Point3, Vector2, Vector3};
use hitreg::rapier3d::parry::bounding_volume::Aabb;

use super::mesh::Mesh;
use super::movement_settings::MovementSettings;
use super::obstacles::{Ground, Obstacles};
use super::scenery::Scenery;

/// The share of the radius by which a player in the air can still land on a ledge. It clears the steepest slope.
const LEDGE_GRIP: f64 = 0.7;
/// The longest part of a move that is made at once, as a share of the radius, so that nothing thin is passed.
const STRIDE: f64 = 0.5;

/// A level as a player of one size meets it.
pub(crate) struct Walkway {
    pub(super) walls: Option<Mesh>,
    pub(super) scenery: Arc<Scenery>,
    pub(crate) settings: MovementSettings,
}

/// A body in the middle of a move, in world space.
#[derive(Clone, Copy)]
pub(crate) struct Walker {
    pub(crate) feet: Vector3<f64>,
    pub(crate) is_grounded: bool,
    /// What it last stood on.
    pub(crate) ride: Option<u8>,
}

impl Walkway {
    /// All that stops a player and does not move, but the floor.
    pub(crate) fn still_meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.walls.iter().chain(&self.scenery.mesh)
    }

    /// Where a player who is put at `feet` stands, if there is ground and room. Movers do not count.
    pub(super) fn footing(&self, feet: Point3<f32>) -> Option<Point3<f32>> {
        let walker = Walker { feet: feet.coords.cast(), is_grounded: true, ride: None };
        let landed = self.advance(&self.obstacles(&walker, Vector3::zeros()), walker, Vector3::zeros())?;
        landed.is_grounded.then(|| landed.feet.cast().into())
    }

    /// Where a walk along `way` ends, unless it falls. Movers do not count.
    pub(super) fn stroll(&self, feet: Point3<f32>, way: Vector2<f32>) -> Option<Point3<f32>> {
        if let Some(end) = self.cross_open_ground(feet, way) {
            return Some(end);
        }
        let mut walker = Walker { feet: feet.coords.cast(), is_grounded: true, ride: None };
        let way = way.cast().push(0.0);
        let obstacles = self.obstacles(&walker, way);
        let strides = self.strides_for(way.norm());
        for _ in 0..strides {
            walker = self.advance(&obstacles, walker, way / f64::from(strides)).filter(|walker| walker.is_grounded)?;
        }
        Some(walker.feet.cast().into())
    }

    /// Where a walk ends that has gentle ground at every radius of its way, and nothing near a player's body. Most of a
    /// large level is such, and finding that out takes a few triangles where strides would take hundreds.
    fn cross_open_ground(&self, start: Point3<f32>, way: Vector2<f32>) -> Option<Point3<f32>> {
        let MovementSettings { radius, step_height, height, .. } = self.settings;
        let probes = (way.norm() / radius).ceil().max(1.0);
        let mut feet = start;
        for probe in 1..=probes as u32 {
            let centre = start.coords.xy() + way * (probe as f32 / probes);
            let column = Aabb::new(
                centre.push(feet.z - step_height / 2.0).into(),
                centre.push(feet.z + step_height / 2.0).into(),
            );
            let mut obstacles = Obstacles::new(radius.into());
            for mesh in self.still_meshes() {
                mesh.visit_near(&column, |corners| obstacles.add(corners.map(|corner| corner.coords.cast()), None));
            }
            let ground = obstacles.surface(centre.cast())? as f32;
            let [low, high] = [feet.z.min(ground), feet.z.max(ground)];
            let [least, most] =
                [centre.inf(&feet.coords.xy()).add_scalar(-radius), centre.sup(&feet.coords.xy()).add_scalar(radius)];
            let body = Aabb::new(least.push(low + step_height).into(), most.push(high + height).into());
            let is_gentle = high - low <= step_height / 2.0 && (ground >= 0.0 || !self.scenery.has_floor);
            if !is_gentle || self.still_meshes().any(|mesh| mesh.is_near(&body)) {
                return None;
            }
            feet = centre.push(ground).into();
        }
        Some(feet)
    }

    /// One short stride. `None` if there is no room at its end.
    pub(crate) fn advance(&self, obstacles: &Obstacles, from: Walker, stride: Vector3<f64>) -> Option<Walker> {
        let is_walking = from.is_grounded && stride.z <= 0.0;
        let from = Walker { is_grounded: is_walking, ..from };
        let heights = self.heights(&from);
        let centre = obstacles.push_out(from.feet.xy() + stride.xy(), heights)?;

        let drop = if is_walking { heights[0] - from.feet.z } else { 0.0 };
        let lowest = from.feet.z + stride.z - drop;
        let floor = (self.scenery.has_floor && lowest <= 0.0).then_some(Ground { height: 0.0, mover: None });
        let found =
            obstacles.ground(centre, [lowest, heights[0]]).filter(|found| floor.is_none() || found.height >= 0.0);
        let to = match found.or(floor) {
            // A jump up a slope is lifted by it, and goes on.
            Some(ground) => {
                Walker { feet: centre.push(ground.height), is_grounded: stride.z <= 0.0, ride: ground.mover }
            }
            None => Walker { feet: centre.push(from.feet.z + stride.z), is_grounded: false, ..from },
        };
        if self.heights(&to) == heights {
            return Some(to);
        }
        let centre = obstacles.push_out(centre, self.heights(&to))?;
        // Twice the radius would be through a wall.
        let is_near = (centre - from.feet.xy()).norm() < 1.9 * f64::from(self.settings.radius);
        is_near.then(|| Walker { feet: centre.push(to.feet.z), ..to })
    }

    /// Between which heights walls stop it.
    pub(crate) fn heights(&self, walker: &Walker) -> [f64; 2] {
        let grip = LEDGE_GRIP * f64::from(self.settings.radius);
        let step = f64::from(self.settings.step_height);
        let bottom = if walker.is_grounded { step } else { grip.min(step) };
        // Rounding must not make a wall of the ground.
        [walker.feet.z + bottom + 0.1, walker.feet.z + f64::from(self.settings.height)]
    }

    pub(crate) fn strides_for(&self, distance: f64) -> u32 {
        ((distance / (STRIDE * f64::from(self.settings.radius))).ceil() as u32).max(1)
    }

    /// All that a move can touch but the movers.
    pub(crate) fn obstacles(&self, walker: &Walker, motion: Vector3<f64>) -> Obstacles {
        let mut obstacles = Obstacles::new(self.settings.radius.into());
        self.gather(&mut obstacles, walker, motion, None);
        obstacles
    }

    /// Adds all that a move can touch, with the movers as they are at `time`.
    pub(crate) fn gather(
        &self,
        obstacles: &mut Obstacles,
        walker: &Walker,
        motion: Vector3<f64>,
        time: Option<ServerTime>,
    ) {
        let [radius, step, height] =
            [self.settings.radius, self.settings.step_height, self.settings.height].map(f64::from);
        // A wall can turn a move aside, and each stride can climb or descend a step.
        let aside = 2.0 * radius + motion.xy().norm();
        let climb = step * f64::from(self.strides_for(motion.xy().norm())) + motion.z.abs() + 1.0;
        let centre = Point3::from(walker.feet + Vector3::z() * height / 2.0);
        let half = Vector3::new(aside, aside, height / 2.0 + climb);
        let region = |centre: Point3<f64>, half: Vector3<f64>| {
            Aabb::new((centre - half).cast::<f32>().into(), (centre + half).cast::<f32>().into())
        };

        for mesh in self.still_meshes() {
            mesh.visit_near(&region(centre, half), |corners| {
                obstacles.add(corners.map(|corner| corner.coords.cast()), None)
            });
        }
        let Some(time) = time else { return };
        for (index, mover) in (0..).zip(&self.scenery.movers) {
            let pose = mover.pose_at(time);
            let turned = Vector3::new(half.xy().norm(), half.xy().norm(), half.z);
            mover.mesh.visit_near(&region(pose.inverse_transform_point(&centre), turned), |corners| {
                obstacles.add(corners.map(|corner| (pose * corner.cast()).coords), Some(index));
            });
        }
    }
}
