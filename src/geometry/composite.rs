//! Finding the pieces of a mesh, heightfield, voxel grid or compound that a ray or ball meets.

use std::cell::RefCell;

use nalgebra::{Isometry3, Vector3};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhNode};
use rapier3d::parry::shape::{Compound, HeightField, Shape, TriMesh, TypedShape, Voxels};
use wide::f32x4;

use super::contact::Contact;
use super::precision::{isometry_of, narrow, widen};
use super::primitives::LocalRay;
use super::triangle::{SEAM, Sighting, Triangle};

/// The padding of a search in `f32`, as a share of the shape's coordinates.
const PADDING: f64 = 4.0 * SEAM;
/// How many voxels of the way are looked up at once.
const VOXELS_A_STRIDE: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) enum Composite<'a> {
    Mesh(&'a TriMesh),
    Terrain(&'a HeightField),
    Voxels(&'a Voxels),
    Compound(&'a Compound),
}

/// In its shape's frame.
pub(crate) enum Piece {
    Triangle(Triangle),
    /// The pose and half sizes of the box around it.
    Solid(Isometry3<f32>, Vector3<f32>),
}

/// The stretch of a ray that can touch a shape.
struct Stretch {
    ray: LocalRay,
    from: f64,
    to: f64,
    /// The ball's radius, and padding.
    reach: f64,
}

impl<'a> Composite<'a> {
    pub(crate) fn of(shape: &'a dyn Shape) -> Option<Self> {
        match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) => Some(Self::Mesh(mesh)),
            TypedShape::HeightField(terrain) => Some(Self::Terrain(terrain)),
            TypedShape::Voxels(voxels) => Some(Self::Voxels(voxels)),
            TypedShape::Compound(compound) => Some(Self::Compound(compound)),
            _ => None,
        }
    }

    /// Calls `meet` with the contact on each piece up to `within`, roughly nearest first and perhaps more than once.
    /// `meet` returns how far the search must still go. A part of a compound can be any shape, so `meet_part` meets it.
    pub(super) fn search(
        self,
        ray: &LocalRay,
        radius: f64,
        mut within: f64,
        meet_part: impl Fn(&dyn Shape, &Pose, &LocalRay, f64, f64) -> Option<Contact>,
        mut meet: impl FnMut(Contact) -> f64,
    ) {
        let bounds = self.bounds();
        let size = f64::from(bounds.mins.abs().max(bounds.maxs.abs()).max_element());
        let Some(stretch) = Stretch::through(&bounds, ray, radius + PADDING * (size + radius), within) else { return };
        let mut offer = |piece: u32, contact: Option<Contact>| {
            if let Some(contact) = contact.filter(|contact| contact.distance <= within) {
                within = meet(contact.on_piece(piece));
            }
            within
        };
        // Two solids that touch may be a rounding apart.
        let sealed = |meet: &dyn Fn(f64) -> Option<Contact>| meet(radius).or_else(|| meet(radius + SEAM * size));
        let sighting = Sighting::new(ray, radius);
        match self {
            Self::Mesh(mesh) => stretch.walk(mesh.bvh(), |piece| offer(piece, sighting.meet(&corners(mesh, piece)))),
            Self::Compound(compound) => stretch.walk(compound.bvh(), |piece| {
                let (pose, shape) = &compound.shapes()[piece as usize];
                offer(piece, sealed(&|radius| meet_part(&**shape, pose, ray, radius, stretch.to)))
            }),
            Self::Terrain(terrain) => {
                let cell = Vector3::new(terrain.cell_width(), f32::MAX, terrain.cell_height()).abs().cast();
                stretch.march(cell, |region| {
                    let triangles = terrain_triangles(terrain, region);
                    triangles.fold(f64::INFINITY, |_, (piece, corners)| offer(piece, sighting.meet(&corners)))
                });
            }
            Self::Voxels(voxels) => {
                let half = widen(voxels.voxel_size()).abs() / 2.0;
                stretch.march(half * 2.0 * VOXELS_A_STRIDE, |region| {
                    let filled = voxels.voxels_intersecting_local_aabb(region).filter(|voxel| !voxel.state.is_empty());
                    filled.fold(f64::INFINITY, |_, voxel| {
                        let ray = ray.seen_from(widen(voxel.center));
                        offer(voxel.linear_id.flat_id() as u32, sealed(&|radius| ray.meet_box(&half, radius)))
                    })
                });
            }
        }
    }

    fn bounds(self) -> Aabb {
        match self {
            Self::Mesh(mesh) => mesh.local_aabb(),
            // Its corners are swapped where its scale is negative.
            Self::Terrain(terrain) => Aabb::from_points([terrain.root_aabb().mins, terrain.root_aabb().maxs]),
            Self::Voxels(voxels) => voxels.local_aabb(),
            Self::Compound(compound) => *compound.local_aabb(),
        }
    }

    pub(crate) fn piece(self, piece: u32) -> Option<Piece> {
        let boxed = |pose: Isometry3<f32>, bounds: Aabb| {
            Piece::Solid(pose * nalgebra::Translation3::from(bounds.center().to_array()), bounds.half_extents().into())
        };
        Some(match self {
            Self::Mesh(mesh) => Piece::Triangle(corners(mesh, piece)),
            Self::Terrain(terrain) => Piece::Triangle(terrain.triangle_at_id(piece)?.vertices().map(widen)),
            Self::Voxels(voxels) => boxed(Isometry3::identity(), voxels.voxel_aabb(voxels.voxel_at_flat_id(piece)?)),
            Self::Compound(compound) => {
                let (pose, shape) = compound.shapes().get(piece as usize)?;
                boxed(isometry_of(pose), shape.compute_local_aabb())
            }
        })
    }
}

#[inline]
fn corners(mesh: &TriMesh, piece: u32) -> Triangle {
    mesh.indices()[piece as usize].map(|corner| widen(mesh.vertices()[corner as usize]))
}

/// Those over or under `region`, with parry's numbers for them. Its own search rounds a shared corner in two ways.
fn terrain_triangles(terrain: &HeightField, region: &Aabb) -> impl Iterator<Item = (u32, Triangle)> {
    let (rows, columns) = terrain.num_cells_ij();
    let cells = |axis: usize, count: usize| {
        let cell = |at: f32| ((f64::from(at) / f64::from(terrain.scale()[axis]) + 0.5) * count as f64) as usize;
        let [first, second] = [region.mins[axis], region.maxs[axis]].map(|at| cell(at).min(count - 1));
        first.min(second)..=first.max(second)
    };
    let row_range = cells(2, rows);
    cells(0, columns).flat_map(move |column| row_range.clone().map(move |row| (row, column))).flat_map(
        move |(row, column)| {
            let (left, right) = terrain.triangles_at(row, column);
            let first = column * rows + row;
            let both = [(first, left), (first + rows * columns, right)];
            both.into_iter().filter_map(|(piece, triangle)| Some((piece as u32, triangle?.vertices().map(widen))))
        },
    )
}

impl Stretch {
    fn through(bounds: &Aabb, ray: &LocalRay, reach: f64, within: f64) -> Option<Self> {
        let (low, high) = (widen(bounds.mins), widen(bounds.maxs));
        let centred = ray.seen_from((low + high) / 2.0);
        let (from, to) = centred.cross_box(&((high - low) / 2.0).add_scalar(reach))?;
        (from <= within).then(|| Self { ray: *ray, from, to: to.min(within), reach })
    }

    /// Visits the leaves that it may reach, nearest first. `visit` returns how far the search must still go.
    #[inline]
    fn walk(&self, tree: &Bvh, visit: impl FnMut(u32) -> f64) {
        // From where it enters the shape, so that the rounding depends on the shape and not on the range.
        let start = self.ray.at(self.from);
        let lanes = |vector: Vector, fourth: f32| f32x4::from_array([vector.x, vector.y, vector.z, fourth]);
        let [ahead, behind] = [self.reach, -self.reach].map(|reach| lanes(narrow(start.add_scalar(reach)), 0.0));
        let inverse = lanes(narrow(self.ray.direction.map(|part| part.abs().max(1e-20).copysign(part))).recip(), 1.0);
        // The fourth lane is the ray's own span.
        let entry = |node: &BvhNode, within: f32| {
            let first = (lanes(node.mins(), 0.0) - ahead) * inverse;
            let second = (lanes(node.maxs(), within) - behind) * inverse;
            let (enter, leave) = (first.fast_min(second).to_array(), first.fast_max(second).to_array());
            // Comparisons, since `max` and `min` also pay to handle NaN.
            let later = |a: f32, b: f32| if a > b { a } else { b };
            let sooner = |a: f32, b: f32| if a < b { a } else { b };
            let enter = later(later(enter[0], enter[2]), later(enter[1], enter[3]));
            let leave = sooner(sooner(leave[0], leave[2]), sooner(leave[1], leave[3]));
            if enter <= leave { enter } else { f32::MAX }
        };
        let left = |within: f64| ((within - self.from) as f32).next_up();
        let visit = RefCell::new(visit);
        tree.find_best(left(self.to), entry, |leaf, _| Some(left(visit.borrow_mut()(leaf))));
    }

    /// Visits boxes along it in order, each about one `cell` long. `visit` returns how far the search must still go.
    fn march(&self, cell: Vector3<f64>, mut visit: impl FnMut(&Aabb) -> f64) {
        let strides = cell.zip_map(&self.ray.direction, |cell, part| cell.max(self.reach) / part.abs());
        let stride = strides.iter().copied().fold(f64::INFINITY, f64::min);
        let mut from = self.from;
        let mut within = self.to;
        loop {
            let to = (from + stride).min(self.to);
            let (start, end) = (self.ray.at(from), self.ray.at(to));
            let (low, high) = (start.inf(&end).add_scalar(-self.reach), start.sup(&end).add_scalar(self.reach));
            within = within.min(visit(&Aabb::new(narrow(low), narrow(high))));
            if to >= within || to <= from {
                return;
            }
            from = to;
        }
    }
}
