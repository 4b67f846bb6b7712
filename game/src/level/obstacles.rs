//! The triangles around one player, and the two questions that movement asks of them.
//!
//! Above the step height a player is a cylinder, which walls push aside. Below, a ball rests on whatever can be walked.

use hitreg::nalgebra::{Vector2, Vector3};
use smallvec::SmallVec;

/// The least upward part of a surface's normal that can be stood on: a little over 45 degrees.
const WALKABLE: f64 = 0.7;
/// Centimetres of overlap that are left alone, so that standing by a wall is standing still.
const TOUCHING: f64 = 0.05;
const MAX_PUSHES: usize = 6;
/// This many need no allocation.
const USUAL_FACES: usize = 32;

struct Face {
    corners: [Vector3<f64>; 3],
    low: Vector3<f64>,
    high: Vector3<f64>,
    mover: Option<u8>,
}

pub(crate) struct Obstacles {
    faces: SmallVec<[Face; USUAL_FACES]>,
    radius: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) height: f64,
    pub(super) mover: Option<u8>,
}

impl Obstacles {
    #[inline]
    pub(crate) fn new(radius: f64) -> Self {
        Self { faces: SmallVec::new(), radius }
    }

    pub(super) fn add(&mut self, corners: [Vector3<f64>; 3], mover: Option<u8>) {
        let [a, b, c] = corners;
        self.faces.push(Face { corners, low: a.inf(&b).inf(&c), high: a.sup(&b).sup(&c), mover });
    }

    fn near(&self, centre: Vector2<f64>, [bottom, top]: [f64; 2]) -> impl Iterator<Item = &Face> {
        let (low, high) = (centre.add_scalar(-self.radius), centre.add_scalar(self.radius));
        self.faces.iter().filter(move |face| {
            face.high.z > bottom && face.low.z < top && face.high.xy() > low && face.low.xy() < high
        })
    }

    /// The nearest place to `start` where a cylinder between two `heights` is free. `None` if it is wedged.
    pub(crate) fn push_out(&self, start: Vector2<f64>, heights: [f64; 2]) -> Option<Vector2<f64>> {
        let mut centre = start;
        for _ in 0..MAX_PUSHES {
            let aways = self.near(centre, heights).filter_map(|face| face.away_from(centre, heights));
            let nearest = aways.min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
            let Some(away) = nearest.filter(|away| away.norm() < self.radius - TOUCHING) else {
                // Any further, and it could have come out on the other side of something.
                return Some(centre).filter(|centre| (centre - start).norm() <= self.radius);
            };
            centre += away.try_normalize(0.0)? * self.radius - away;
        }
        None
    }

    /// The highest of `heights` at which feet at `centre` rest on something.
    pub(super) fn ground(&self, centre: Vector2<f64>, [lowest, highest]: [f64; 2]) -> Option<Ground> {
        // It must not catch on what the cylinder only touches.
        let radius = self.radius * 0.97;
        let grounds = self.near(centre, [lowest - radius, highest + radius]).filter_map(|face| {
            let height = face.holds_at(centre, radius).filter(|height| (lowest..=highest).contains(height))?;
            Some(Ground { height, mover: face.mover })
        });
        grounds.max_by(|a, b| a.height.total_cmp(&b.height).then(a.mover.cmp(&b.mover)))
    }

    /// The height of the highest face over `point`, if that can be stood on.
    pub(super) fn surface(&self, point: Vector2<f64>) -> Option<f64> {
        let heights = self.faces.iter().filter_map(|face| Some((face.height_at(point)?, face)));
        let (height, face) = heights.max_by(|a, b| a.0.total_cmp(&b.0))?;
        face.walkable_up().map(|_| height)
    }
}

impl Face {
    fn edges(&self) -> [(Vector3<f64>, Vector3<f64>); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }

    /// The height of the face over `point`, unless that is beside it or the face is upright.
    fn height_at(&self, point: Vector2<f64>) -> Option<f64> {
        let [a, b, c] = self.corners;
        let weights = self.edges().map(|(from, to)| (to - from).xy().perp(&(point - from.xy())));
        let total = weights[0] + weights[1] + weights[2];
        let is_over = total != 0.0 && weights.iter().all(|weight| weight * total >= 0.0);
        is_over.then(|| a.z + (weights[2] * (b.z - a.z) + weights[0] * (c.z - a.z)) / total)
    }

    /// To `centre` from the nearest point of the part of it that lies between two heights, seen from above.
    fn away_from(&self, centre: Vector2<f64>, [bottom, top]: [f64; 2]) -> Option<Vector2<f64>> {
        if self.height_at(centre).is_some_and(|height| bottom < height && height < top) {
            return Some(Vector2::zeros());
        }
        // That part's outline: each edge as far as it is between the heights, joined up in order.
        let mut outline = [Vector2::zeros(); 6];
        let mut count = 0;
        for (from, to) in self.edges() {
            if from.z.max(to.z) > bottom && from.z.min(to.z) < top {
                for end in [from, to] {
                    let height = end.z.clamp(bottom, top);
                    let share = if height == end.z { 0.0 } else { (height - end.z) / (to.z - from.z) };
                    outline[count] = (end + (to - from) * share).xy();
                    count += 1;
                }
            }
        }
        let aways = (0..count).map(|corner| {
            let from = outline[corner];
            let side = outline[(corner + 1) % count] - outline[corner];
            let share = (centre - from).dot(&side) / side.norm_squared().max(f64::MIN_POSITIVE);
            centre - from - side * share.clamp(0.0, 1.0)
        });
        aways.min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
    }

    /// The triangle's normal, if it can be stood on.
    fn walkable_up(&self) -> Option<Vector3<f64>> {
        let [a, b, c] = self.corners;
        let across = (b - a).cross(&(c - a));
        let is_walkable = across.z * across.z > WALKABLE * WALKABLE * across.norm_squared();
        is_walkable.then(|| across / across.norm().copysign(across.z))
    }

    /// The height of the bottom of a ball that is let down on it over `centre`, if it can be stood on.
    fn holds_at(&self, centre: Vector2<f64>, radius: f64) -> Option<f64> {
        let up = self.walkable_up()?;
        if let Some(height) = self.height_at(centre - up.xy() * radius) {
            return Some(height + radius * (up.z - 1.0));
        }
        let on_edge = |(from, to): (Vector3<f64>, Vector3<f64>)| {
            let offset = centre - from.xy();
            let edge = to - from;
            let run = edge.xy().norm();
            let along = offset.dot(&edge.xy()) / run;
            let aside = offset.perp(&edge.xy()) / run;
            // The ball's section in the edge's upright plane.
            let section = Some(radius * radius - aside * aside).filter(|&squared| squared > 0.0)?;
            let touch = (along + section.sqrt() * edge.z / edge.norm()).clamp(0.0, run);
            let above = Some(section - (touch - along) * (touch - along)).filter(|&squared| squared > 0.0)?;
            Some(from.z + edge.z * touch / run + (above.sqrt() - radius))
        };
        self.edges().into_iter().filter_map(on_edge).reduce(f64::max)
    }
}
