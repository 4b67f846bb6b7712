//! A weapon that data cannot express, from the library's public API: a bullet that ricochets, weaker each time.

use hitreg::hecs::World;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Ray, Vector};
use hitreg::{Hit, HitTime, Hitbox, Impact, LagCompensation, Layout, Past, ServerTime, Tick, Timeline, Trace, View};

const RANGE: f32 = 5000.0;
const BOUNCES: i32 = 3;

/// Client and server both call this, so they agree on every bounce.
fn ricochet(
    past: &Past,
    physics: &PhysicsWorld,
    mut from: Point3<f32>,
    mut direction: Vector3<f32>,
) -> Option<(Hit, f32)> {
    for bounces in 0..=BOUNCES {
        match past.trace(&Trace::ray(from, from + direction * RANGE).ok()?)? {
            Impact::Character(hit) => return Some((hit, 60.0 * 0.5_f32.powi(bounces))),
            Impact::Wall { collider, location, .. } => {
                // A centimetre short of the wall, where the next leg can start.
                from = location - direction;
                let (wall, probe) = (&physics.colliders[collider], Ray::new(from.into(), direction.into()));
                let normal =
                    Vector3::from(wall.shape().cast_ray_and_get_normal(wall.position(), &probe, 2.0, true)?.normal);
                direction -= normal * 2.0 * direction.dot(&normal);
            }
            _ => return None,
        }
    }
    None
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A wall hides the target, and another runs alongside at y = 500.
    let (mut world, mut physics, mut timeline) = (World::new(), PhysicsWorld::new(), Timeline::default());
    physics.insert_collider(ColliderBuilder::cuboid(10.0, 200.0, 200.0).translation(Vector::X * 500.0), None);
    physics.insert_collider(ColliderBuilder::cuboid(1000.0, 10.0, 200.0).translation(Vector::Y * 510.0), None);
    let target = world.spawn((LagCompensation::new(&Layout::new([Hitbox::capsule("body", 30.0, 90.0)])?),));
    for tick in 0..30 {
        physics.step();
        world.get::<&mut LagCompensation>(target)?.place([1000.0, 150.0 - tick as f32 * 10.0, 0.0])?;
        timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
    }

    let bank_shot = Vector3::new(1.0, 1.0, 0.0).normalize();
    for (label, time) in [("as seen", View::between(Tick(14), Tick(16), 0.5).into()), ("now", HitTime::Present)] {
        match ricochet(&timeline.past(time, &physics)?, &physics, Point3::origin(), bank_shot) {
            Some((hit, damage)) => println!("judged {label}: {damage} damage to the {}", hit.hitbox().name()),
            None => println!("judged {label}: a miss"),
        }
    }
    Ok(())
}
