//! The library alone, in a game that has its own hecs and rapier worlds, in metres with Y up.

use hitreg::hecs::World;
use hitreg::nalgebra::Point3;
use hitreg::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};
use hitreg::{HitTime, Hitbox, LagCompensation, Layout, ServerTime, Tick, Timeline, Verdict, View, Viewpoint};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The game as it was: a wall, and a character who runs behind it at 6 m/s.
    let mut world = World::new();
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(ColliderBuilder::cuboid(1.0, 1.5, 0.1).translation(Vector::new(6.0, 1.5, 1.0)), None);
    let runner = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::Y * 0.9).linvel(Vector::X * 6.0);
    let (body, mesh) = physics.insert(runner, ColliderBuilder::capsule_y(0.55, 0.35));

    // Spawn: the hitboxes, and the collider that they stand in for.
    let layout = Layout::new([
        Hitbox::cuboid("head", [0.12, 0.12, 0.12]).at([0.0, 0.78, 0.0]),
        Hitbox::capsule_between("torso", Point3::origin(), Point3::new(0.0, 0.45, 0.0), 0.2),
    ])?;
    let target = world.spawn((LagCompensation::new(&layout).with_mesh(mesh),));
    let shooter = world.spawn((LagCompensation::new(&layout),));

    // Record: once a tick, after the physics step.
    let mut timeline = Timeline::default();
    for tick in 1..=60 {
        physics.step();
        world.get::<&mut LagCompensation>(target)?.place(*physics.bodies[body].position())?;
        timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
    }

    // Confirm: the shooter drew the target halfway between snapshots 44 and 46, at x = 4.5.
    let seen = View::between(Tick(44), Tick(46), 0.5);
    for (label, time, x) in
        [("as seen", seen.into(), 4.5), ("now", HitTime::Present, 4.5), ("now", HitTime::Present, 6.0)]
    {
        let muzzle = Point3::new(x, 1.68, 20.0);
        let aim = Point3::new(x, 1.68, 0.0);
        let outcome = match timeline.rewind(Viewpoint::of(shooter, time), &physics)?.confirm_hit(target, muzzle, aim)? {
            Verdict::Hit(hit) => format!("a hit on the {}", hit.hitbox().name()),
            Verdict::Blocked(impact) => format!("blocked at z = {:.1} m", impact.location().z),
            Verdict::Miss => "a miss".to_owned(),
        };
        println!("a shot at x = {x} m, judged {label}: {outcome}");
    }
    Ok(())
}
