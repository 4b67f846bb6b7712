//! The level, as data.

use hitreg::nalgebra::{Isometry3, Point3, Vector3};
use hitreg::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use hitreg::unreal::Rotator;

/// How far from the origin the floor reaches, and anything may be put.
pub(crate) const REACH: f32 = 1_000_000.0;

/// A level: a floor at height 0, and walls. The default is the floor alone.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Arena {
    walls: Vec<Block>,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    pose: Isometry3<f32>,
    extent: Vector3<f32>,
}

impl Block {
    fn new(centre: Point3<f32>, extent: Vector3<f32>, yaw: f32) -> Self {
        Self { pose: Isometry3::from_parts(centre.into(), Rotator::new(0.0, yaw, 0.0).into()), extent }
    }

    fn is_sound(&self) -> bool {
        let mut numbers = self.pose.translation.vector.iter().chain(&self.pose.rotation.coords).chain(&self.extent);
        numbers.all(|number| number.abs() <= REACH) && self.extent.min() >= 0.0
    }
}

impl Arena {
    /// The range's level, about 30 m across: tall walls, low walls to crouch behind, and crates to jump on.
    pub fn with_cover() -> Self {
        Self::default()
            .wall([0.0, 230.0, 150.0], [15.0, 130.0, 150.0], 0.0)
            .wall([0.0, -230.0, 150.0], [15.0, 130.0, 150.0], 0.0)
            .wall([750.0, 650.0, 150.0], [15.0, 160.0, 150.0], 40.0)
            .wall([-800.0, -600.0, 150.0], [15.0, 160.0, 150.0], 25.0)
            .wall([-650.0, 700.0, 60.0], [20.0, 200.0, 60.0], -50.0)
            .wall([700.0, -700.0, 60.0], [20.0, 200.0, 60.0], -35.0)
            .wall([550.0, 0.0, 35.0], [60.0, 60.0, 35.0], 15.0)
            .wall([-550.0, 50.0, 35.0], [60.0, 60.0, 35.0], 70.0)
    }

    /// Adds a box that stops players and shots. `extent` is its half sizes.
    pub fn wall(mut self, centre: impl Into<Point3<f32>>, extent: impl Into<Vector3<f32>>, yaw: f32) -> Self {
        self.walls.push(Block::new(centre.into(), extent.into(), yaw));
        self
    }

    /// Places on a ring outside the cover, spread evenly however many are used.
    pub(crate) fn spawn_point(index: u32) -> Point3<f32> {
        const GOLDEN_ANGLE: f64 = 137.507_764;
        (Rotator::new(0.0, (f64::from(index) * GOLDEN_ANGLE % 360.0) as f32, 0.0).forward() * 1350.0).into()
    }

    pub(crate) fn first_bad_piece(&self) -> Option<usize> {
        self.walls.iter().position(|block| !block.is_sound())
    }

    /// What stops shots, in centimetres.
    pub(super) fn physics(&self) -> PhysicsWorld {
        let floor = Block::new(Point3::new(0.0, 0.0, -50.0), Vector3::new(REACH, REACH, 50.0), 0.0);
        build(self.walls.iter().chain([&floor]), 1.0)
    }

    /// The walls alone, with every length multiplied by `scale`.
    pub(super) fn obstacles(&self, scale: f32) -> PhysicsWorld {
        build(self.walls.iter(), scale)
    }
}

fn build<'a>(blocks: impl Iterator<Item = &'a Block>, scale: f32) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    for block in blocks {
        let pose = Isometry3::from_parts((block.pose.translation.vector * scale).into(), block.pose.rotation);
        let extent = block.extent * scale;
        physics.insert_collider(ColliderBuilder::cuboid(extent.x, extent.y, extent.z).position(pose.into()), None);
    }
    physics.step();
    physics
}
