//! The level, as data.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

use hitreg::nalgebra::{Isometry3, Point3, Vector3};
use hitreg::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, SharedShape};
use hitreg::unreal::Rotator;
use hitreg::{BoxInformation, Impact, ServerTime};

use super::block::Block;
use super::mesh::{Mesh, REACH};
use super::movement_settings::MovementSettings;
use super::mover::Mover;
use super::paths::Paths;
use super::scenery::Scenery;
use super::walking::Walkway;
use crate::digest::digest;

/// How far below the lowest point of a level a player has left it.
const DEPTH: f32 = 1000.0;

/// A level. The default is an endless floor at height 0. Add walls and doors to any, or [load](Self::load) a mesh.
/// Cloning is cheap.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Arena {
    pub(super) walls: Vec<Block>,
    /// `None` is one whose numbers are out of range, for which the rules are refused.
    doors: Vec<Option<Arc<Mover>>>,
    pub(super) scenery: Arc<Scenery>,
    /// Shared by its clones.
    paths: Arc<Mutex<Option<FoundPaths>>>,
}

/// The last paths that were found, with a digest of the walls and the settings that they were found for.
type FoundPaths = (u64, Arc<Paths>);

// parry's shapes do not say so, but nothing changes them.
impl UnwindSafe for Arena {}
impl RefUnwindSafe for Arena {}

/// The colliders of a level that are not known by a number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Landmarks {
    pub(crate) floor: Option<ColliderHandle>,
    pub(crate) mesh: Option<ColliderHandle>,
}

impl Landmarks {
    /// `the floor`, or `the level` with any surface of `mesh` in brackets.
    pub(crate) fn name_of(self, impact: &Impact, mesh: Option<&Mesh>) -> Option<String> {
        match *impact {
            Impact::Wall { collider, .. } if Some(collider) == self.floor => Some("the floor".to_owned()),
            Impact::Wall { collider, piece, .. } if Some(collider) == self.mesh => Some(mesh?.name_of(piece)),
            _ => None,
        }
    }
}

impl From<Scenery> for Arena {
    fn from(scenery: Scenery) -> Self {
        Self { scenery: Arc::new(scenery), ..Self::default() }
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
        self.walls.push(Block::new(centre.into(), extent.into(), Rotator::new(0.0, yaw, 0.0)));
        self
    }

    /// Adds a box that slides by `travel` and back every `period` seconds. From time 0 it spends
    /// a quarter of that each shut, opening, open and closing. It stops shots, as it was seen, but not players.
    /// A lift that carries them is a mover in [the level file](Self::from_toml).
    pub fn door(
        mut self,
        centre: impl Into<Point3<f32>>,
        extent: impl Into<Vector3<f32>>,
        yaw: f32,
        travel: impl Into<Vector3<f32>>,
        period: f64,
    ) -> Self {
        let shut = Block::new(centre.into(), extent.into(), Rotator::new(0.0, yaw, 0.0));
        self.doors.push(Mover::door(shut, travel.into(), period).map(Arc::new));
        self
    }

    /// The level's walls, to draw them.
    pub fn walls(&self) -> impl Iterator<Item = BoxInformation> {
        self.walls.iter().map(|wall| BoxInformation::new(wall.pose, wall.extent))
    }

    /// The triangles of its mesh, to draw them.
    pub fn triangles(&self) -> impl Iterator<Item = [Point3<f32>; 3]> {
        self.mesh().into_iter().flat_map(Mesh::triangles)
    }

    /// Whether it has an endless floor at height 0.
    pub fn has_floor(&self) -> bool {
        self.scenery.has_floor
    }

    pub(crate) fn mesh(&self) -> Option<&Mesh> {
        self.scenery.mesh.as_ref()
    }

    /// The movers that stop and carry players. A ride is a position in this list.
    pub(crate) fn movers(&self) -> &[Mover] {
        &self.scenery.movers
    }

    /// All that moves and stops shots: the [`movers`](Self::movers), and then the doors.
    pub(crate) fn movers_and_doors(&self) -> impl Iterator<Item = &Mover> {
        self.movers().iter().chain(self.doors.iter().flatten().map(Arc::as_ref))
    }

    /// The files that it was read from.
    #[cfg(feature = "command")]
    pub(crate) fn sources(&self) -> &[std::path::PathBuf] {
        &self.scenery.sources
    }

    /// The height below which a player has left it.
    pub(crate) fn bottom(&self) -> f32 {
        let lowest = self.movers().iter().map(Mover::lowest).chain(self.mesh().map(|mesh| mesh.bounds().mins.z));
        (lowest.chain(self.has_floor().then_some(0.0)).fold(f32::MAX, f32::min) - DEPTH).max(-REACH)
    }

    /// Where players can walk on its mesh, if it has one. Finding that takes up to seconds, once.
    pub(crate) fn paths(&self, settings: &MovementSettings) -> Option<Arc<Paths>> {
        let mesh = self.mesh()?;
        let key = digest(&(self.pieces(), settings.terms()));
        let mut found = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
        found.take_if(|(known, _)| *known != key);
        let spawns = self.scenery.spawns.iter().filter(|spawn| spawn.mover.is_none()).map(|spawn| spawn.feet);
        let find = || (key, Arc::new(Paths::find(&self.walkway(settings), mesh, spawns.collect())));
        Some(Arc::clone(&found.get_or_insert_with(find).1))
    }

    /// Where spawn number `index` is at `time`. They are spread evenly however many are used.
    pub(crate) fn spawn_point(&self, index: u32, time: ServerTime, settings: &MovementSettings) -> Point3<f32> {
        const GOLDEN_ANGLE: f64 = 137.507_764;
        let turn = f64::from(index) * GOLDEN_ANGLE % 360.0;
        if let Some(spawn) =
            (index as usize).checked_rem(self.scenery.spawns.len()).map(|index| self.scenery.spawns[index])
        {
            return spawn.mover.map_or(spawn.feet, |mover| self.movers()[mover].place(spawn.feet, time));
        }
        let found = self.paths(settings).and_then(|paths| paths.place_to_stand(turn / 360.0));
        // Otherwise a ring outside the yard's cover.
        found.unwrap_or_else(|| (Rotator::new(0.0, turn as f32, 0.0).forward() * 1350.0).into())
    }

    /// Every name that [`Step::surface`](crate::Step::surface) can give on it.
    #[cfg(feature = "command")]
    pub(crate) fn surfaces(&self) -> impl Iterator<Item = &str> {
        let own = self.mesh().into_iter().flat_map(|mesh| &mesh.materials);
        let named = own.chain(self.movers().iter().flat_map(Mover::surfaces)).map(String::as_str);
        named.filter(|name| !name.is_empty()).chain(["door", "cover"])
    }

    /// A digest of what came from its file.
    pub(crate) fn scenery_digest(&self) -> u64 {
        let mesh = self.mesh().map(|mesh| (mesh.digest, &mesh.materials));
        digest(&(self.has_floor(), mesh, self.movers().iter().map(Mover::terms).collect::<Vec<_>>()))
    }

    /// Every number of its walls and doors.
    pub(crate) fn pieces(&self) -> impl serde::Serialize {
        let walls: Vec<_> = self.walls.iter().map(|wall| (wall.pose, wall.extent)).collect();
        let doors = self.doors.iter().flatten().map(|door| (door.terms(), door.rotation));
        (walls, doors.collect::<Vec<_>>())
    }

    pub(crate) fn first_bad_piece(&self) -> Option<usize> {
        self.walls.iter().map(Block::is_sound).chain(self.doors.iter().map(Option::is_some)).position(|sound| !sound)
    }

    /// What stops shots and stands still. Its walls are the first colliders.
    pub(crate) fn physics(&self) -> (PhysicsWorld, Landmarks) {
        let mut physics = PhysicsWorld::new();
        let mut insert = |shape: SharedShape, pose: Isometry3<f32>| {
            physics.insert_collider(ColliderBuilder::new(shape).position(pose.into()), None)
        };
        self.walls.iter().for_each(|wall| _ = insert(wall.shape(), wall.pose));
        let floor = || insert(SharedShape::cuboid(REACH, REACH, 50.0), Isometry3::translation(0.0, 0.0, -50.0));
        let floor = self.has_floor().then(floor);
        let mesh = self.mesh().map(|mesh| insert(mesh.shape.clone(), Isometry3::identity()));
        physics.step();
        (physics, Landmarks { floor, mesh })
    }

    /// The level as players who move by `settings` meet it.
    pub(crate) fn walkway(&self, settings: &MovementSettings) -> Walkway {
        Walkway { walls: Block::mesh_of(&self.walls), scenery: Arc::clone(&self.scenery), settings: *settings }
    }
}
