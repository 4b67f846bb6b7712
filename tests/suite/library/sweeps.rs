use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::rapier3d::prelude::{Cuboid, SharedShape};
use hitreg::{Area, Impact, Past, Trace};
use proptest::prelude::*;

use super::*;

fn past(fixture: &Fixture) -> Past<'_> {
    fixture.timeline.past(Tick(0), &fixture.physics).unwrap()
}

/// Heads that stood at `roots` in tick 0, and have left since.
fn heads_at<const N: usize>(roots: [[f32; 3]; N]) -> (Fixture, [Entity; N]) {
    let mut fixture = Fixture::default();
    let heads = roots.map(|root| fixture.spawn(&head(), root));
    fixture.idle_to(0);
    fixture.run_to(5, |fixture, _| heads.iter().for_each(|&head| fixture.move_to_x(head, 1e5)));
    (fixture, heads)
}

fn victims(fixture: &Fixture, area: Result<Area, Refusal>) -> Vec<Entity> {
    past(fixture).sweep(&area.unwrap()).iter().map(|hit| hit.victim).collect()
}

#[test]
fn all_hits_of_a_ray_come_nearest_first_through_walls_and_characters() {
    let (mut fixture, [far, near, _]) = heads_at([[500.0, 0.0, 0.0], [100.0, 0.0, 0.0], [700.0, 0.0, 0.0]]);
    fixture.wall([300.0, 0.0, 0.0], [10.0; 3]);
    let impacts = past(&fixture).trace_all(&Trace::ray(point(0.0, 0.0, 0.0), point(600.0, 0.0, 0.0)).unwrap());
    let met: Vec<_> =
        impacts.into_iter().map(|impact| (impact.location().x, impact.into_hit().map(|hit| hit.victim))).collect();
    assert_eq!(met, [(88.0, Some(near)), (290.0, None), (488.0, Some(far))]);
}

#[test]
fn a_shape_cast_meets_what_its_turned_shape_touches_even_at_300_m() {
    let (mut fixture, [target]) = heads_at([[30_000.0, 60.0, 0.0]]);
    let wall = fixture.wall([31_000.0, 0.0, 0.0], [10.0; 3]);
    let plank = Cuboid::new(Vector::new(2.0, 50.0, 2.0));
    let cast = |roll: f32| {
        past(&fixture).cast_shape(&plank, Isometry3::rotation(Vector3::x() * roll.to_radians()), point(4e4, 0.0, 0.0))
    };
    let hit = cast(0.0).unwrap().unwrap().into_hit().unwrap();
    assert!(hit.victim == target && (hit.location.x - 29_986.0).abs() < 0.05, "{hit:?}");
    assert!(matches!(cast(90.0), Ok(Some(Impact::Wall { collider, .. })) if collider == wall));
    assert_eq!(cast(f32::NAN), Err(Refusal::BadTrace));
}

#[test]
fn sweeps_reach_the_surface_of_a_hitbox_and_list_the_nearest_first() {
    let (fixture, [edge, near, aside, _]) =
        heads_at([[261.0, 0.0, 0.0], [100.0, 0.0, 0.0], [0.0, 150.0, 0.0], [-263.0, 0.0, 0.0]]);
    let origin = point(0.0, 0.0, 0.0);
    assert_eq!(victims(&fixture, Area::sphere(origin, 250.0)), [near, aside, edge]);
    assert_eq!(victims(&fixture, Area::cone(origin, Vector3::x(), 250.0, 100.0)), [near, edge]);
    assert_eq!(victims(&fixture, Area::cone(origin, Vector3::x(), 250.0, 180.0)), [near, aside, edge]);
    assert_eq!(victims(&fixture, Area::line(origin, point(200.0, 0.0, 0.0), 50.0)), [near, edge]);
    assert_eq!(victims(&fixture, Area::line(origin, point(200.0, 0.0, 0.0), 48.0)), [near]);
    assert_eq!(past(&fixture).sweep(&Area::sphere(origin, 90.0).unwrap())[0].location, point(88.0, 0.0, 0.0));
    for (direction, degrees) in [(Vector3::zeros(), 90.0), (Vector3::x() * f32::NAN, 90.0), (Vector3::x(), 181.0)] {
        assert_eq!(Area::cone(origin, direction, 250.0, degrees), Err(Refusal::BadTrace));
    }
}

#[test]
fn line_of_sight_is_broken_by_walls_and_cover_but_not_by_characters() {
    let mut fixture = Fixture::default();
    let [front, back, _, _] = [[100.0, 0.0, 0.0], [200.0, 0.0, 0.0], [0.0, 150.0, 0.0], [-150.0, 0.0, 0.0]]
        .map(|root| fixture.spawn(&head(), root));
    fixture.wall([0.0, 50.0, 0.0], [20.0; 3]);
    fixture.spawn(&Layout::new([Hitbox::cover("door", SharedShape::ball(20.0))]).unwrap(), [-50.0, 0.0, 0.0]);
    fixture.idle_to(0);
    let blast = Area::sphere(point(0.0, 0.0, 0.0), 500.0);
    assert_eq!(victims(&fixture, blast).len(), 4);
    assert_eq!(victims(&fixture, blast.map(Area::in_line_of_sight)), [front, back]);
}

#[test]
fn a_blast_on_a_surface_of_no_thickness_reaches_only_its_own_side() {
    let (mut fixture, [above, _]) = heads_at([[0.0, 0.0, 200.0], [0.0, 0.0, -100.0]]);
    let corners = [[-9e3, -9e3], [9e3, -9e3], [0.0, 9e3]].map(|[x, y]| Vector::new(x, y, 50.0));
    fixture.physics.insert_collider(ColliderBuilder::trimesh(corners.to_vec(), vec![[0, 1, 2]]).unwrap(), None);
    fixture.physics.step();
    for x in 0..20 {
        let step = Trace::ray(point(x as f32 * 7.3, 300.0, 140.0), point(0.0, 100.0, 0.0)).unwrap();
        let location = past(&fixture).trace(&step).unwrap().location();
        assert_eq!(victims(&fixture, Area::blast(&step, location, 500.0)), [above]);
    }
}

#[test]
fn a_blast_reaches_its_own_shooter_only_on_request_and_where_they_are_now() {
    let (mut fixture, [shooter]) = heads_at([[0.0; 3]]);
    let is_hurt = |fixture: &Fixture, x| {
        let past = fixture.timeline.past(hitreg::Viewpoint::of(shooter, Tick(0)), &fixture.physics).unwrap();
        let blast = Area::sphere(point(x, 0.0, 0.0), 100.0).unwrap();
        assert_eq!(past.sweep(&blast), []);
        past.sweep_shooter(&blast).is_some_and(|hit| hit.victim == shooter)
    };
    assert_eq!([is_hurt(&fixture, 0.0), is_hurt(&fixture, 1e5)], [false, true]);
    fixture.component(shooter).die();
    fixture.idle_to(6);
    assert!(!is_hurt(&fixture, 1e5));
}

#[test]
fn low_cover_does_not_shelter_a_hitbox_whose_middle_is_in_sight_and_in_reach() {
    let mut fixture = Fixture::default();
    let tall = fixture.spawn(&Layout::new([Hitbox::cuboid("body", [20.0, 20.0, 90.0])]).unwrap(), [100.0, 0.0, 90.0]);
    fixture.wall([60.0, 0.0, 20.0], [5.0, 100.0, 20.0]);
    fixture.idle_to(0);
    // The middle of its near face is 113 cm away.
    let within = |radius| victims(&fixture, Area::sphere(point(0.0, 0.0, 10.0), radius).map(Area::in_line_of_sight));
    assert_eq!([within(115.0), within(111.0)], [vec![tall], vec![]]);
}

#[test]
fn a_capsule_lies_between_its_ends_and_one_with_rapiers_arguments_is_refused() {
    for end in [point(0.0, 90.0, 0.0), point(0.0, 0.0, -90.0), point(30.0, -60.0, -60.0)] {
        let mut fixture = Fixture::default();
        fixture.spawn(&Layout::new([Hitbox::capsule_between("arm", Point3::origin(), end, 10.0)]).unwrap(), [0.0; 3]);
        fixture.idle_to(0);
        let tip = past(&fixture).trace(&Trace::ray(end * 2.0, Point3::origin()).unwrap()).unwrap().location();
        assert!((tip - end * (100.0 / 90.0)).norm() < 1e-3, "{tip}");
    }
    let swapped = Layout::new([Hitbox::capsule("body", 0.55, 0.35)]);
    assert_eq!(swapped.unwrap_err(), hitreg::LayoutError::ShortCapsule("body".to_owned()));
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    /// The reference is a grid of points of the hitbox, 2 cm apart.
    #[test]
    fn a_cone_touches_a_hitbox_exactly_when_a_point_of_it_is_inside(
        shape in 0..3,
        place in prop::array::uniform3(-130.0_f32..130.0),
        turn in prop::array::uniform3(-3.0_f32..3.0),
        degrees in 5.0_f32..175.0,
    ) {
        let hitbox = [Hitbox::cuboid("a", [10.0, 20.0, 40.0]), Hitbox::sphere("a", 20.0), Hitbox::capsule("a", 15.0, 40.0)];
        let holds = |p: &Vector3<f32>, slack: f32| match shape {
            0 => p.abs() <= Vector3::new(10.0, 20.0, 40.0).add_scalar(slack),
            1 => p.norm() <= 20.0 + slack,
            _ => (p - Vector3::z() * p.z.clamp(-25.0, 25.0)).norm() <= 15.0 + slack,
        };
        let apex = Vector3::new(30_000.0, 0.0, 0.0);
        let pose = Isometry3::new(Vector3::from(place), turn.into());
        let mut fixture = Fixture::default();
        fixture.spawn(&Layout::new([hitbox[shape as usize].clone().at(pose)]).unwrap(), apex.into());
        fixture.idle_to(0);

        let half = (degrees / 2.0).to_radians();
        let outside_by = |p: Vector3<f32>| {
            let beyond = (p.angle(&Vector3::x()) - half).min(std::f32::consts::FRAC_PI_2);
            (p.norm() * beyond.sin()).max(p.norm() - 150.0)
        };
        let grid = (0..21 * 21 * 41).map(|n| Vector3::new(n % 21 - 10, n / 21 % 21 - 10, n / 441 - 20).cast() * 2.0);
        let least = grid.filter(|p| holds(p, 0.0)).map(|p| outside_by((pose * Point3::from(p)).coords)).fold(f32::MAX, f32::min);
        match &past(&fixture).sweep(&Area::cone(apex.into(), Vector3::x(), 150.0, degrees).unwrap())[..] {
            [hit] => {
                let location = hit.location - apex;
                prop_assert!(least < 2.0 && outside_by(location.coords) < 2.0, "{least} {location}");
                prop_assert!(holds(&pose.inverse_transform_point(&location).coords, 0.05));
            }
            _ => prop_assert!(least > -0.05, "{least}"),
        }
    }
}
