//! How far a ray travels before it enters a box, sphere or capsule. Zero if it starts inside.

use nalgebra::{Isometry3, Vector3};

use super::contact::Contact;

/// An endless ray with a unit direction, in the shape's own frame.
#[derive(Clone, Copy)]
pub(super) struct LocalRay {
    pub(super) origin: Vector3<f64>,
    pub(super) direction: Vector3<f64>,
}

impl LocalRay {
    #[inline]
    pub(super) fn at(&self, distance: f64) -> Vector3<f64> {
        self.origin + self.direction * distance
    }

    pub(super) fn seen_from(&self, point: Vector3<f64>) -> Self {
        Self { origin: self.origin - point, ..*self }
    }

    #[inline]
    pub(super) fn in_frame(&self, pose: &Isometry3<f64>) -> Self {
        Self {
            origin: pose.rotation.inverse_transform_vector(&(self.origin - pose.translation.vector)),
            direction: pose.rotation.inverse_transform_vector(&self.direction),
        }
    }

    #[inline]
    pub(super) fn meet_box(&self, half: &Vector3<f64>, radius: f64) -> Option<Contact> {
        let distance = self.enter_rounded_box(half, radius)?;
        let point = self.at(distance);
        let beyond = point.abs() - half;
        let outward = if radius > 0.0 { beyond.sup(&Vector3::zeros()) } else { Vector3::ith(beyond.imax(), 1.0) };
        Some(Contact::new(distance, outward.zip_map(&point, f64::copysign)))
    }

    pub(super) fn meet_sphere(&self, radius: f64) -> Option<Contact> {
        self.enter_sphere(&Vector3::zeros(), radius).map(|distance| Contact::new(distance, self.at(distance)))
    }

    pub(super) fn meet_capsule(&self, from: &Vector3<f64>, to: &Vector3<f64>, radius: f64) -> Option<Contact> {
        let distance = self.enter_capsule(from, to, radius)?;
        let offset = self.at(distance) - from;
        let axis = to - from;
        let share = offset.dot(&axis) / axis.norm_squared().max(f64::MIN_POSITIVE);
        Some(Contact::new(distance, offset - axis * share.clamp(0.0, 1.0)))
    }

    #[inline]
    pub(super) fn enter_box(&self, half: &Vector3<f64>) -> Option<f64> {
        self.cross_box(half).map(|(enter, _)| enter)
    }

    /// Where it enters and leaves.
    #[inline]
    pub(super) fn cross_box(&self, half: &Vector3<f64>) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
        for axis in 0..3 {
            let origin = self.origin[axis];
            let direction = self.direction[axis];
            let half = half[axis];
            if direction == 0.0 {
                if origin.abs() > half {
                    return None;
                }
                continue;
            }
            let far_face = half.copysign(direction);
            let near = (-far_face - origin) / direction;
            let far = (far_face - origin) / direction;
            // Comparisons, since `max` and `min` also pay to handle NaN.
            (enter, leave) = (if near > enter { near } else { enter }, if far < leave { far } else { leave });
        }
        (enter <= leave).then_some((enter, leave))
    }

    /// A box grown by `radius`, which is where a sphere's centre is when the sphere touches the box.
    #[inline]
    fn enter_rounded_box(&self, half: &Vector3<f64>, radius: f64) -> Option<f64> {
        let outer = self.enter_box(&half.add_scalar(radius))?;
        if radius == 0.0 { Some(outer) } else { self.enter_faces_or_edges(half, radius) }
    }

    fn enter_faces_or_edges(&self, half: &Vector3<f64>, radius: f64) -> Option<f64> {
        let mut nearest = None;
        for axis in 0..3 {
            let along = Vector3::ith(axis, 1.0);
            nearest = nearer(nearest, self.enter_box(&(half + along * radius)));
            for (first, second) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                let side = Vector3::ith((axis + 1) % 3, first) + Vector3::ith((axis + 2) % 3, second);
                let (from, to) = (half.component_mul(&(side - along)), half.component_mul(&(side + along)));
                nearest = nearer(nearest, self.enter_capsule(&from, &to, radius));
            }
        }
        nearest
    }

    pub(super) fn enter_sphere(&self, centre: &Vector3<f64>, radius: f64) -> Option<f64> {
        enter_round(&(self.origin - centre), &self.direction, radius)
    }

    fn enter_capsule(&self, from: &Vector3<f64>, to: &Vector3<f64>, radius: f64) -> Option<f64> {
        let caps = nearer(self.enter_sphere(from, radius), self.enter_sphere(to, radius));
        let Some((axis, height)) = nalgebra::Unit::try_new_and_get(to - from, 0.0) else {
            return caps;
        };
        let origin = self.origin - from;
        let level = origin.dot(&axis);
        let climb = self.direction.dot(&axis);
        let side = enter_round(&(origin - *axis * level), &(self.direction - *axis * climb), radius)
            .filter(|distance| (0.0..=height).contains(&(level + climb * distance)));
        nearer(caps, side)
    }
}

/// When `origin + t * velocity` first comes within `radius` of zero.
fn enter_round(origin: &Vector3<f64>, velocity: &Vector3<f64>, radius: f64) -> Option<f64> {
    if origin.norm_squared() <= radius * radius {
        return Some(0.0);
    }
    // Working from the closest approach avoids the quadratic formula's cancellation at long range.
    let speed_squared = velocity.norm_squared();
    let closest = -origin.dot(velocity) / speed_squared;
    let depth_squared = radius * radius - (origin + velocity * closest).norm_squared();
    (closest > 0.0 && depth_squared >= 0.0).then(|| (closest - (depth_squared / speed_squared).sqrt()).max(0.0))
}

fn nearer(first: Option<f64>, second: Option<f64>) -> Option<f64> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.min(second)),
        _ => first.or(second),
    }
}
