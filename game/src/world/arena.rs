//! The level, as data.

use hitreg::nalgebra::{Isometry3, Point3, Vector3};
use hitreg::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, SharedShape};
use hitreg::unreal::Rotator;
use hitreg::{BoxInformation, ServerTime};

/// How far from the origin the floor reaches, and anything may be put.
pub(crate) const REACH: f32 = 1_000_000.0;

/// A level: a floor at height 0, walls and doors. The default is the floor alone.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Arena {
    walls: Vec<Block>,
    pub(super) doors: Vec<Door>,
}

/// Its place follows from the server's time, so snapshots need not carry it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Door {
    shut: Block,
    travel: Vector3<f32>,
    period: f64,
}

impl Door {
    pub(super) fn shape(&self) -> SharedShape {
        SharedShape::cuboid(self.shut.extent.x, self.shut.extent.y, self.shut.extent.z)
    }

    pub(super) fn pose_at(&self, time: ServerTime) -> Isometry3<f32> {
        let quarters = (time.0 / self.period).fract() * 4.0;
        let openness = (quarters - 1.0).clamp(0.0, 1.0) - (quarters - 3.0).max(0.0);
        let centre = self.shut.pose.translation.vector + self.travel * openness as f32;
        Isometry3::from_parts(centre.into(), self.shut.pose.rotation)
    }

    fn is_sound(&self) -> bool {
        self.shut.is_sound() && self.travel.iter().all(|part| part.abs() <= REACH) && self.period >= 1e-3
    }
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
    /// The range's level, about 30 m across: tall walls, a door, low walls to crouch behind, and crates to jump on.
    pub fn with_cover() -> Self {
        Self::default()
            .wall([0.0, 230.0, 150.0], [15.0, 130.0, 150.0], 0.0)
            .wall([0.0, -230.0, 150.0], [15.0, 130.0, 150.0], 0.0)
            .door([0.0, 0.0, 150.0], [10.0, 100.0, 150.0], 0.0, [0.0, 200.0, 0.0], 3.0)
            .wall([750.0, 650.0, 150.0], [15.0, 160.0, 150.0], 40.0)
            .wall([-800.0, -600.0, 150.0], [15.0, 160.0, 150.0], 25.0)
            .wall([-650.0, 700.0, 60.0], [20.0, 200.0, 60.0], -50.0)
            .wall([700.0, -700.0, 60.0], [20.0, 200.0, 60.0], -35.0)
            .wall([550.0, 0.0, 35.0], [60.0, 60.0, 35.0], 15.0)
            .wall([-550.0, 50.0, 35.0], [60.0, 60.0, 35.0], 70.0)
    }

    /// Adds a box that stops players and shots. `extent` is its half sizes in centimetres, and `yaw` is in degrees.
    pub fn wall(mut self, centre: impl Into<Point3<f32>>, extent: impl Into<Vector3<f32>>, yaw: f32) -> Self {
        self.walls.push(Block::new(centre.into(), extent.into(), yaw));
        self
    }

    /// Adds a box that slides by `travel` and back every `period` seconds: a door or a lift. From time 0 it spends
    /// a quarter of that each shut, opening, open and closing. It stops shots, as it was seen, but not players.
    pub fn door(
        mut self,
        centre: impl Into<Point3<f32>>,
        extent: impl Into<Vector3<f32>>,
        yaw: f32,
        travel: impl Into<Vector3<f32>>,
        period: f64,
    ) -> Self {
        self.doors.push(Door { shut: Block::new(centre.into(), extent.into(), yaw), travel: travel.into(), period });
        self
    }

    /// Its walls, to draw them.
    pub fn walls(&self) -> impl Iterator<Item = BoxInformation> {
        self.walls.iter().map(|wall| BoxInformation::new(wall.pose, wall.extent))
    }

    /// Places on a ring outside the cover, spread evenly however many are used.
    pub(crate) fn spawn_point(index: u32) -> Point3<f32> {
        const GOLDEN_ANGLE: f64 = 137.507_764;
        (Rotator::new(0.0, (f64::from(index) * GOLDEN_ANGLE % 360.0) as f32, 0.0).forward() * 1350.0).into()
    }

    /// Every number of it.
    pub(crate) fn pieces(&self) -> impl serde::Serialize {
        let walls: Vec<_> = self.walls.iter().map(|wall| (wall.pose, wall.extent)).collect();
        let doors = self.doors.iter().map(|door| (door.shut.pose, door.shut.extent, door.travel, door.period));
        (walls, doors.collect::<Vec<_>>())
    }

    pub(crate) fn first_bad_piece(&self) -> Option<usize> {
        self.walls.iter().map(Block::is_sound).chain(self.doors.iter().map(Door::is_sound)).position(|sound| !sound)
    }

    /// What stops shots, in centimetres, and which of it is the floor.
    pub(super) fn physics(&self) -> (PhysicsWorld, ColliderHandle) {
        let floor = Block::new(Point3::new(0.0, 0.0, -50.0), Vector3::new(REACH, REACH, 50.0), 0.0);
        let (physics, colliders) = build(self.walls.iter().chain([&floor]), 1.0);
        (physics, colliders[self.walls.len()])
    }

    /// The walls alone, with every length multiplied by `scale`.
    pub(super) fn obstacles(&self, scale: f32) -> PhysicsWorld {
        build(self.walls.iter(), scale).0
    }
}

fn build<'a>(blocks: impl Iterator<Item = &'a Block>, scale: f32) -> (PhysicsWorld, Vec<ColliderHandle>) {
    let mut physics = PhysicsWorld::new();
    let insert = |block: &Block| {
        let pose = Isometry3::from_parts((block.pose.translation.vector * scale).into(), block.pose.rotation);
        let extent = block.extent * scale;
        physics.insert_collider(ColliderBuilder::cuboid(extent.x, extent.y, extent.z).position(pose.into()), None)
    };
    let colliders = blocks.map(insert).collect();
    physics.step();
    (physics, colliders)
}
