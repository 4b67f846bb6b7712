//! The part of the level that bears on a shot.

use std::collections::BTreeSet;

use nalgebra::{Point3, Vector3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{Cuboid, Triangle};

use crate::frame::BoxInformation;
use crate::geometry::{Bounds, Composite, Piece, Solid, Trace};
use crate::past::{Impact, Past};

const MAX_PIECES: usize = 128;
/// Among those, how many are kept on each of a shot's own traces, and around each place of interest.
const ON_A_TRACE: usize = 4;
const AROUND_A_PLACE: usize = 56;
/// How far around such a place is searched, in half heights of the subject.
const AROUND: f64 = 4.0;

type Walls = Vec<(u32, BoxInformation)>;
type Corners = [[f32; 3]; 3];

impl Past<'_> {
    /// The walls and triangles near `traces` and the `subject`. Of pieces, it keeps those that are met, then the nearest
    /// around the subject and the first impact, and then some along the way.
    pub(super) fn surroundings(&self, traces: &[Trace], subject: Option<Bounds>) -> (Walls, Vec<Corners>) {
        let margin = subject.map_or(0.0, |subject| subject.padded().1.max());
        let widened = |trace: &Trace| Trace { radius: trace.radius + margin, ..*trace };
        let impact = traces.iter().find_map(|trace| self.trace(trace)).map(|impact| impact.location().coords.cast());
        let places = subject.map(|subject| subject.padded().0).into_iter().chain(impact);
        let around: Vec<Trace> = places.map(|place| Trace::between(place, place, AROUND * margin)).collect();
        let is_near = |bounds: &Bounds| {
            traces.iter().map(widened).chain(around.iter().copied()).any(|trace| trace.may_reach(bounds, trace.length))
        };

        let mut walls = Walls::new();
        let mut composites = Vec::new();
        for (handle, collider) in self.walls(is_near) {
            let index = handle.into_raw_parts().0;
            let solid = Solid::from(collider);
            match Composite::of(solid.shape) {
                Some(pieces) => composites.push((index, solid, pieces)),
                None => walls.push((index, boxed(&solid, &solid.shape.compute_local_aabb()))),
            }
        }

        let hosted = if self.level.host.is_some() { traces } else { &[] };
        let mut triangles: Vec<Corners> = hosted.iter().filter_map(|trace| self.patch(trace, margin)).collect();
        let own = traces.iter().map(|trace| (*trace, ON_A_TRACE));
        let wider = around.iter().copied().chain(traces.last().map(widened)).map(|search| (search, AROUND_A_PLACE));
        let mut kept = BTreeSet::new();
        for (search, most) in own.chain(wider) {
            let mut found = Vec::new();
            for &(index, solid, pieces) in &composites {
                for contact in solid.contacts(&search).into_values() {
                    let Some((number, piece)) = contact.piece.and_then(|number| Some((number, pieces.piece(number)?)))
                    else {
                        continue;
                    };
                    let distance = if search.length > 0.0 { contact.distance } else { gap(&solid, &piece, &search) };
                    found.push((distance, (index, number), solid, piece));
                }
            }
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, key, solid, piece) in found.into_iter().take(most) {
                match piece {
                    _ if kept.len() == MAX_PIECES || !kept.insert(key) => {}
                    Piece::Triangle(corners) => {
                        triangles.push(corners.map(|corner| (solid.pose * Point3::from(corner.cast())).into()));
                    }
                    Piece::Solid(pose, half) => walls.push((key.0, BoxInformation::new(solid.pose * pose, half))),
                }
            }
        }
        (walls, triangles)
    }

    /// All that is known of a hosted wall is where `trace` meets it, and which way it faces there.
    fn patch(&self, trace: &Trace, margin: f64) -> Option<Corners> {
        let Impact::HostWall { location, normal, .. } = self.trace(trace)? else { return None };
        let centre = location - normal * trace.radius();
        let right = normal.cross(&Vector3::ith(normal.iamin(), 1.0)).normalize() * margin as f32 / 4.0;
        let up = normal.cross(&right);
        Some([up * 2.0, right * 2.0 - up, -right * 2.0 - up].map(|offset| (centre + offset).into()))
    }
}

/// From where `search` starts to a piece of `whole`.
fn gap(whole: &Solid, piece: &Piece, search: &Trace) -> f64 {
    let nearest = match *piece {
        Piece::Triangle(corners) => {
            let [a, b, c] = corners.map(|corner| corner.cast::<f32>().into());
            Solid { shape: &Triangle::new(a, b, c), pose: whole.pose }.nearest_to(&search.origin)
        }
        Piece::Solid(pose, half) => {
            Solid { shape: &Cuboid::new(half.into()), pose: whole.pose * pose }.nearest_to(&search.origin)
        }
    };
    (nearest - search.origin).norm()
}

fn boxed(solid: &Solid, bounds: &Aabb) -> BoxInformation {
    let location = solid.pose * Point3::from(bounds.center());
    BoxInformation { location, rotation: solid.pose.rotation, extent: bounds.half_extents().into() }
}
