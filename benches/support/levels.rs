//! Rays and movement on a mesh, against rapier's own.

use std::fmt::Write;
use std::sync::Arc;

use hitreg::hecs::World;
use hitreg::nalgebra::{Point3, Vector2, Vector3};
use hitreg::rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use hitreg::rapier3d::math::{Pose, Vector};
use hitreg::rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Ray};
use hitreg::{ServerTime, Tick, Timeline, Trace};
use hitreg_game::{Arena, Harness, Link, Rules};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::spans::Spans;
use crate::workload::timed;

const PLAYERS: u32 = 100;
const TICKS_A_TURN: usize = 32;
const RAYS_A_TURN: usize = 20_000;
/// rapier's character controller has lengths in metres built into it.
const METRES: f32 = 0.01;

/// Hills of 100 by 100 m in 45,000 triangles, with 1,250 boxes on them: 60,000 in all.
pub(crate) fn generated() -> Arena {
    let height = |x: f32, y: f32| (x / 700.0).sin() * (y / 900.0).cos() * 200.0;
    let mut obj = String::new();
    let mut quad = |corners: [[f32; 3]; 4]| {
        corners.iter().for_each(|[x, y, z]| writeln!(obj, "v {x} {z} {y}").unwrap());
        obj.push_str("f -1 -2 -3 -4\n");
    };
    for (row, column) in (0..150).flat_map(|row| (0..150).map(move |column| (row, column))) {
        quad([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(across, along)| {
            let [x, y] = [row + across, column + along].map(|cell| cell as f32 * 1e4 / 150.0 - 5000.0);
            [x, y, height(x, y)]
        }));
    }
    let mut dice = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..1250 {
        let [x, y] = [(); 2].map(|()| dice.random_range(-4900.0..4900.0));
        let half = [80.0, 80.0, 250.0].map(|most| dice.random_range(10.0..most));
        let centre = [x, y, height(x, y)];
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            quad([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(across, along)| {
                let signs = [side, across * side, along];
                std::array::from_fn(|part| centre[part] + half[part] * signs[(part + 3 - axis) % 3])
            }));
        }
    }
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated.obj");
    std::fs::write(&path, obj).unwrap();
    Arena::load(path, None).unwrap()
}

pub(crate) struct Walkers {
    game: Harness,
    /// The level in metres, for both rays and for rapier's controller.
    physics: PhysicsWorld,
    timeline: Timeline,
    dice: Pcg64Mcg,
}

impl Walkers {
    pub(crate) fn on(arena: Arena) -> Self {
        let corners: Vec<Vector> = arena.triangles().flatten().map(|corner| (corner * METRES).into()).collect();
        let indices = (0..corners.len() as u32 / 3).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
        let mut physics = PhysicsWorld::new();
        physics.insert_collider(ColliderBuilder::trimesh(corners, indices).unwrap(), None);
        physics.step();
        let mut timeline = Timeline::default();
        timeline.record(&mut World::new(), Tick(0), ServerTime(0.0)).unwrap();

        let mut rules = Rules::default();
        rules.arena = arena;
        let mut game = Harness::new(rules, 1).unwrap();
        for index in 0..PLAYERS {
            let feet = game.server().spawn_point(index);
            game.join(Link::default(), feet);
        }
        game.run(0.5);
        Self { game, physics, timeline, dice: Pcg64Mcg::seed_from_u64(1) }
    }

    /// Our nanoseconds and rapier's for a ray of 100 m from a player's eye, and the share of each that hit.
    pub(crate) fn rays(&mut self) -> [(f64, f64); 2] {
        let ray = |_| {
            let eye = self.game.server().spawn_point(self.dice.random()) * METRES + Vector3::z() * 1.55;
            let way = Vector3::from([1.0, 1.0, 0.2].map(|most: f32| self.dice.random_range(-most..most)));
            (eye, way.normalize())
        };
        let rays: Vec<(Point3<f32>, Vector3<f32>)> = (0..RAYS_A_TURN).map(ray).collect();
        let ours = |&&(eye, way): &&(Point3<f32>, Vector3<f32>)| {
            let past = self.timeline.past(Tick(0), &self.physics).unwrap();
            past.trace(&Trace::ray(eye, eye + way * 100.0).unwrap()).is_some()
        };
        let theirs = |&&(eye, way): &&(Point3<f32>, Vector3<f32>)| {
            self.physics.query_pipeline().cast_ray(&Ray::new(eye.into(), way.into()), 100.0, true).is_some()
        };
        // Once unmeasured, so that neither side warms the caches for the other.
        std::hint::black_box(rays.iter().filter(ours).count() + rays.iter().filter(theirs).count());
        let timings = [timed(|| rays.iter().filter(ours).count()), timed(|| rays.iter().filter(theirs).count())];
        timings.map(|(nanos, hits)| (nanos / RAYS_A_TURN as f64, hits as f64 / RAYS_A_TURN as f64))
    }

    /// The nanoseconds that the server takes to move a running player, and that rapier takes from the same places.
    pub(crate) fn moves(&mut self) -> [(f64, f64); 2] {
        let players: Vec<_> = self.game.server().players().collect();
        let mut walk = |&player: &_| {
            let way = Vector2::from_fn(|_, _| self.dice.random_range(-1.0..1.0_f32)).normalize();
            self.game.controls(player).walk = way;
            Vector::from((way * 6.0 / 64.0).push(-9.8 / 64.0 / 64.0))
        };
        let ways: Vec<Vector> = players.iter().map(&mut walk).collect();
        let mut steps = Vec::new();
        let spans = Arc::new(Spans::of(|_| true));
        tracing::subscriber::with_default(Arc::clone(&spans), || {
            for _ in 0..TICKS_A_TURN {
                self.game.tick();
                let feet = players.iter().map(|&player| self.game.server().position(player).unwrap());
                steps.extend(feet.map(|feet| feet * METRES + Vector3::z() * 0.9).zip(ways.iter().copied()));
            }
        });

        let step_height = CharacterLength::Absolute(0.45);
        let controller = KinematicCharacterController {
            up: Vector::Z,
            offset: CharacterLength::Absolute(0.01),
            autostep: Some(CharacterAutostep { max_height: step_height, ..CharacterAutostep::default() }),
            snap_to_ground: Some(step_height),
            ..KinematicCharacterController::default()
        };
        let capsule = Capsule::new_z(0.54, 0.34);
        let queries = self.physics.query_pipeline();
        let step = |&(centre, way): &(Point3<f32>, Vector)| {
            let pose = Pose::from_translation(centre.into());
            controller.move_shape(1.0 / 64.0, &queries, &capsule, &pose, way, |_| {}).translation.x
        };
        let (nanos, _) = timed(|| steps.iter().map(step).sum::<f32>());
        [(spans.micros("movement", "movement") * 1000.0, 0.0), (nanos / steps.len() as f64, 0.0)]
    }
}
