//! Triangles that stop players and shots, and what each is made of.

use std::fmt;
use std::path::PathBuf;

use foldhash::HashMap;
use hitreg::FileError;
use hitreg::nalgebra::{Isometry3, Point3, Vector3};
use hitreg::rapier3d::parry::bounding_volume::Aabb;
use hitreg::rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use hitreg::rapier3d::prelude::{Ball, Pose, SharedShape, TriMesh, Vector};
use hitreg::referee::Terms;

/// How far from the origin the floor reaches, and anything may be put.
pub(crate) const REACH: f32 = 1_000_000.0;
const MAX_TRIANGLES: usize = 4_000_000;

/// A triangle's front is the side that the cross product of its first two edges points to.
pub(crate) type Triangle = [Point3<f32>; 3];

/// A mesh has at least one triangle. Both ends, their shots and their movement share its one tree.
pub(crate) struct Mesh {
    pub(crate) shape: SharedShape,
    /// For each run of triangles of one material, its first triangle and a position in `materials`.
    made_of: Vec<(u32, u32)>,
    /// Their names as surfaces, which may be empty.
    pub(super) materials: Vec<String>,
    pub(super) digest: u64,
}

#[derive(Default)]
pub(crate) struct MeshBuilder {
    corners: Vec<Point3<f32>>,
    made_of: Vec<(u32, u32)>,
    last_material: Option<String>,
    materials: HashMap<String, u32>,
    /// With those of no area.
    offered: usize,
    /// The files that were read for it.
    pub(crate) sources: Vec<PathBuf>,
}

impl MeshBuilder {
    /// A triangle of no area is left out.
    pub(crate) fn add(&mut self, material: &str, triangle: Triangle) -> Result<(), FileError> {
        self.offered += 1;
        if self.offered > MAX_TRIANGLES {
            return Err(FileError::new(format_args!("there are over {MAX_TRIANGLES} triangles")));
        }
        if let Some(corner) = triangle.iter().find(|corner| !corner.iter().all(|part| part.abs() <= REACH)) {
            let [x, y, z] = <[f32; 3]>::from(*corner);
            return Err(FileError::new(format_args!(
                "a corner at ({x}, {y}, {z}) cm is not within 10 km of the origin; is the scale right?"
            )));
        }
        if normal_of(&triangle) == Vector3::zeros() {
            return Ok(());
        }
        if self.last_material.as_deref() != Some(material) {
            let count = self.materials.len() as u32;
            self.made_of.push((self.triangles(), *self.materials.entry(material.to_owned()).or_insert(count)));
            self.last_material = Some(material.to_owned());
        }
        self.corners.extend(triangle);
        Ok(())
    }

    fn triangles(&self) -> u32 {
        (self.corners.len() / 3) as u32
    }

    /// `None` if it has no triangle.
    pub(crate) fn build(self) -> Option<Mesh> {
        let indices = (0..self.triangles()).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
        let digest =
            Terms::digest(self.corners.iter().flat_map(|corner| corner.iter()).flat_map(|part| part.to_le_bytes()));
        let shape = SharedShape::trimesh(self.corners.into_iter().map(Into::into).collect(), indices.collect()).ok()?;
        let mut materials = vec![String::new(); self.materials.len()];
        self.materials.into_iter().for_each(|(name, index)| materials[index as usize] = name);
        Some(Mesh { shape, made_of: self.made_of, materials, digest })
    }
}

/// Out of its front, and as long as twice its area.
pub(super) fn normal_of(triangle: &Triangle) -> Vector3<f64> {
    let [a, b, c] = triangle.map(|corner| corner.coords.cast::<f64>());
    (b - a).cross(&(c - a))
}

impl fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Mesh").field("triangles", &self.tree().num_triangles()).finish_non_exhaustive()
    }
}

impl Mesh {
    /// The share of the way at which a ball meets it, when it stands at `pose`.
    pub(crate) fn stops_ball(
        &self,
        pose: Isometry3<f32>,
        from: Point3<f32>,
        to: Point3<f32>,
        radius: f32,
    ) -> Option<f32> {
        let start = Pose::from_translation(from.into());
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let way = (to - from).into();
        let hit = cast_shapes(&start, way, &Ball::new(radius), &pose.into(), Vector::ZERO, &*self.shape, options);
        Some(hit.ok()??.time_of_impact)
    }

    fn tree(&self) -> &TriMesh {
        self.shape.as_trimesh().expect("it was made as one")
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.tree().local_aabb()
    }

    pub(crate) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.tree().vertices().as_chunks().0.iter().map(|corners: &[_; 3]| corners.map(Point3::from))
    }

    /// Calls `visit` with those whose bounds touch `region`.
    pub(crate) fn visit_near(&self, region: &Aabb, mut visit: impl FnMut(Triangle)) {
        let triangles: &[[_; 3]] = self.tree().vertices().as_chunks().0;
        self.tree().bvh().intersect_aabb(region).for_each(|index| visit(triangles[index as usize].map(Point3::from)));
    }

    /// Whether the bounds of any triangle touch `region`.
    pub(super) fn is_near(&self, region: &Aabb) -> bool {
        self.tree().bvh().intersect_aabb(region).next().is_some()
    }

    /// `the level`, with any surface of `triangle` in brackets.
    pub(crate) fn name_of(&self, triangle: Option<u32>) -> String {
        match triangle.and_then(|triangle| self.surface(triangle)) {
            Some(surface) => format!("the level ({surface})"),
            None => "the level".to_owned(),
        }
    }

    pub(crate) fn surface(&self, triangle: u32) -> Option<&str> {
        let (_, material) = self.made_of[..self.made_of.partition_point(|&(first, _)| first <= triangle)].last()?;
        Some(self.materials[*material as usize].as_str()).filter(|name| !name.is_empty())
    }
}
