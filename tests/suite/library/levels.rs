//! Walls of every shape: nothing passes through them, and an impact says what it met.

use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::rapier3d::math::{IVector, Pose, Vector};
use hitreg::rapier3d::parry::utils::Array2;
use hitreg::rapier3d::prelude::{Cuboid, RigidBodyBuilder, SharedShape};
use hitreg::{Impact, Level, Past, Trace, WallHit, Walls};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

type Triangle = [Point3<f32>; 3];

fn mesh(triangles: &[Triangle]) -> SharedShape {
    let indices = (0..triangles.len() as u32).map(|first| [0, 1, 2].map(|corner| 3 * first + corner));
    SharedShape::trimesh(triangles.as_flattened().iter().map(|&corner| corner.into()).collect(), indices.collect())
        .unwrap()
}

/// `size` by `size` quads.
fn sheet(size: usize, corner: impl Fn(usize, usize) -> Point3<f32>) -> Vec<Triangle> {
    let quad = |(i, j)| {
        let [a, b, c, d] = [corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)];
        [[a, b, c], [a, c, d]]
    };
    (0..size * size).flat_map(|cell| quad((cell / size, cell % size))).collect()
}

fn wall_at(x: f32) -> Vec<Triangle> {
    sheet(20, |i, j| point(x, i as f32 * 100.0 - 1000.0, j as f32 * 100.0 - 1000.0))
}

fn with_shape(shape: SharedShape, pose: Isometry3<f32>, as_cover: bool) -> Fixture {
    let mut fixture = Fixture::default();
    if as_cover {
        let cover = fixture.spawn(&Layout::new([Hitbox::cover("cover", shape)]).unwrap(), [0.0; 3]);
        fixture.component(cover).place(pose).unwrap();
    } else {
        fixture.physics.insert_collider(ColliderBuilder::new(shape).position(pose.into()), None);
    }
    fixture.physics.step();
    fixture.idle_to(1);
    fixture
}

fn level_of(shape: SharedShape) -> Fixture {
    with_shape(shape, Isometry3::identity(), false)
}

fn past(fixture: &Fixture) -> Past<'_> {
    fixture.timeline.past(Tick(1), &fixture.physics).unwrap()
}

fn ray(start: [f32; 3], end: [f32; 3]) -> Trace {
    Trace::ray(start.into(), end.into()).unwrap()
}

fn assert_near(found: Point3<f32>, expected: [f32; 3]) {
    assert!((found - Point3::from(expected)).norm() < 0.02, "{found} is not {expected:?}");
}

#[test]
fn a_wall_of_quads_blocks_the_ray_that_slipped_through_it_and_says_which_triangle_did() {
    let triangles = wall_at(500.0);
    let fixture = level_of(mesh(&triangles));
    let impact = past(&fixture).trace(&ray([0.0, -46.0, 165.0], [600.0, 666.0, -633.0])).unwrap();
    assert_near(impact.location(), [500.0, 547.33, -500.0]);
    assert_eq!(impact.normal(), -Vector3::x());
    let Impact::Wall { piece: Some(piece), .. } = impact else { panic!("{impact:?}") };
    assert!(
        triangles[piece as usize]
            .iter()
            .filter(|corner| corner.z == -500.0 && (500.0..=600.0).contains(&corner.y))
            .count()
            == 2
    );
}

/// A shape that surrounds the origin, and points on its seams.
fn enclosures(dice: &mut Pcg64Mcg) -> Vec<(&'static str, SharedShape, Vec<Triangle>)> {
    let bumps: Vec<f32> = (0..81).map(|_| dice.random_range(900.0..1100.0)).collect();
    let globe = sheet(8, |i, j| {
        let around = (i % 8) as f32 * std::f32::consts::FRAC_PI_4;
        let up = j as f32 * std::f32::consts::FRAC_PI_8;
        match j {
            0 | 8 => point(0.0, 0.0, if j == 0 { 1000.0 } else { -1000.0 }),
            _ => point(around.cos() * up.sin(), around.sin() * up.sin(), up.cos()) * bumps[i % 8 * 9 + j],
        }
    });
    let heights = Array2::new(9, 9, bumps.iter().map(|bump| (bump - 2000.0) / 2.0).collect());
    let terrain = SharedShape::heightfield(heights, Vector::new(3001.7, 1.0, 2873.3));
    let inner = |triangle: &Triangle| triangle.iter().all(|corner| corner.x.abs().max(corner.z.abs()) < 1200.0);
    let ground = terrain.as_heightfield().unwrap().triangles().map(|triangle| triangle.vertices().map(Point3::from));
    let ground = ground.filter(inner).collect();

    let cells = (0..9 * 9 * 9).map(|cell| IVector::new(cell % 9, cell / 9 % 9, cell / 81) - 4);
    let shell: Vec<IVector> = cells.filter(|cell| cell.abs().max_element() == 4).collect();
    let size = 133.3;
    let part = |cell: &IVector| {
        let centre = (cell.as_vec3() + 0.5) * size;
        (Pose::from_translation(centre), SharedShape::cuboid(size / 2.0, size / 2.0, size / 2.0))
    };
    let inside = sheet(7, |i, j| point(4.0, i as f32 - 3.0, j as f32 - 3.0) * size);
    vec![
        ("mesh", mesh(&globe), globe),
        ("heightfield", terrain, ground),
        ("voxels", SharedShape::voxels(Vector::splat(size), &shell), inside.clone()),
        ("compound", SharedShape::compound(shell.iter().map(part).collect()), inside),
    ]
}

#[test]
fn no_ray_or_ball_passes_an_edge_or_a_corner_of_any_wall_or_cover_near_the_origin_or_10_km_out() {
    let mut dice = Pcg64Mcg::seed_from_u64(15);
    let far = Isometry3::new(Vector3::new(1e6, -1e6, 3e3), Vector3::new(0.3, 0.5, 0.7));
    for (name, shape, seams) in enclosures(&mut dice) {
        for (pose, as_cover) in [Isometry3::identity(), far].into_iter().flat_map(|pose| [(pose, false), (pose, true)])
        {
            let fixture = with_shape(shape.clone(), pose, as_cover);
            for _ in 0..2000 {
                let triangle = seams[dice.random_range(0..seams.len())];
                let edge = dice.random_range(0..3);
                let share = [0.0, 0.5, dice.random()][dice.random_range(0..3)];
                let target = triangle[edge].lerp(&triangle[(edge + 1) % 3], share);
                // Some run along an axis, in the very plane of a seam.
                let start = match dice.random_range(0..4) {
                    0 if name == "heightfield" => point(target.x, 0.0, target.z),
                    0 if name != "mesh" => point(0.0, target.y * 0.99, target.z),
                    _ => Vector3::from_fn(|_, _| dice.random_range(-200.0..200.0_f32)).map(f32::round).into(),
                };
                let radius = [0.0, 0.0, 0.001, 5.0][dice.random_range(0..4)];
                let trace = Trace::sphere(pose * start, pose * (start + (target - start) * 1.25), radius).unwrap();
                let gone = past(&fixture).trace(&trace).map(|impact| (impact.location() - trace.start()).norm());
                assert!(
                    gone.is_some_and(|gone| gone < (target - start).norm() + 5.0),
                    "{name} {pose} {trace:?}: {gone:?}"
                );
            }
        }
    }
}

#[test]
fn a_mesh_with_its_own_corners_10_km_out_is_closed_even_where_a_corner_lies_on_an_edge() {
    let mut dice = Pcg64Mcg::seed_from_u64(1);
    let place = Isometry3::new(Vector3::new(1e6, 1e6, 0.0), Vector3::new(0.2, 0.1, 0.9));
    let mut triangles = sheet(1, |i, j| place * point(500.0, i as f32 * -700.0, j as f32 * 700.0));
    triangles.extend(sheet(7, |i, j| place * point(500.0, i as f32 * 100.0, j as f32 * 100.0)));
    let fixture = level_of(mesh(&triangles));
    for _ in 0..5000 {
        let aim = point(500.0, dice.random_range(-0.2..0.2), dice.random_range(50.0..650.0));
        assert!(past(&fixture).trace(&Trace::through(place * point(0.0, 0.0, 300.0), place * aim).unwrap()).is_some());
    }
}

#[test]
fn a_ball_or_a_box_that_flies_level_into_a_ridge_stops_where_it_touches_the_slope() {
    // Y is up. The ridge runs along Z, and rises 5 m in 5 m.
    let heights = (0..21 * 21).map(|cell| if cell / 21 == 10 { 500.0 } else { 0.0 }).collect();
    let fixture = level_of(SharedShape::heightfield(Array2::new(21, 21, heights), Vector::new(1e4, 1.0, 1e4)));
    for across in (-40..40).map(|step| step as f32 * 100.0) {
        let (start, end) = (point(-4000.0, 150.0, across), point(4000.0, 150.0, across + 160.0));
        let impact = past(&fixture).trace(&Trace::sphere(start, end, 5.0).unwrap()).unwrap();
        assert!((impact.location().x + 350.0 + 5.0 * 2.0_f32.sqrt()).abs() < 0.01, "{impact:?}");
        assert!((impact.normal() - Vector3::new(-1.0, 1.0, 0.0).normalize()).norm() < 1e-4, "{impact:?}");
        let cube = past(&fixture).cast_shape(&Cuboid::new(Vector::splat(5.0)), start, end).unwrap().unwrap();
        assert!((cube.location().x + 360.0).abs() < 0.5 && cube.normal().dot(&impact.normal()) > 0.99, "{cube:?}");
    }
}

#[test]
fn a_floor_of_one_convex_shape_400_m_wide_blocks_every_ray_and_ball_at_its_surface() {
    let corners =
        (0..8).map(|bits| Vector::new([-2e4, 2e4][bits & 1], [-100.0, 100.0][bits >> 1 & 1], [-2e4, 2e4][bits >> 2]));
    let hull = SharedShape::convex_hull(&corners.collect::<Vec<_>>()).unwrap();
    let mut dice = Pcg64Mcg::seed_from_u64(2);
    let floors = [
        (hull, 100.0),
        (SharedShape::cylinder(100.0, 2e4), 100.0),
        (SharedShape::round_cuboid(2e4, 90.0, 2e4, 10.0), 100.0),
        (SharedShape::halfspace(Vector::Y), 0.0),
    ];
    for (shape, top) in floors {
        let fixture = level_of(shape);
        for radius in [0.0, 5.0].repeat(1000) {
            let [start, end] =
                [300.0, -50.0].map(|y| point(dice.random_range(-1e4..1e4), y, dice.random_range(-1e4..1e4)));
            let impact = past(&fixture).trace(&Trace::sphere(start, end, radius).unwrap()).unwrap();
            assert!((impact.location().y - top - radius).abs() < 0.01 && impact.normal().y > 0.9999, "{impact:?}");
        }
        assert_eq!(past(&fixture).trace(&ray([0.0, 106.0, 0.0], [9e3, 101.0, 0.0])), None);
        assert_near(
            past(&fixture).trace(&ray([7.0, -9.0, 0.0], [7.0, -20.0, 0.0])).unwrap().location(),
            [7.0, -9.0, 0.0],
        );
    }
    let cone = level_of(SharedShape::cone(50.0, 100.0));
    assert_near(past(&cone).trace(&ray([-500.0, 0.0, 0.0], [0.0; 3])).unwrap().location(), [-50.0, 0.0, 0.0]);
}

/// The x at which a trace along X enters and leaves each thing.
fn crossings(past: &Past, radius: f32, end: f32) -> Vec<[f32; 2]> {
    let trace = Trace::sphere(point(-100.0, 0.0, 0.0), point(end, 0.0, 0.0), radius).unwrap();
    let crossing = |impact: &Impact| {
        assert!(impact.normal().x < -0.999, "{impact:?}");
        [impact.location(), past.exit(&trace, impact).unwrap()].map(|at| (at.x * 100.0).round() / 100.0)
    };
    past.trace_all(&trace).iter().map(crossing).collect()
}

#[test]
fn trace_all_gives_every_wall_of_one_shape_with_its_normal_and_where_it_is_left() {
    let thin: Vec<Triangle> = [5.0, 10.0, 15.0].into_iter().flat_map(wall_at).collect();
    let turned = |triangles: Vec<Triangle>| triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect::<Vec<_>>();
    let two_sided = [thin.clone(), turned(thin.clone())].concat();
    let slabs = [thin.clone(), turned([6.0, 11.0, 16.0].into_iter().flat_map(wall_at).collect())].concat();
    let cells = [10, 11, 20, 21, 30, 31].map(|x| IVector::new(x, 0, 0));
    let part = |cell: IVector| {
        (Pose::from_translation(Vector::X * (cell.x as f32 + 0.5) / 2.0), SharedShape::cuboid(0.25, 9.0, 9.0))
    };
    let cases = [
        (mesh(&thin), 0.0),
        (mesh(&two_sided), 0.0),
        (mesh(&slabs), 1.0),
        (mesh(&turned(slabs)), 1.0),
        (SharedShape::compound(cells.map(part).into()), 1.0),
        (SharedShape::voxels(Vector::new(0.5, 9.0, 9.0), &cells), 1.0),
    ];
    for (case, (shape, thickness)) in cases.into_iter().enumerate() {
        for (as_cover, radius) in [(false, 0.0), (true, 0.0), (false, 0.25), (true, 0.75)] {
            let fixture = with_shape(
                shape.clone(),
                Isometry3::translation(0.0, if case == 5 { -4.0 } else { 0.0 }, if case == 5 { -4.0 } else { 0.0 }),
                as_cover,
            );
            let expected = [5.0, 10.0, 15.0].map(|x| [x - radius, x + thickness + radius]);
            assert_eq!(crossings(&past(&fixture), radius, 15.5), expected, "{case} {as_cover} {radius}");
        }
    }
}

#[test]
fn a_hitbox_and_a_piece_of_cover_have_a_normal_and_an_exit_too() {
    let mut fixture = Fixture::default();
    let plate = |name, x| Hitbox::cover(name, SharedShape::cuboid(1.0, 50.0, 50.0)).at([x, 0.0, 0.0]);
    let layout = Layout::new([plate("back", 90.0), Hitbox::sphere("head", 12.0), plate("front", -40.0)]).unwrap();
    fixture.spawn(&layout, [0.0; 3]);
    fixture.idle_to(1);
    assert_eq!(crossings(&past(&fixture), 0.0, 100.0), [[-41.0, -39.0], [-12.0, 12.0], [89.0, 91.0]]);
    let first = past(&fixture).trace(&ray([-100.0, 0.0, 0.0], [0.0; 3]));
    assert!(matches!(first, Some(Impact::Cover { hitbox_index: 2, .. })), "{first:?}");
}

/// Slabs across X, from each x to 10 further.
struct Slabs([f32; 2]);

impl Walls for Slabs {
    fn trace(&self, trace: &Trace) -> Option<WallHit> {
        let (from, to) = (trace.start().x + trace.radius(), trace.end().x + trace.radius());
        let index = self.0.iter().position(|&x| from < x + 10.0 && x <= to)?;
        Some(WallHit::new(index as u64, self.0[index] - from, [-2.0, 0.0, 0.0]))
    }

    fn exit(&self, trace: &Trace, hit: &WallHit) -> f32 {
        self.0[hit.id as usize] + 10.0 - trace.start().x
    }
}

#[test]
fn walls_that_the_host_answers_for_block_claims_and_flights_and_can_be_passed_through() {
    let mut fixture = Fixture::default();
    let victim = fixture.spawn(&Layout::new([Hitbox::sphere("head", 12.0)]).unwrap(), [1000.0, 0.0, 0.0]);
    fixture.idle_to(1);
    let path =
        hitreg::Ballistics::new(Vector3::zeros(), 5.0, 60.0).path(Point3::origin(), Vector3::x() * 600.0).unwrap();
    for (walls, is_blocked) in [(Slabs([300.0, 600.0]), true), (Slabs([1100.0, 1200.0]), false)] {
        let mut rewind = fixture.timeline.rewind(Tick(1), Level::hosted(&walls)).unwrap();
        let verdicts = [
            rewind.confirm_hit(victim, Point3::origin(), point(1000.0, 0.0, 0.0)),
            rewind.confirm_projectile(victim, &path, None),
            rewind.confirm_projectile(victim, &path, Some(98)),
        ];
        for verdict in verdicts.map(Result::unwrap) {
            assert_eq!(matches!(verdict, Verdict::Blocked(Impact::HostWall { id: 0, .. })), is_blocked, "{verdict:?}");
            assert_eq!(verdict.hit().is_none(), is_blocked);
        }
    }
    let past = fixture.timeline.past(Tick(1), Level::hosted(&Slabs([300.0, 1100.0]))).unwrap();
    assert_eq!(crossings(&past, 0.0, 2000.0), [[300.0, 310.0], [988.0, 1012.0], [1100.0, 1110.0]]);
}

#[test]
fn a_passengers_collider_can_be_named_alone_so_that_the_trucks_armour_blocks() {
    let mut fixture = Fixture::default();
    let truck = fixture.physics.insert_body(RigidBodyBuilder::kinematic_position_based());
    let part = |builder: ColliderBuilder, x: f32| builder.translation(Vector::X * x);
    let armour = fixture.physics.insert_collider(part(ColliderBuilder::cuboid(5.0, 50.0, 50.0), 900.0), Some(truck));
    let seat = fixture.physics.insert_collider(part(ColliderBuilder::ball(40.0), 1000.0), Some(truck));
    let passenger = fixture.spawn(&Layout::new([Hitbox::sphere("head", 12.0)]).unwrap(), [1000.0, 0.0, 0.0]);
    fixture.component(passenger).set_meshes_alone([seat]);
    fixture.physics.step();
    fixture.idle_to(1);
    let from = |x: f32| past(&fixture).trace(&ray([x, 0.0, 0.0], [1000.0, 0.0, 0.0]));
    assert!(matches!(from(0.0), Some(Impact::Wall { collider, .. }) if collider == armour));
    assert!(matches!(from(2000.0), Some(Impact::Character(_))));
}

#[test]
fn evidence_holds_the_triangles_near_the_shot_and_no_box_around_the_level() {
    let mut fixture = level_of(mesh(&wall_at(500.0)));
    let victim = fixture.spawn(&head(), [1000.0, 0.0, 170.0]);
    fixture.idle_to(2);
    let shot = ray([0.0, 30.0, 170.0], [1000.0, 30.0, 170.0]);
    let evidence = fixture.timeline.past(Tick(2), &fixture.physics).unwrap().evidence(&[shot], &[victim]);
    assert_eq!(evidence.walls, []);
    assert_eq!(evidence.triangles[0], [[500.0, 0.0, 100.0], [500.0, 100.0, 200.0], [500.0, 0.0, 200.0]]);
    let is_near = |corner: &[f32; 3]| (Point3::from(*corner) - point(500.0, 30.0, 170.0)).norm() < 250.0;
    assert!(evidence.triangles.len() > 1 && evidence.triangles.as_flattened().iter().all(is_near));
}

#[test]
fn a_mirrored_heightfield_stops_rays_as_a_wall_among_others_and_as_cover() {
    // It rises from 0 to 400 cm along its own X, so a metre from its middle it is 240 cm high.
    let slope = || Array2::new(2, 2, vec![0.0, 0.0, 400.0, 400.0]);
    for (signs, as_cover) in
        (0..16).map(|bits| ([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }), bits >= 8))
    {
        let [x, y, z] = signs;
        let terrain = SharedShape::heightfield(slope(), Vector::new(1000.0 * x, y, 1000.0 * z));
        let mut fixture = with_shape(terrain, Isometry3::identity(), as_cover);
        for count in 0..20 {
            let impact = past(&fixture).trace(&ray([100.0 * x, 900.0, 30.0], [100.0 * x, -900.0, 30.0]));
            assert_near(
                impact.unwrap_or_else(|| panic!("{signs:?} {as_cover} {count}")).location(),
                [100.0 * x, 240.0 * y, 30.0],
            );
            fixture.wall([2000.0 + 100.0 * count as f32, 0.0, 0.0], [10.0; 3]);
        }
    }
}
