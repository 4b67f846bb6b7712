//! The part of the level that bears on a shot.

use std::collections::BTreeSet;

use nalgebra::{Point3, Vector3};
use rapier3d::parry::bounding_volume::Aabb;

use crate::geometry::{Bounds, Composite, Piece, Solid, Trace};
use crate::history::BoxInformation;
use crate::past::Past;

const MAX_PIECES: usize = 128;

type Walls = Vec<(u32, BoxInformation)>;

impl Past<'_> {
    /// The walls and triangles within `margin` of `traces`. Of pieces, it keeps those that are met, then some around the
    /// first impact and the `subject`, and then some along the way.
    pub(super) fn surroundings(
        &self,
        traces: &[Trace],
        margin: f64,
        subject: Option<Vector3<f64>>,
    ) -> (Walls, Vec<[[f32; 3]; 3]>) {
        let widened = |trace: &Trace| Trace { radius: trace.radius + margin, ..*trace };
        let is_near = |bounds: &Bounds| traces.iter().any(|trace| widened(trace).may_reach(bounds, trace.length));
        let mut walls = Walls::new();
        let mut composites = Vec::new();
        for (handle, collider) in self.walls(is_near) {
            let (index, solid) = (handle.into_raw_parts().0, Solid::from(collider));
            match Composite::of(solid.shape) {
                Some(pieces) => composites.push((index, solid, pieces)),
                None => walls.push((index, boxed(&solid, &solid.shape.compute_local_aabb()))),
            }
        }
        if composites.is_empty() {
            return (walls, Vec::new());
        }

        let impact = traces.iter().find_map(|trace| self.trace(trace)).map(|impact| impact.location().coords.cast());
        let spots = || impact.into_iter().chain(subject);
        let around = spots().map(|spot| Trace::between(spot, spot, 2.0 * margin));
        let searches = traces.iter().copied().chain(around).chain(traces.last().map(widened));
        let mut triangles = Vec::new();
        let mut kept = BTreeSet::new();
        for (number, search) in searches.enumerate() {
            let mut found = Vec::new();
            for &(index, solid, pieces) in &composites {
                let contacts = solid.contacts(&search).into_values();
                found.extend(
                    contacts.filter_map(|contact| Some((contact.distance, index, contact.piece?, solid, pieces))),
                );
            }
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            // Each search leaves room for the later ones, and a shot's own needs only its first few walls.
            let most = if number < traces.len() { 4 } else { MAX_PIECES / 3 };
            for (_, index, piece, solid, pieces) in found.into_iter().take(most) {
                match (kept.len() < MAX_PIECES && kept.insert((index, piece))).then(|| pieces.piece(piece)).flatten() {
                    Some(Piece::Triangle(corners)) => {
                        triangles.push(corners.map(|corner| (solid.pose * Point3::from(corner.cast())).into()));
                    }
                    Some(Piece::Solid(pose, half)) => walls.push((index, BoxInformation::new(solid.pose * pose, half))),
                    None => {}
                }
            }
        }
        (walls, triangles)
    }
}

fn boxed(solid: &Solid, bounds: &Aabb) -> BoxInformation {
    let location = solid.pose * Point3::from(bounds.center());
    BoxInformation { location, rotation: solid.pose.rotation, extent: bounds.half_extents().into() }
}
