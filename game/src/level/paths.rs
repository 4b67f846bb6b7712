//! Where in a mesh players can walk, found by walking it.

use std::collections::VecDeque;

use foldhash::HashMap;
use hitreg::nalgebra::{Point3, Vector2, Vector3};

use super::mesh::{Mesh, normal_of};
use super::regions::{self, Place};
use super::walking::Walkway;

/// The least distance between neighbouring places, in radii of a player.
const SPACING: f32 = 3.0;
/// The most places along one side of a level, and in all.
const MAX_ACROSS: f32 = 250.0;
const MAX_PLACES: usize = 150_000;
/// The floors from which the search starts where a level has no spawns.
const MAX_SEEDS: usize = 400;

/// Places on a grid, each joined to the neighbours that a player can walk to without a fall or a jump.
#[derive(Debug)]
pub(crate) struct Paths {
    places: Vec<Place>,
    /// The place in each column and storey.
    cells: HashMap<[i32; 3], u32>,
    spacing: f32,
    storey: f32,
    /// The places of the best region, in the open.
    standing: Vec<u32>,
}

impl Paths {
    pub(super) fn find(walkway: &Walkway, mesh: &Mesh, spawns: Vec<Point3<f32>>) -> Self {
        let settings = walkway.settings;
        let area = mesh.bounds();
        let spacing = (SPACING * settings.radius).max(area.extents().truncate().max_element() / MAX_ACROSS);
        let mut paths = Self {
            places: Vec::new(),
            cells: HashMap::default(),
            spacing,
            storey: settings.height,
            standing: Vec::new(),
        };
        let seeds = if spawns.is_empty() { floors(mesh, walkway.scenery.has_floor) } else { spawns };
        // An endless floor is walked only a little way out.
        let is_inside = |feet: Point3<f32>| {
            (0..2).all(|axis| (area.mins[axis] - 5.0 * spacing..area.maxs[axis] + 5.0 * spacing).contains(&feet[axis]))
        };
        let mut regions = Vec::new();
        for seed in seeds.into_iter().filter_map(|seed| walkway.footing(seed)) {
            let first = paths.places.len();
            paths.place_at(seed);
            paths.spread(first, walkway, is_inside);
            regions.push(first..paths.places.len());
        }
        paths.standing = regions::best(&paths.places, &regions, mesh, spacing);
        paths
    }

    fn cell_of(&self, feet: Point3<f32>) -> [i32; 3] {
        [feet.x / self.spacing, feet.y / self.spacing, feet.z / self.storey].map(|cells| cells.round() as i32)
    }

    /// In the same column, and within a player's height.
    fn known_at(&self, feet: Point3<f32>) -> Option<u32> {
        let [x, y, z] = self.cell_of(feet);
        let mut near = [z, z - 1, z + 1].into_iter().filter_map(|z| self.cells.get(&[x, y, z]).copied());
        near.find(|&place| (self.feet(place).z - feet.z).abs() < self.storey)
    }

    fn place_at(&mut self, feet: Point3<f32>) -> u32 {
        self.known_at(feet).unwrap_or_else(|| {
            self.cells.insert(self.cell_of(feet), self.places.len() as u32);
            self.places.push(Place { feet, neighbours: Vec::new(), drops: 0 });
            self.places.len() as u32 - 1
        })
    }

    /// Walks on from each place from `next` on, and from those that this finds.
    fn spread(&mut self, mut next: usize, walkway: &Walkway, is_inside: impl Fn(Point3<f32>) -> bool) {
        while next < self.places.len() && self.places.len() < MAX_PLACES {
            let from = self.places[next].feet;
            let [x, y, _] = self.cell_of(from);
            for cell in [[x + 1, y], [x, y + 1], [x - 1, y], [x, y - 1]] {
                let way = Vector2::from(cell.map(|cells| cells as f32 * self.spacing)) - from.coords.xy();
                // A walk never falls or jumps, so it can be made both ways.
                let beside = self.known_at(from + way.push(0.0));
                if let Some(beside) =
                    beside.filter(|&beside| self.places[beside as usize].neighbours.contains(&(next as u32)))
                {
                    self.places[next].neighbours.push(beside);
                    continue;
                }
                match walkway.stroll(from, way) {
                    None => self.places[next].drops += 1,
                    Some(feet) if !is_inside(feet) => self.places[next].drops += 1,
                    Some(feet) if self.cell_of(feet)[..2] == cell => {
                        let neighbour = self.place_at(feet);
                        self.places[next].neighbours.push(neighbour);
                    }
                    Some(_) => {}
                }
            }
            next += 1;
        }
    }

    fn feet(&self, place: u32) -> Point3<f32> {
        self.places[place as usize].feet
    }

    /// The square metres of open floor in its best region.
    #[cfg(feature = "command")]
    pub(crate) fn open_area(&self) -> f32 {
        self.standing.len() as f32 * self.spacing * self.spacing / 1e4
    }

    /// The place that is `share` of the way through the best region.
    pub(crate) fn place_to_stand(&self, share: f64) -> Option<Point3<f32>> {
        self.standing.get((share * self.standing.len() as f64) as usize).map(|&place| self.feet(place))
    }

    fn nearest(&self, feet: Point3<f32>) -> Option<u32> {
        let around = (0..9).map(|cell| Vector3::new(cell % 3 - 1, cell / 3 - 1, 0).cast::<f32>() * self.spacing);
        let known = around.filter_map(|offset| self.known_at(feet + offset));
        known.min_by(|&a, &b| (self.feet(a) - feet).norm().total_cmp(&(self.feet(b) - feet).norm()))
    }

    /// The shortest way from `feet` to any of `goals`, last place first.
    pub(crate) fn route(
        &self,
        feet: Point3<f32>,
        goals: impl Iterator<Item = Point3<f32>>,
    ) -> Option<Vec<Point3<f32>>> {
        let start = self.nearest(feet)?;
        let goals: Vec<u32> = goals.filter_map(|goal| self.nearest(goal)).collect();
        let mut came_from = vec![None; self.places.len()];
        let mut open = VecDeque::from([start]);
        let goal = loop {
            let place = open.pop_front()?;
            if goals.contains(&place) {
                break place;
            }
            for &next in &self.places[place as usize].neighbours {
                if next != start && came_from[next as usize].is_none() {
                    came_from[next as usize] = Some(place);
                    open.push_back(next);
                }
            }
        };
        Some(
            std::iter::successors(Some(goal), |&place| came_from[place as usize])
                .map(|place| self.feet(place))
                .collect(),
        )
    }

    /// A way of up to `steps` places from `feet` that keeps as near to `heading` as it can, last place first.
    pub(crate) fn ramble(&self, feet: Point3<f32>, heading: Vector2<f32>, steps: usize) -> Option<Vec<Point3<f32>>> {
        let aim = feet.coords.xy() + heading * self.spacing * steps as f32;
        let miss = |&place: &u32| (self.feet(place).coords.xy() - aim).norm();
        let mut way = vec![self.nearest(feet)?];
        for _ in 0..steps {
            let unvisited =
                self.places[way[way.len() - 1] as usize].neighbours.iter().filter(|next| !way.contains(next));
            let Some(&next) = unvisited.min_by(|a, b| miss(a).total_cmp(&miss(b))) else { break };
            way.push(next);
        }
        Some(way.into_iter().rev().map(|place| self.feet(place)).collect())
    }
}

/// The middles of the largest triangles that face up, and of some of the others. The top of a ceiling does not, unless nothing else does.
fn floors(mesh: &Mesh, has_floor: bool) -> Vec<Point3<f32>> {
    let facing = |up: f64| -> Vec<(f32, Point3<f32>)> {
        let floors = mesh.triangles().filter_map(|triangle| {
            let normal = normal_of(&triangle) * up;
            let middle = triangle.iter().map(|corner| corner.coords / 3.0).sum::<Vector3<f32>>();
            (normal.z > 0.8 * normal.norm()).then_some((normal.z as f32, middle.into()))
        });
        floors.collect()
    };
    let mut floors = Some(facing(1.0)).filter(|floors| !floors.is_empty()).unwrap_or_else(|| facing(-1.0));
    let by_area = |a: &(f32, Point3<f32>), b: &(f32, Point3<f32>)| b.0.total_cmp(&a.0);
    if floors.len() > MAX_SEEDS {
        floors.select_nth_unstable_by(MAX_SEEDS, by_area);
    }
    let largest = floors.len().min(MAX_SEEDS);
    floors[..largest].sort_by(by_area);
    let beside = has_floor.then(|| Point3::new(mesh.bounds().mins.x - 100.0, mesh.bounds().mins.y - 100.0, 0.0));
    let others = floors.iter().skip(MAX_SEEDS).step_by(floors.len() / MAX_SEEDS + 1);
    beside.into_iter().chain(floors.iter().take(MAX_SEEDS).chain(others).map(|&(_, middle)| middle)).collect()
}
