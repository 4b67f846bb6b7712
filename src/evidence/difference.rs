//! How a drawing differs from what the server judged.

use std::cmp::Ordering;

use nalgebra::{Isometry3, Point3, Vector3};
use serde::{Deserialize, Serialize};

use super::drawing::{Drawing, Stop};
use crate::frame::BoxInformation;
use crate::geometry::{Solid, Trace};
use crate::history::Sample;
use crate::layout::{Axis, Hitbox, HitboxShape};
use crate::past::{Impact, Past};
use crate::units::Units;

/// Centimetres within which two places are the same.
pub(crate) const SAME_PLACE: f32 = 0.5;
/// Centimetres within which two engines have met the same wall.
const SAME_WALL: f32 = 3.0;
/// The share of a gap that may be left by a shift in time which explains it.
const LEFT_OVER: f32 = 0.25;
/// Milliseconds that are searched each way, and the step of the first search.
const MAX_SHIFT: i32 = 248;
const COARSE_STEP: i32 = 4;
/// Milliseconds by which an engine's colliders are taken to trail at most.
const MAX_TRAIL: i32 = 50;

/// The first way in which one drawing differs. A shift is in seconds, and is negative if an earlier moment was drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Difference {
    None,
    /// The number of hitboxes.
    Count,
    Size {
        hitbox: String,
    },
    /// The boxes coincide with those of another moment.
    Time {
        shift: f64,
    },
    /// They do so if only the root is shifted.
    RootTime {
        shift: f64,
    },
    /// The root stands still, and the boxes coincide with those of another moment.
    TimeOrPhase {
        shift: f64,
    },
    /// The root is elsewhere, and no shift in time explains it.
    Root {
        distance: f32,
    },
    /// Relative to the root, this box is furthest off. `offset` is in its own frame.
    Pose {
        hitbox: String,
        offset: [f32; 3],
        shift: Option<f64>,
    },
    /// A box is in its place but turned, or the engine's ray has met a capsule that lies along `axis`.
    Axis {
        hitbox: String,
        axis: Option<Axis>,
    },
    /// The boxes coincide, but the engine's ray has gone into this one.
    Inside {
        hitbox: String,
    },
    /// They coincide, but the ray has ended outside this one.
    Outside {
        hitbox: String,
        was_there_earlier: bool,
    },
    Walls,
}

/// A drawing beside the victim as the server judged them.
pub(crate) struct Comparison<'a> {
    pub(crate) drawing: &'a Drawing,
    pub(crate) muzzle: Point3<f32>,
    pub(crate) past: &'a Past<'a>,
    pub(crate) judged: Sample<'a>,
    /// The victim as a client would draw them that many seconds later.
    pub(crate) shifted: &'a dyn Fn(f64) -> Option<Sample<'a>>,
    pub(crate) units: &'a Units,
}

/// What moves each of the server's boxes to where it is compared.
type Placing<'a> = &'a dyn Fn(&Sample, usize) -> BoxInformation;

impl Comparison<'_> {
    pub(crate) fn difference(&self) -> Difference {
        if self.drawing.boxes.len() != self.judged.layout().hitboxes().len() {
            return Difference::Count;
        }
        let is_resized = |&(index, hitbox): &(usize, &Hitbox)| {
            let [drawn, judged] = [self.drawing.boxes[index], self.judged.blend(index)].map(|placed| placed.extent);
            (hitbox.half_sizes(&drawn) - hitbox.half_sizes(&judged)).amax() > self.tolerance()
        };
        if let Some((_, hitbox)) = self.judged.enabled().find(is_resized) {
            return Difference::Size { hitbox: hitbox.name().to_owned() };
        }
        if self.gap(&self.judged, &|sample, index| sample.blend(index)) > self.tolerance() {
            return self.of_boxes();
        }
        self.drawing.stop.map_or(Difference::None, |stop| self.of_ray(stop))
    }

    fn tolerance(&self) -> f32 {
        self.units.of_centimetres(SAME_PLACE)
    }

    fn of_boxes(&self) -> Difference {
        let (judged, root) = (&self.judged, &self.drawing.root);
        let root_gap = (root.translation.vector - judged.root().translation.vector).norm();
        if let Some(shift) = self.shift(&|sample, index| sample.blend(index)) {
            let has_moved = root_gap > self.tolerance();
            return if has_moved { Difference::Time { shift } } else { Difference::TimeOrPhase { shift } };
        }
        let on_drawn_root = |sample: &Sample, index: usize| carried(sample, index, root);
        if self.gap(judged, &on_drawn_root) <= self.tolerance() {
            let shift = self.shift(&|sample, index| carried(judged, index, &sample.root()));
            return shift.map_or(Difference::Root { distance: root_gap }, |shift| Difference::RootTime { shift });
        }

        let apart = |index: usize| (self.drawing.boxes[index].location - on_drawn_root(judged, index).location).norm();
        let is_only_turned = judged.enabled().all(|(index, _)| apart(index) <= self.tolerance());
        let gap = |index: usize| self.gap_of(index, &on_drawn_root(judged, index));
        let furthest = judged.enabled().max_by(|one, other| gap(one.0).total_cmp(&gap(other.0)));
        let Some((index, hitbox)) = furthest else { return Difference::None };
        // A pose that is a little out of phase also turns boxes, but not by a large part of their size.
        if is_only_turned && gap(index) > LEFT_OVER * hitbox.half_sizes(&judged.blend(index).extent).max() {
            return Difference::Axis { hitbox: hitbox.name().to_owned(), axis: None };
        }
        let offset = on_drawn_root(judged, index).pose().inverse_transform_point(&self.drawing.boxes[index].location);
        Difference::Pose { hitbox: hitbox.name().to_owned(), offset: offset.into(), shift: self.shift(&on_drawn_root) }
    }

    /// The shift in time at which the boxes coincide, if there is one.
    fn shift(&self, placing: Placing) -> Option<f64> {
        let gap_at = |millis: f64| {
            let sample = (self.shifted)(millis / 1000.0).filter(|sample| sample.follows(&self.judged))?;
            Some((millis, self.gap(&sample, placing)))
        };
        let by_gap = |one: &(f64, f32), other: &(f64, f32)| one.1.total_cmp(&other.1);
        let coarse = (-MAX_SHIFT..=MAX_SHIFT).step_by(COARSE_STEP as usize).filter_map(|millis| gap_at(millis.into()));
        let (rough, _) = coarse.min_by(by_gap)?;
        let fine =
            (-4 * COARSE_STEP..=4 * COARSE_STEP).filter_map(|quarters| gap_at(rough + f64::from(quarters) / 4.0));
        let (millis, left) = fine.min_by(by_gap)?;
        (left <= LEFT_OVER * self.gap(&self.judged, placing)).then_some(millis / 1000.0)
    }

    /// The furthest that any drawn box is from the server's.
    fn gap(&self, sample: &Sample, placing: Placing) -> f32 {
        self.judged.enabled().map(|(index, _)| self.gap_of(index, &placing(sample, index))).fold(0.0, f32::max)
    }

    /// How far the drawn box's ends or corners are from those of `placed`. A turn that leaves the solid as it was is none.
    fn gap_of(&self, index: usize, placed: &BoxInformation) -> f32 {
        let hitbox = &self.judged.layout().hitboxes()[index];
        let mut half = hitbox.half_sizes(&placed.extent);
        if matches!(hitbox.shape(), HitboxShape::Sphere | HitboxShape::Capsule) {
            half.add_scalar_mut(-placed.extent.x);
        }
        let drawn = placed.pose().inv_mul(&self.drawing.boxes[index].pose());
        let corner =
            |bits: usize| Vector3::from_fn(|axis, _| if bits >> axis & 1 == 1 { half[axis] } else { -half[axis] });
        (0..8).map(|bits| ((drawn * Point3::from(corner(bits))).coords.abs() - half).norm()).fold(0.0, f32::max)
    }

    /// The boxes coincide, so any difference is in what the engine's ray has met.
    fn of_ray(&self, stop: Stop) -> Difference {
        let margin = f64::from(self.units.of_centimetres(SAME_WALL));
        let ray = Trace::between(self.muzzle.coords.cast(), stop.location().coords.cast(), 0.0);
        let meets_wall = |length: f64| {
            let impacts = self.past.trace_all(&Trace { length: length.max(0.0), ..ray });
            impacts.iter().any(|impact| !matches!(impact, Impact::Character(_)))
        };
        if meets_wall(ray.length - margin) || (matches!(stop, Stop::Wall(_)) && !meets_wall(ray.length + margin)) {
            return Difference::Walls;
        }
        if let Stop::Hitbox(index, point) = stop
            && let Some(difference) = self.of_surface(index, point)
        {
            return difference;
        }
        let is_entered =
            |&(index, hitbox): &(usize, &Hitbox)| self.enters(hitbox, &self.judged.blend(index), &ray, -1.0);
        let entered = self.judged.enabled().find(is_entered);
        entered.map_or(Difference::None, |(_, hitbox)| Difference::Inside { hitbox: hitbox.name().to_owned() })
    }

    /// Returns `None` if `point` is on the surface of that hitbox.
    fn of_surface(&self, index: usize, point: Point3<f32>) -> Option<Difference> {
        let own = &self.judged.layout().hitboxes()[index];
        let placed = self.judged.blend(index);
        let hitbox = own.name().to_owned();
        let side = self.side(own, &placed, point);
        if side.is_eq() {
            return None;
        }
        let is_along = |&axis: &Axis| self.side(&own.clone().along(axis), &placed, point).is_eq();
        if let Some(axis) = [Axis::X, Axis::Y, Axis::Z].into_iter().find(is_along) {
            return Some(Difference::Axis { hitbox, axis: Some(axis) });
        }
        if side.is_lt() {
            return Some(Difference::Inside { hitbox });
        }
        let earlier = (1..=MAX_TRAIL).filter_map(|millis| (self.shifted)(f64::from(-millis) / 1000.0));
        let mut earlier = earlier.filter(|sample| self.judged.follows(sample));
        let was_there_earlier = earlier.any(|sample| self.side(own, &sample.blend(index), point).is_le());
        Some(Difference::Outside { hitbox, was_there_earlier })
    }

    /// Whether `point` is inside a box, on its surface, or outside.
    fn side(&self, hitbox: &Hitbox, placed: &BoxInformation, point: Point3<f32>) -> Ordering {
        let spot = Trace::between(point.coords.cast(), point.coords.cast(), 0.0);
        match [-1.0, 1.0].map(|growth| self.enters(hitbox, placed, &spot, growth)) {
            [true, _] => Ordering::Less,
            [false, true] => Ordering::Equal,
            [false, false] => Ordering::Greater,
        }
    }

    /// `growth` is in tolerances.
    fn enters(&self, hitbox: &Hitbox, placed: &BoxInformation, trace: &Trace, growth: f32) -> bool {
        let extent = placed.extent.map(|half| (half + growth * self.tolerance()).max(0.0));
        hitbox.with_shape(&extent, |shape| Solid { shape, pose: placed.pose() }.cast(trace).is_some())
    }
}

/// One box of `sample`, as it would be on another `root`.
fn carried(sample: &Sample, index: usize, root: &Isometry3<f32>) -> BoxInformation {
    let placed = sample.blend(index);
    BoxInformation::new(root * sample.root().inv_mul(&placed.pose()), placed.extent)
}
