//! Rays and balls against one triangle, which blocks from both sides.

use nalgebra::Vector3;

use super::contact::Contact;
use super::primitives::LocalRay;

/// The gap that counts as closed, as a share of the coordinates: a few steps of an `f32`.
/// Rounding opens such gaps where a corner lies on another triangle's edge.
pub(super) const SEAM: f64 = 4e-7;

pub(crate) type Triangle = [Vector3<f64>; 3];

/// A ray with two axes across it, so that a triangle can be tested as it is seen along the ray.
///
/// A corner lands on the same spot whichever triangle it belongs to, and the sign of each edge's test is then exact
/// or zero. So no ray passes between two triangles that share an edge.
pub(super) struct Sighting {
    ray: LocalRay,
    radius: f64,
    across: [Vector3<f64>; 2],
}

impl Sighting {
    pub(super) fn new(ray: &LocalRay, radius: f64) -> Self {
        let first = ray.direction.cross(&Vector3::ith(ray.direction.iamin(), 1.0)).normalize();
        Self { ray: *ray, radius, across: [first, ray.direction.cross(&first)] }
    }

    #[inline]
    pub(super) fn meet(&self, corners: &Triangle) -> Option<Contact> {
        let offsets = corners.map(|corner| corner - self.ray.origin);
        let [xs, ys] = self.across.map(|axis| offsets.map(|offset| offset.dot(&axis)));
        let seam = SEAM * corners[0].abs().sup(&corners[1].abs()).sup(&corners[2].abs()).max();
        let reach = self.radius + seam;
        let is_aside = |along: [f64; 3]| along.iter().all(|&at| at > reach) || along.iter().all(|&at| at < -reach);
        if is_aside(xs) || is_aside(ys) {
            return None;
        }
        if self.radius > 0.0 {
            return self.roll_onto(corners);
        }
        let weights = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| xs[from] * ys[to] - ys[from] * xs[to]);
        let is_within = |slack: f64| weights.iter().all(|&at| at >= -slack) || weights.iter().all(|&at| at <= slack);
        let total = weights[0] + weights[1] + weights[2];
        let distance = if is_within(0.0) && total != 0.0 {
            let weighted = |corner: usize| weights[corner] * offsets[corner].dot(&self.ray.direction);
            Some((weighted(0) + weighted(1) + weighted(2)) / total).filter(|&distance| distance >= 0.0)?
        } else {
            let size: f64 = xs.iter().chain(&ys).map(|at| at.abs()).sum();
            if !is_within(seam * size) {
                return None;
            }
            self.enter_edges(corners, seam)?.distance
        };
        let face = face_normal(corners).unwrap_or(-self.ray.direction);
        Some(Contact::new(distance, if face.dot(&self.ray.direction) > 0.0 { -face } else { face }))
    }

    fn roll_onto(&self, corners: &Triangle) -> Option<Contact> {
        self.enter_face(corners).or_else(|| self.enter_edges(corners, self.radius))
    }

    fn enter_face(&self, corners: &Triangle) -> Option<Contact> {
        let face = face_normal(corners)?;
        let height = (self.ray.origin - corners[0]).dot(&face);
        let normal = face * 1.0_f64.copysign(height);
        let descent = -self.ray.direction.dot(&normal);
        let distance = match height.abs() - self.radius {
            gap if gap <= 0.0 => 0.0,
            gap if descent > 0.0 => gap / descent,
            _ => return None,
        };
        let centre = self.ray.at(distance);
        let is_over = |(from, to): (Vector3<f64>, Vector3<f64>)| (to - from).cross(&(centre - from)).dot(&face) >= 0.0;
        edges(corners).into_iter().all(is_over).then(|| Contact::new(distance, normal))
    }

    fn enter_edges(&self, corners: &Triangle, radius: f64) -> Option<Contact> {
        let contacts = edges(corners).into_iter().filter_map(|(from, to)| self.ray.meet_capsule(&from, &to, radius));
        contacts.reduce(Contact::nearer)
    }
}

fn edges(&[a, b, c]: &Triangle) -> [(Vector3<f64>, Vector3<f64>); 3] {
    [(a, b), (b, c), (c, a)]
}

/// By the order of its corners. `None` if it has no area.
pub(super) fn face_normal([a, b, c]: &Triangle) -> Option<Vector3<f64>> {
    (b - a).cross(&(c - a)).try_normalize(0.0)
}
