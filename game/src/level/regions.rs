//! Which of a level's separate areas is the one where people play.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use hitreg::nalgebra::Point3;

use super::mesh::Mesh;

/// What an area counts for that is a roof, the ground outside, or as small as the inside of a crate.
const UNLIKELY: f32 = 0.02;
const LEAST_ROOM_PLACES: usize = 16;
/// What a place counts for that has nothing built beside it.
const BARE: f32 = 0.002;
/// Centimetres of each layer in which triangles are counted.
const LAYER: f32 = 100.0;

#[derive(Debug)]
pub(super) struct Place {
    pub(super) feet: Point3<f32>,
    pub(super) neighbours: Vec<u32>,
    /// The count of its four sides on which a player falls or leaves the level.
    pub(super) drops: usize,
}

/// The places in the open of the best of `regions`. The places are on a grid of this `spacing`.
pub(super) fn best(places: &[Place], regions: &[Range<usize>], mesh: &Mesh, spacing: f32) -> Vec<u32> {
    let column_of = |place: &Place| [place.feet.x, place.feet.y].map(|at| (at / spacing).round() as i32);
    let mut columns: HashMap<[i32; 2], Vec<(f32, usize)>> = HashMap::default();
    for (region, range) in regions.iter().enumerate() {
        for place in &places[range.clone()] {
            columns.entry(column_of(place)).or_default().push((place.feet.z, region));
        }
    }
    // The share of a region's places that have another's in their column, at a rise for which `counts`.
    let share_of = |region: usize, counts: &dyn Fn(f32, usize) -> bool| {
        let own = &places[regions[region].clone()];
        let has_other = |place: &&Place| {
            columns[&column_of(place)]
                .iter()
                .any(|&(height, other)| other != region && counts(height - place.feet.z, other))
        };
        own.iter().filter(has_other).count() as f32 / own.len().max(1) as f32
    };
    let is_indoors: Vec<bool> =
        (0..regions.len()).map(|region| share_of(region, &|rise, _| rise > 0.0) > 0.6).collect();

    let detail = Detail::of(mesh, spacing);
    let (mut best, mut most_worth) = (Vec::new(), 0.0);
    for (region, range) in regions.iter().enumerate() {
        let most = places[range.clone()].iter().map(|place| place.neighbours.len()).max().unwrap_or(0);
        let open: Vec<u32> =
            range.clone().filter(|&place| places[place].neighbours.len() == most).map(|place| place as u32).collect();
        let is_roof = !is_indoors[region] && share_of(region, &|rise, other| rise < 0.0 && is_indoors[other]) > 0.25;
        let likelihood =
            if is_roof || open.len() < LEAST_ROOM_PLACES { 0.0 } else { enclosure(&places[range.clone()]) };
        let interest: f32 = open.iter().map(|&place| BARE + detail.around(places[place as usize].feet)).sum();
        let worth = interest * likelihood.max(UNLIKELY);
        if worth > most_worth {
            (best, most_worth) = (open, worth);
        }
    }
    best
}

/// The cells that have a triangle. A level's author spends those where people play.
struct Detail {
    cells: HashSet<[i32; 3]>,
    spacing: f32,
}

impl Detail {
    fn of(mesh: &Mesh, spacing: f32) -> Self {
        let mut detail = Self { cells: HashSet::default(), spacing };
        for [a, b, c] in mesh.triangles() {
            detail.cells.insert(detail.cell_of((a + b.coords + c.coords) / 3.0));
        }
        detail
    }

    fn cell_of(&self, point: Point3<f32>) -> [i32; 3] {
        [point.x / self.spacing, point.y / self.spacing, point.z / LAYER].map(|cells| cells.round() as i32)
    }

    /// The share of the cells beside and above `feet` that have any. The floor's own do not count.
    fn around(&self, feet: Point3<f32>) -> f32 {
        let [x, y, z] = self.cell_of(feet);
        let cells = (0..27).map(|cell| [x + cell % 3 - 1, y + cell / 3 % 3 - 1, z + cell / 9 + 1]);
        cells.filter(|cell| self.cells.contains(cell)).count() as f32 / 27.0
    }
}

/// 1 for a region with walls all round, and 0 where a quarter of its edge is a drop.
fn enclosure(region: &[Place]) -> f32 {
    let edges: usize = region.iter().map(|place| 4 - place.neighbours.len()).sum();
    let drops: usize = region.iter().map(|place| place.drops).sum();
    1.0 - 4.0 * drops as f32 / edges.max(1) as f32
}
