//! Verdicts against a brute-force reference that shares no geometry with the library: it blends by slerp in
//! `f64`, and finds contacts by searching each shape's distance function.

use hitreg::nalgebra::{Isometry3, UnitQuaternion, Vector3};
use hitreg::rapier3d::prelude::SharedShape;
use hitreg::{Axis, BoxInformation, Impact, View};
use proptest::prelude::*;

use super::*;

/// Cases that are this near another verdict prove nothing, in centimetres.
const MARGIN: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Box,
    Sphere,
    Capsule(Axis),
    /// Cover, which parry intersects.
    Cylinder,
}

#[derive(Clone, Debug)]
struct Part {
    form: Form,
    extent: Vector3<f32>,
    poses: [Isometry3<f32>; 2],
}

#[derive(Clone, Debug)]
struct Case {
    characters: Vec<Vec<Part>>,
    wall: Part,
    fraction: f32,
    start: Point3<f32>,
    end: Point3<f32>,
    radius: f32,
}

fn vector(reach: f32) -> impl Strategy<Value = Vector3<f32>> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(Vector3::from)
}

fn part(form: impl Strategy<Value = Form>) -> impl Strategy<Value = Part> {
    (form, vector(14.0), vector(60.0), vector(3.0), vector(20.0), vector(0.1)).prop_map(
        |(form, size, at, turn, moved, turned)| {
            let size = size.add_scalar(18.0);
            let extent = match form {
                Form::Box => size,
                Form::Sphere => Vector3::repeat(size.x),
                Form::Capsule(_) => Vector3::new(size.x, size.x, size.x + size.z),
                Form::Cylinder => Vector3::new(size.x, size.y, size.x),
            };
            let rotation = UnitQuaternion::new(turn);
            let later = Isometry3::from_parts((at + moved).into(), UnitQuaternion::new(turned) * rotation);
            Part { form, extent, poses: [Isometry3::from_parts(at.into(), rotation), later] }
        },
    )
}

fn case() -> impl Strategy<Value = Case> {
    let [x, y, z] = [Axis::X, Axis::Y, Axis::Z].map(Form::Capsule);
    let form = proptest::sample::select(vec![Form::Box, Form::Box, Form::Sphere, x, y, z, Form::Cylinder]);
    let characters = prop::collection::vec(prop::collection::vec(part(form), 1..4), 1..4);
    let distance = prop_oneof![0.0..300.0_f32, 300.0..30_000.0_f32];
    let radius = prop_oneof![Just(0.0), 1.0..10.0_f32];
    (characters, part(Just(Form::Box)), 0.0..0.99_f32, vector(1.0), distance, vector(50.0), radius).prop_map(
        |(characters, mut wall, fraction, direction, distance, aim, radius)| {
            wall.poses[1] = wall.poses[0];
            let direction = direction.try_normalize(1e-3).unwrap_or_else(Vector3::x);
            let (start, end) = ((aim - direction * distance).into(), (aim + direction * 60.0).into());
            Case { characters, wall, fraction, start, end, radius }
        },
    )
}

impl Part {
    fn hitbox(&self, name: &str) -> Hitbox {
        match self.form {
            Form::Box => Hitbox::cuboid(name, self.extent),
            Form::Sphere => Hitbox::sphere(name, self.extent.x),
            Form::Capsule(axis) => Hitbox::capsule(name, self.extent.x, self.extent.z).along(axis),
            Form::Cylinder => Hitbox::cover(name, SharedShape::cylinder(self.extent.y, self.extent.x)),
        }
    }

    /// Negative inside.
    fn distance(&self, local: Vector3<f64>) -> f64 {
        let extent = self.extent.cast::<f64>();
        let outside = |over: Vector3<f64>| over.map(|part| part.max(0.0)).norm() + over.max().min(0.0);
        match self.form {
            Form::Box => outside(local.abs() - extent),
            Form::Sphere => local.norm() - extent.x,
            Form::Capsule(axis) => {
                let (along, mut away) = (axis as usize, local);
                away[along] = (local[along].abs() - (extent.z - extent.x)).max(0.0);
                away.norm() - extent.x
            }
            Form::Cylinder => outside(Vector3::new(local.xz().norm() - extent.x, local.y.abs() - extent.y, f64::MIN)),
        }
    }

    /// How far the case's trace goes before it is within `grown` of this.
    fn contact(&self, case: &Case, fraction: f64, grown: f64) -> Option<f64> {
        let pose = self.poses[0].cast::<f64>().lerp_slerp(&self.poses[1].cast(), fraction);
        let (start, end) = (pose.inverse() * case.start.cast(), pose.inverse() * case.end.cast());
        let gap = |t: f64| self.distance(start.coords.lerp(&end.coords, t)) - f64::from(case.radius) - grown;
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..70 {
            let (a, b) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
            if gap(a) <= gap(b) { high = b } else { low = a }
        }
        if gap(high) > 0.0 {
            return None;
        }
        low = 0.0;
        for _ in 0..50 {
            let middle = (low + high) / 2.0;
            if gap(middle) <= 0.0 { high = middle } else { low = middle }
        }
        Some(high * (end - start).norm())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Thing {
    Hitbox(usize, usize),
    Cover(usize),
    Wall,
}

struct Expected {
    /// What is met first, and between which distances.
    first: Option<(Thing, f64, f64)>,
    reaches_first_character: bool,
}

fn brute_force(case: &Case, fraction: f64) -> Option<Expected> {
    let hitboxes = case.characters.iter().enumerate().flat_map(|(who, parts)| {
        let thing = move |index, part: &Part| {
            if part.form == Form::Cylinder { Thing::Cover(who) } else { Thing::Hitbox(who, index) }
        };
        parts.iter().enumerate().map(move |(index, part)| (thing(index, part), part))
    });
    let mut contacts = Vec::new();
    for (thing, part) in hitboxes.chain([(Thing::Wall, &case.wall)]) {
        match (part.contact(case, fraction, MARGIN), part.contact(case, fraction, -MARGIN)) {
            (Some(earliest), Some(latest)) => contacts.push((thing, earliest, latest)),
            (Some(_), None) => return None,
            _ => {}
        }
    }
    contacts.sort_by(|a, b| a.1.total_cmp(&b.1));
    let reaches_first_character = contacts.iter().any(|contact| matches!(contact.0, Thing::Hitbox(0, _)));
    let is_clear = contacts.get(1).is_none_or(|second| second.1 > contacts[0].2 + 1e-6);
    is_clear.then_some(Expected { first: contacts.first().copied(), reaches_first_character })
}

fn record(case: &Case) -> (Fixture, Vec<Entity>) {
    let mut game = Fixture::default();
    let size = case.wall.extent;
    game.physics
        .insert_collider(ColliderBuilder::cuboid(size.x, size.y, size.z).position(case.wall.poses[0].into()), None);
    game.physics.step();
    let layout = |parts: &[Part]| {
        Layout::new(parts.iter().enumerate().map(|(index, part)| part.hitbox(&index.to_string()))).unwrap()
    };
    let entities: Vec<Entity> = case.characters.iter().map(|parts| game.spawn(&layout(parts), [0.0; 3])).collect();
    game.run_to(1, |game, tick| {
        for (&entity, parts) in entities.iter().zip(&case.characters) {
            let boxes: Vec<_> =
                parts.iter().map(|part| BoxInformation::new(part.poses[tick as usize], part.extent)).collect();
            game.component(entity).pose(Isometry3::identity(), &boxes).unwrap();
        }
    });
    (game, entities)
}

proptest! {
    #![proptest_config(crate::seeded(4000))]

    #[test]
    fn moved_boxes_and_the_read_only_past_agree_with_each_other_and_with_brute_force(case in case()) {
        let (mut game, entities) = record(&case);
        let view = View::between(Tick(0), Tick(1), case.fraction);
        // One straight step of a projectile is any ray or swept sphere.
        let straight = hitreg::Ballistics::new(Vector3::zeros(), case.radius, 1.0);
        let path = straight.path(case.start, case.end - case.start).unwrap();
        let read_only = game.timeline.past(view, &game.physics).unwrap().trace(&path.step(0).unwrap());
        let mut rewind = game.timeline.rewind(view, &game.physics).unwrap();
        for &victim in &entities {
            let (claimed, moved) = match rewind.confirm_projectile(victim, &path, Some(0)).unwrap() {
                Verdict::Hit(hit) => (true, Some(Impact::Character(hit))),
                Verdict::Blocked(impact) => (false, Some(impact)),
                Verdict::Miss => (false, None),
            };
            prop_assert_eq!(claimed, matches!(&read_only, Some(Impact::Character(hit)) if hit.victim == victim));
            prop_assert!(moved.is_none() || moved == read_only, "{moved:?} is not {read_only:?}");
        }

        let expected = brute_force(&case, view.fraction().into());
        prop_assume!(expected.is_some());
        let expected = expected.unwrap();
        let who = |entity: Entity| entities.iter().position(|&other| other == entity).unwrap();
        let thing = read_only.as_ref().map(|impact| match impact {
            Impact::Character(hit) => Thing::Hitbox(who(hit.victim), hit.hitbox_index),
            Impact::Cover { entity, .. } => Thing::Cover(who(*entity)),
            _ => Thing::Wall,
        });
        prop_assert_eq!(thing, expected.first.map(|first| first.0));
        if let Some((impact, (_, earliest, latest))) = read_only.zip(expected.first) {
            let distance = (impact.location().cast::<f64>() - case.start.cast()).norm();
            prop_assert!((earliest - 0.01..=latest + 0.01).contains(&distance), "{distance} is not in {earliest}..{latest}");
        }

        // The same trace as a claim on the first character: a ray by its hit location, a ball as a flight of one step.
        let verdict = if case.radius == 0.0 {
            rewind.confirm_hit(entities[0], case.start, case.start + (case.end - case.start) / 1.25)
        } else {
            let mut ballistics = hitreg::Ballistics::new(Vector3::zeros(), case.radius, 3.0);
            ballistics.max_sim_time = 1.0;
            rewind.confirm_projectile(entities[0], &ballistics.path(case.start, case.end - case.start).unwrap(), None)
        };
        match (verdict.unwrap(), thing) {
            (Verdict::Hit(hit), thing) => prop_assert_eq!(Some(Thing::Hitbox(0, hit.hitbox_index)), thing),
            (verdict, Some(Thing::Hitbox(0, _))) => prop_assert!(false, "{verdict:?} for a hit"),
            (verdict, _) => prop_assert_eq!(verdict != Verdict::Miss, expected.reaches_first_character),
        }
    }
}
