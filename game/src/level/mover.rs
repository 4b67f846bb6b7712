//! A door, a lift or a vehicle, which follows a path by the server's clock.

use hitreg::nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use hitreg::{Hitbox, Layout, ServerTime};

use super::block::Block;
use super::mesh::{Mesh, REACH};

/// Centimetres ahead and behind by which one that turns finds its heading, so that it rounds a corner.
const WHEELBASE: f64 = 600.0;

/// A part of a level whose place follows from the time, so snapshots need not hold it. Every mover stops shots. All but
/// a door also stop players, and carry whoever stands on them.
#[derive(Debug)]
pub(crate) struct Mover {
    pub(crate) name: String,
    /// As shots meet it.
    pub(crate) layout: Layout,
    /// As players meet it, about its own origin.
    pub(crate) mesh: Mesh,
    /// The surface of each of its boxes, and the mesh that follows them in its layout.
    surfaces: Vec<String>,
    own_mesh: Option<Mesh>,
    route: Route,
    /// How it faces, unless its route turns it.
    pub(super) rotation: UnitQuaternion<f32>,
}

#[derive(Debug, serde::Serialize)]
pub(super) struct Route {
    /// Each with the distance to it. One that loops ends with its first again.
    points: Vec<(f64, Vector3<f64>)>,
    pub(super) speed: f64,
    /// Seconds at each end, or at the start of a loop.
    pub(super) wait: f64,
    loops: bool,
    pub(super) turns: bool,
}

impl Route {
    /// `None` if it goes nowhere.
    pub(super) fn new(path: &[[f32; 3]], loops: bool) -> Option<Self> {
        let mut points: Vec<(f64, Vector3<f64>)> = Vec::new();
        let back_to_start = if loops { path.first() } else { None };
        for point in path.iter().chain(back_to_start).map(|&point| Vector3::from(point).cast()) {
            points.push((points.last().map_or(0.0, |(distance, last)| distance + (point - last).norm()), point));
        }
        points.dedup_by_key(|(distance, _)| *distance);
        (points.len() > 1).then_some(Self { points, speed: 1.0, wait: 0.0, loops, turns: false })
    }

    fn length(&self) -> f64 {
        self.points[self.points.len() - 1].0
    }

    fn distance_at(&self, time: ServerTime) -> f64 {
        let leg = self.wait + self.length() / self.speed;
        let gone = (time.0.rem_euclid(leg) - self.wait).max(0.0) * self.speed;
        let is_returning = !self.loops && time.0.rem_euclid(2.0 * leg) >= leg;
        if is_returning { self.length() - gone } else { gone }
    }

    fn point_at(&self, distance: f64) -> Vector3<f64> {
        let distance = if self.loops { distance.rem_euclid(self.length()) } else { distance.clamp(0.0, self.length()) };
        let next = self.points.partition_point(|&(at, _)| at <= distance).clamp(1, self.points.len() - 1);
        let ((start, from), (end, to)) = (self.points[next - 1], self.points[next]);
        from + (to - from) * ((distance - start) / (end - start))
    }

    /// About Z, with no trigonometry, on which machines differ.
    fn heading_at(&self, distance: f64) -> UnitQuaternion<f64> {
        let way = (self.point_at(distance + WHEELBASE) - self.point_at(distance - WHEELBASE)).xy();
        let turn = |way| {
            UnitQuaternion::try_new(way, 1e-9).unwrap_or(UnitQuaternion::new_unchecked([0.0, 0.0, 1.0, 0.0].into()))
        };
        way.try_normalize(0.0)
            .map_or(UnitQuaternion::identity(), |way| turn(Quaternion::new(1.0 + way.x, 0.0, 0.0, way.y)))
    }
}

impl Mover {
    /// `whole` has the triangles of both `boxes` and `mesh`.
    pub(super) fn new(
        name: String,
        route: Route,
        boxes: Vec<(Block, String)>,
        mesh: Option<Mesh>,
        whole: Mesh,
    ) -> Result<Self, hitreg::LayoutError> {
        let (boxes, surfaces): (Vec<Block>, Vec<String>) = boxes.into_iter().unzip();
        let boxes = boxes
            .iter()
            .enumerate()
            .map(|(index, block)| Hitbox::cover(&format!("box {index}"), block.shape()).at(block.pose));
        let layout = Layout::new(boxes.chain(mesh.as_ref().map(|mesh| Hitbox::cover("mesh", mesh.shape.clone()))))?;
        Ok(Self { name, layout, mesh: whole, surfaces, own_mesh: mesh, route, rotation: UnitQuaternion::identity() })
    }

    /// A box that spends a quarter of `period` each shut, sliding by `travel`, open and sliding back.
    /// `None` if a number is out of range.
    pub(super) fn door(shut: Block, travel: Vector3<f32>, period: f64) -> Option<Self> {
        let is_sound = shut.is_sound() && travel.iter().all(|part| part.abs() <= REACH) && period >= 1e-3;
        if !is_sound {
            return None;
        }
        let start = shut.pose.translation.vector.cast();
        let travel: Vector3<f64> = travel.cast();
        // A door may go nowhere or be flat, but a route needs a length and a mesh an area.
        let length = travel.norm().max(1.0);
        let solid = Block { pose: Isometry3::identity(), extent: shut.extent.map(|half| half.max(0.01)) };

        let wait = period / 4.0;
        let points = vec![(0.0, start), (length, start + travel)];
        Some(Self {
            name: "door".to_owned(),
            layout: Layout::new([Hitbox::cover("door", shut.shape())]).ok()?,
            mesh: Block::mesh_of(&[solid])?,
            surfaces: vec!["door".to_owned()],
            own_mesh: None,
            route: Route { points, speed: length / wait, wait, loops: false, turns: false },
            rotation: shut.pose.rotation,
        })
    }

    /// The surface of a piece of one of its layout's hitboxes.
    pub(crate) fn surface(&self, hitbox: usize, piece: Option<u32>) -> Option<&str> {
        self.surfaces.get(hitbox).map(String::as_str).or_else(|| self.own_mesh.as_ref()?.surface(piece?))
    }

    #[cfg(feature = "command")]
    pub(super) fn surfaces(&self) -> impl Iterator<Item = &String> {
        self.surfaces.iter().chain(self.own_mesh.iter().flat_map(|mesh| &mesh.materials))
    }

    pub(crate) fn pose_at(&self, time: ServerTime) -> Isometry3<f64> {
        let distance = self.route.distance_at(time);
        let heading = if self.route.turns { self.route.heading_at(distance) } else { self.rotation.cast() };
        Isometry3::from_parts(self.route.point_at(distance).into(), heading)
    }

    pub(crate) fn place(&self, point: Point3<f32>, time: ServerTime) -> Point3<f32> {
        (self.pose_at(time) * point.cast()).cast()
    }

    /// In centimetres a second.
    pub(crate) fn speed(&self) -> f64 {
        self.route.speed
    }

    pub(super) fn lowest(&self) -> f32 {
        self.route.points.iter().map(|(_, point)| point.z as f32).fold(f32::MAX, f32::min) + self.mesh.bounds().mins.z
    }

    pub(super) fn terms(&self) -> impl serde::Serialize {
        (self.mesh.digest, &self.surfaces, self.own_mesh.as_ref().map(|mesh| &mesh.materials), &self.route)
    }
}
