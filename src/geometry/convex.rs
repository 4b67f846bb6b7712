//! Rays and balls against each convex shape of rapier's, in the shape's own frame.

use nalgebra::{Vector2, Vector3};
use rapier3d::parry::shape::{Cone, ConvexPolyhedron, Cylinder, Shape, TypedShape};

use super::contact::Contact;
use super::precision::widen;
use super::primitives::LocalRay;
use super::triangle::Sighting;

/// Newton's method doubles its digits in each, except along a tangent.
const MAX_APPROACHES: usize = 64;

/// The outer `None` is for a shape that only parry knows how to meet.
#[inline(always)]
pub(super) fn meet(shape: &dyn Shape, ray: &LocalRay, radius: f64) -> Option<Option<Contact>> {
    Some(match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => ray.meet_box(&widen(cuboid.half_extents), radius),
        TypedShape::Ball(ball) => ray.meet_sphere(f64::from(ball.radius) + radius),
        TypedShape::Capsule(capsule) => {
            ray.meet_capsule(&widen(capsule.segment.a), &widen(capsule.segment.b), f64::from(capsule.radius) + radius)
        }
        other => return meet_rarer(&other, ray, radius),
    })
}

#[inline(never)]
fn meet_rarer(shape: &TypedShape, ray: &LocalRay, radius: f64) -> Option<Option<Contact>> {
    let rounded = |inner: &dyn Shape, border: f32| meet_rarer(&inner.as_typed_shape(), ray, radius + f64::from(border));
    Some(match *shape {
        TypedShape::Triangle(triangle) => Sighting::new(ray, radius).meet(&triangle.vertices().map(widen)),
        TypedShape::ConvexPolyhedron(hull) => meet_hull(hull, ray, radius),
        TypedShape::HalfSpace(half) => meet_half_space(widen(half.normal), ray, radius),
        TypedShape::Cylinder(&Cylinder { half_height, radius: base }) => {
            meet_turned([base, base], half_height.into(), ray, radius)
        }
        TypedShape::Cone(&Cone { half_height, radius: base }) => {
            meet_turned([base, 0.0], half_height.into(), ray, radius)
        }
        TypedShape::RoundCuboid(round) => {
            ray.meet_box(&widen(round.inner_shape.half_extents), radius + f64::from(round.border_radius))
        }
        TypedShape::RoundTriangle(round) => rounded(&round.inner_shape, round.border_radius)?,
        TypedShape::RoundCylinder(round) => rounded(&round.inner_shape, round.border_radius)?,
        TypedShape::RoundCone(round) => rounded(&round.inner_shape, round.border_radius)?,
        TypedShape::RoundConvexPolyhedron(round) => rounded(&round.inner_shape, round.border_radius)?,
        _ => return None,
    })
}

fn meet_half_space(normal: Vector3<f64>, ray: &LocalRay, radius: f64) -> Option<Contact> {
    let gap = ray.origin.dot(&normal) - radius;
    let descent = -ray.direction.dot(&normal);
    if gap <= 0.0 {
        Some(Contact::new(0.0, normal))
    } else {
        (descent > 0.0).then(|| Contact::new(gap / descent, normal))
    }
}

fn meet_hull(hull: &ConvexPolyhedron, ray: &LocalRay, radius: f64) -> Option<Contact> {
    let sighting = Sighting::new(ray, radius);
    let mut nearest: Option<Contact> = None;
    let mut is_inside = true;
    for face in hull.faces() {
        let corners = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
        let corners = &corners[..face.num_vertices_or_edges as usize];
        let point = |corner: u32| widen(hull.points()[corner as usize]);
        is_inside &= corners.iter().all(|&corner| (ray.origin - point(corner)).dot(&widen(face.normal)) < 0.0);
        let fan = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]].map(point));
        nearest = fan.filter_map(|triangle| sighting.meet(&triangle)).chain(nearest).reduce(Contact::nearer);
    }
    if is_inside { Some(Contact::new(0.0, -ray.direction)) } else { nearest }
}

/// A shape that is turned about Y, with these `radii` at its bottom and top.
///
/// The distance to a convex shape is convex along a line, so Newton's steps never pass the first contact.
fn meet_turned(radii: [f32; 2], half_height: f64, ray: &LocalRay, radius: f64) -> Option<Contact> {
    let [bottom, top] = radii.map(f64::from);
    let outline = [(0.0, -half_height), (bottom, -half_height), (top, half_height), (0.0, half_height)];
    let outline = outline.map(|(out, up)| Vector2::new(out, up));
    let close_enough = 1e-9 * (bottom + half_height + radius);
    let mut contact = Contact::new(0.0, -ray.direction);
    for _ in 0..MAX_APPROACHES {
        let point = ray.at(contact.distance);
        let away = away_from(&outline, Vector2::new(point.xz().norm(), point.y));
        let gap = away.norm();
        if gap > close_enough {
            let outward = point.xz().try_normalize(0.0).unwrap_or_default() * away.x;
            contact.normal = Vector3::new(outward.x, away.y, outward.y) / gap;
        }
        if gap <= radius + close_enough {
            break;
        }
        let descent = Some(-contact.normal.dot(&ray.direction)).filter(|&descent| descent > 0.0)?;
        contact.distance += (gap - radius) / descent;
    }
    Some(contact)
}

/// From the nearest point of a convex outline that runs anticlockwise. Zero inside it.
fn away_from(outline: &[Vector2<f64>; 4], point: Vector2<f64>) -> Vector2<f64> {
    let sides = || outline.windows(2).map(|ends| (point - ends[0], ends[1] - ends[0]));
    if sides().all(|(offset, side)| side.perp(&offset) >= 0.0) {
        return Vector2::zeros();
    }
    let share =
        |offset: Vector2<f64>, side: Vector2<f64>| offset.dot(&side) / side.norm_squared().max(f64::MIN_POSITIVE);
    let aways = sides().map(|(offset, side)| offset - side * share(offset, side).clamp(0.0, 1.0));
    aways.min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared())).unwrap_or_default()
}
