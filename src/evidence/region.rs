//! A cone, arc or blast as a volume to measure from.

use nalgebra::Vector3;

use super::mark::Mark;
use crate::geometry::{Area, Solid, Trace};

/// The most rounds of projecting from a region to a solid and back, to find where they are nearest.
const ROUNDS: usize = 256;

/// All that is within `radius` of a core.
pub(crate) struct Region {
    /// A sphere that holds it, about its origin.
    pub(super) bounds: Trace,
    core: Core,
    radius: f64,
}

enum Core {
    Point,
    Cone(Area),
    /// The flat piece of a ring between two radii, and the radius of its hole.
    Fan([Vector3<f64>; 2], f64),
}

/// The nearest points of a shot and of a solid.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub(super) distance: f64,
    pub(super) on_shot: Vector3<f64>,
    pub(super) on_solid: Vector3<f64>,
}

impl Gap {
    /// For a shot that is `radius` thick around `core`.
    pub(super) fn around(core: Vector3<f64>, radius: f64, on_solid: Vector3<f64>) -> Self {
        let towards = on_solid - core;
        Self { distance: (towards.norm() - radius).max(0.0), on_shot: core + towards.cap_magnitude(radius), on_solid }
    }
}

impl Region {
    /// `None` for a mark that has no volume, or numbers that no trace could have.
    pub(crate) fn of(mark: &Mark) -> Option<Self> {
        let (origin, length, core, radius) = match *mark {
            Mark::Blast { centre, radius } => (centre, 0.0, Core::Point, radius),
            Mark::Cone { apex, tip, degrees } => {
                let range = (tip - apex).norm();
                (apex, range, Core::Cone(Area::cone(apex, tip - apex, range, degrees).ok()?), 0.0)
            }
            Mark::Arc { pivot, from, to, hilt, radius } => {
                let length = (from - pivot).norm().max((to - pivot).norm());
                (pivot, length, Core::Fan([from, to].map(|tip| (tip - pivot).cast()), hilt.into()), radius)
            }
            Mark::Line { .. } | Mark::Beam { .. } | Mark::Impact { .. } => return None,
        };
        Some(Self { bounds: Trace::sphere(origin, origin, length + radius).ok()?, core, radius: radius.into() })
    }

    pub(super) fn distance_to(&self, point: &Vector3<f64>) -> f64 {
        (self.nearest_of_core(point) - point).norm() - self.radius
    }

    pub(super) fn gap_to(&self, solid: &Solid) -> Gap {
        if let Core::Cone(cone) = &self.core
            && let Some(inside) = cone.touch(solid)
        {
            return Gap::around(inside, 0.0, inside);
        }
        let mut on_solid = solid.nearest_to(&self.nearest_of_core(&solid.centre()));
        for _ in 0..ROUNDS {
            let nearer = solid.nearest_to(&self.nearest_of_core(&on_solid));
            let has_settled = (nearer - on_solid).norm() <= self.bounds.radius * 1e-6;
            on_solid = nearer;
            if has_settled {
                break;
            }
        }
        Gap::around(self.nearest_of_core(&on_solid), self.radius, on_solid)
    }

    fn nearest_of_core(&self, point: &Vector3<f64>) -> Vector3<f64> {
        let origin = self.bounds.origin;
        match &self.core {
            Core::Point => origin,
            Core::Cone(cone) => cone.nearest_to(point),
            Core::Fan(radii, hilt) => origin + nearest_of_fan(radii, *hilt, &(point - origin)),
        }
    }
}

fn nearest_of_fan([first, last]: &[Vector3<f64>; 2], hilt: f64, offset: &Vector3<f64>) -> Vector3<f64> {
    let along = |way: &Vector3<f64>| {
        let way = way.try_normalize(0.0).unwrap_or_default();
        way * offset.dot(&way).max(hilt).min(first.norm())
    };
    if let Some(normal) = first.cross(last).try_normalize(0.0) {
        let flat = offset - normal * offset.dot(&normal);
        if first.cross(&flat).dot(&normal) > 0.0 && flat.cross(last).dot(&normal) > 0.0 {
            return along(&flat);
        }
    }
    let [on_first, on_last] = [first, last].map(along);
    if (on_first - offset).norm() <= (on_last - offset).norm() { on_first } else { on_last }
}
