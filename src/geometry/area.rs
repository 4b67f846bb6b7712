//! A sphere, cone or line that gathers whatever it overlaps.

use nalgebra::{Point3, Unit, Vector3};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::query::details::intersection_test_support_map_support_map;
use rapier3d::parry::shape::SupportMap;

use super::precision::{narrow, widen};
use super::solid::Solid;
use super::trace::Trace;
use crate::limits::in_range;
use crate::refusal::Refusal;

/// The most rounds of projecting from a cone to a solid and back, to find a point where they meet.
const WITNESS_ROUNDS: usize = 256;

/// The share of its radius by which a blast starts short of what it struck.
const BLAST_STANDOFF: f32 = 0.002;

/// The reach of a blast, a swing or a beam, for [`Past::sweep`](crate::Past::sweep).
///
/// The constructors refuse numbers that are not finite, so an `Area` is safe to make from a client's message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Area {
    /// A line's own trace. Otherwise a sphere of no length at the origin.
    pub(crate) extent: Trace,
    form: Form,
    pub(crate) needs_line_of_sight: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Sphere,
    Cone(Sector),
    Line,
}

/// The part of a sphere within some angle of an axis, relative to the sphere's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sector {
    axis: Vector3<f64>,
    range: f64,
    /// The sine of the angle between the axis and the side.
    sin: f64,
    cos: f64,
}

impl Area {
    /// Everything within `radius` of `centre`.
    pub fn sphere(centre: Point3<f32>, radius: f32) -> Result<Self, Refusal> {
        Ok(Self { extent: Trace::sphere(centre, centre, radius)?, form: Form::Sphere, needs_line_of_sight: false })
    }

    /// A sphere [in line of sight](Self::in_line_of_sight), for a projectile whose `step` has stopped at `location`.
    /// Its centre is 0.2% of `radius` short of that, since a surface hides everything from a point that lies on it.
    pub fn blast(step: &Trace, location: Point3<f32>, radius: f32) -> Result<Self, Refusal> {
        let centre = location + (step.start() - location).cap_magnitude(radius * BLAST_STANDOFF);
        Self::sphere(centre, radius).map(Self::in_line_of_sight)
    }

    /// Everything within `range` of `apex` and half of `degrees` of `direction`. `degrees` is at most 180.
    pub fn cone(apex: Point3<f32>, direction: Vector3<f32>, range: f32, degrees: f32) -> Result<Self, Refusal> {
        let axis = Unit::try_new(direction.cast::<f64>(), 0.0);
        if !in_range(&direction) || !(0.0..=180.0).contains(&degrees) {
            return Err(Refusal::BadTrace);
        }
        let (sin, cos) = libm::sincos(f64::from(degrees).to_radians() / 2.0);
        let sector = Sector { axis: *axis.ok_or(Refusal::BadTrace)?, range: range.into(), sin, cos };
        Ok(Self { form: Form::Cone(sector), ..Self::sphere(apex, range)? })
    }

    /// Everything within `radius` of the line from `start` to `end`.
    pub fn line(start: Point3<f32>, end: Point3<f32>, radius: f32) -> Result<Self, Refusal> {
        Ok(Self { extent: Trace::sphere(start, end, radius)?, form: Form::Line, needs_line_of_sight: false })
    }

    /// Leaves out each hitbox whose nearest point, middle and six ends are all hidden from the [origin](Self::origin) by a wall
    /// or cover. Characters do not hide each other. For an origin on a surface, use [`blast`](Self::blast).
    pub fn in_line_of_sight(self) -> Self {
        Self { needs_line_of_sight: true, ..self }
    }

    /// The area's centre, apex or start.
    pub fn origin(&self) -> Point3<f32> {
        self.extent.start()
    }

    pub(crate) fn holds(&self, point: &Vector3<f64>) -> bool {
        self.extent.distance_to(point) <= 0.0
            && !matches!(&self.form, Form::Cone(sector) if !sector.spans(&(point - self.extent.origin)))
    }

    /// The point of a cone that is nearest to `point`. For any other area it is the origin.
    pub(crate) fn nearest_to(&self, point: &Vector3<f64>) -> Vector3<f64> {
        let origin = self.extent.origin;
        if let Form::Cone(sector) = &self.form { origin + sector.nearest_to(&(point - origin)) } else { origin }
    }

    /// A point of `solid` that is inside, as near the origin as is cheap to find.
    pub(crate) fn touch(&self, solid: &Solid) -> Option<Vector3<f64>> {
        let origin = self.extent.origin;
        let extent = &self.extent;
        let nearest = || Some(solid.nearest_to(&origin)).filter(|point| (point - origin).norm() <= extent.radius);
        match &self.form {
            Form::Sphere => nearest(),
            Form::Line => Some(solid.nearest_to(&(origin + extent.direction * solid.cast(extent)?.distance))),
            Form::Cone(sector) => sector.touch(&origin, solid, nearest()?),
        }
    }
}

impl Sector {
    fn touch(&self, apex: &Vector3<f64>, solid: &Solid, nearest: Vector3<f64>) -> Option<Vector3<f64>> {
        if self.spans(&(nearest - apex)) {
            return Some(nearest);
        }
        let place = Pose::from_parts(narrow(solid.centre() - apex), solid.pose.rotation.into());
        if !intersection_test_support_map_support_map(&place, self, solid.shape.as_support_map()?) {
            return None;
        }
        let approach = |point: &Vector3<f64>| {
            let inside = apex + self.nearest_to(&(point - apex));
            ((inside - point).norm() > self.range * 1e-3).then(|| solid.nearest_to(&inside))
        };
        std::iter::successors(Some(nearest), approach).take(WITNESS_ROUNDS).last()
    }

    fn spans(&self, offset: &Vector3<f64>) -> bool {
        offset.dot(&self.axis) >= offset.norm() * self.cos
    }

    /// The unit direction inside that is closest to `offset`'s.
    fn toward(&self, offset: &Vector3<f64>) -> Vector3<f64> {
        if self.spans(offset) {
            return offset.try_normalize(0.0).unwrap_or(self.axis);
        }
        let outward = (offset - self.axis * offset.dot(&self.axis)).try_normalize(0.0).unwrap_or_default();
        self.axis * self.cos + outward * self.sin
    }

    fn nearest_to(&self, offset: &Vector3<f64>) -> Vector3<f64> {
        let direction = self.toward(offset);
        direction * direction.dot(offset).clamp(0.0, self.range)
    }
}

impl SupportMap for Sector {
    fn local_support_point(&self, direction: Vector) -> Vector {
        let direction = widen(direction);
        let farthest = self.toward(&direction);
        if farthest.dot(&direction) > 0.0 { narrow(farthest * self.range) } else { Vector::ZERO }
    }
}
