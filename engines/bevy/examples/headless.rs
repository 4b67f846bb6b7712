//! A server and a client, as two apps with no window, on a link with 120 ms of ping and 5% loss.
//!
//! The player strafes, and fires just inside and just outside the hand of a runner who waves. It aims by Bevy's own
//! `GlobalTransform`, so it would miss if what is drawn were not what is judged.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use hitreg_bevy::hitreg::client::Event;
use hitreg_bevy::hitreg::hitreg_net::{Link, SimulatedTransport, Transport, VirtualClock};
use hitreg_bevy::hitreg::protocol::Reply;
use hitreg_bevy::hitreg::referee::Rulebook;
use hitreg_bevy::hitreg::weapons::Weapons;
use hitreg_bevy::hitreg::{PlayerId, Units};
use hitreg_bevy::*;
use serde::{Deserialize, Serialize};

const PLAYER: PlayerId = PlayerId(1);
const RUNNER: PlayerId = PlayerId(2);
const FRAME: Duration = Duration::from_micros(6944);
const WEAPONS: &str = "weapon = { name = 'rifle', kind = 'hitscan', damage = 1, fire_delay = 0.1 }";
const RIG: &str = "space = 'gltf'\n[[hitbox]]\nbone = 'hand'\nshape = 'sphere'\nradius = 0.1";

struct Shooter;

impl Rules for Shooter {
    type Input = i8;
    type Motion = Velocity;

    fn speed(&strafe: &i8) -> f32 {
        f32::from(strafe.signum().abs())
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Velocity(f32);

#[derive(Component)]
struct Health(f32);

#[derive(Resource, Default, Debug)]
struct Score {
    aims_outside: bool,
    aimed_inside: u32,
    confirmed: u32,
    refused: u32,
}

fn spawn_character(world: &mut World, id: PlayerId) -> Result {
    let hand = (Name::new("hand"), Transform::from_xyz(70.0, 0.0, 0.0));
    let shoulder = (Name::new("shoulder"), Transform::from_xyz(20.0, 150.0, 0.0), children![hand]);
    let armature = (Transform::from_scale(Vec3::splat(0.01)), children![shoulder]);
    let eye = (Eye, Transform::from_xyz(0.0, 1.6, 0.0));
    let body = world.spawn((Character(id), Velocity::default(), Health(50.0), children![armature, eye])).id();
    attach_rig(world, body, RIG)
}

/// Both ends run it.
fn strafe(step: On<Step<Shooter>>, mut bodies: Query<(&mut Transform, &mut Velocity)>) -> Result {
    let (mut transform, mut velocity) = bodies.get_mut(step.entity)?;
    velocity.0 += (4.0 * f32::from(step.input.signum()) * step.modifiers.speed - velocity.0) * 0.2;
    transform.translation.x += velocity.0 / 60.0;
    Ok(())
}

/// The client's own clip runs freely too, and changes nothing.
fn animate(time: Res<Time>, mut parts: Query<(&mut Transform, Option<&Name>, Option<&Character>)>) {
    let seconds = time.elapsed_secs();
    for (mut transform, name, character) in &mut parts {
        if character == Some(&Character(RUNNER)) {
            *transform = Transform::from_xyz(4.0 * seconds.sin(), 0.0, -10.0)
                .with_rotation(Quat::from_rotation_y(2.0 * seconds));
        } else if name.is_some_and(|name| name.as_str() == "shoulder") {
            transform.rotation = Quat::from_rotation_z((7.0 * seconds).sin());
        }
    }
}

fn take_damage(hit: On<Hit>, mut healths: Query<&mut Health>, mut commands: Commands) -> Result {
    let mut health = healths.get_mut(hit.entity)?;
    health.0 -= hit.damage.unwrap_or(0.0);
    if health.0 <= 0.0 {
        commands.entity(hit.entity).insert(Dead);
    }
    Ok(())
}

fn spawn_newcomers(mut appeared: MessageReader<Appeared>, mut commands: Commands) {
    for &Appeared(id) in appeared.read() {
        commands.queue(move |world: &mut World| spawn_character(world, id));
    }
}

fn keep_score(mut news: MessageReader<News>, mut score: ResMut<Score>) {
    for News(event) in news.read() {
        match event {
            Event::Fired(_) => {
                score.aimed_inside += u32::from(!score.aims_outside);
                score.aims_outside = !score.aims_outside;
            }
            Event::Judged(_, Reply::Hit(_)) => score.confirmed += 1,
            Event::Judged(..) => score.refused += 1,
            _ => {}
        }
    }
}

fn aim(
    time: Res<Time>,
    score: Res<Score>,
    mut controls: ResMut<Controls<Shooter>>,
    eyes: Query<&GlobalTransform, With<Eye>>,
    hands: Query<&GlobalTransform, With<Hitbox>>,
) {
    let is_far = |place: &&GlobalTransform| place.translation().z < -5.0;
    let Some((eye, hand)) = eyes.iter().find(|eye| !is_far(eye)).zip(hands.iter().find(is_far)) else { return };
    let above = if score.aims_outside { 0.11 } else { 0.09 };
    controls.aim = hand.translation() + Vec3::Y * above - eye.translation();
    controls.input = if time.elapsed_secs() % 2.0 < 1.0 { 1 } else { -1 };
    controls.weapon = Some("rifle".to_owned());
    controls.trigger = time.elapsed_secs() > 2.0 && score.aimed_inside < 50;
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, TransformPlugin, HitregPlugin::<Shooter>::default()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.add_observer(strafe).add_systems(Update, animate);
    app
}

fn update(app: &mut App, transport: &mut SimulatedTransport) {
    while let Some(datagram) = transport.receive() {
        app.world_mut().write_message(Incoming(PLAYER, datagram));
    }
    app.update();
    for Outgoing(_, datagram) in app.world_mut().resource_mut::<Messages<Outgoing>>().drain() {
        transport.send(&datagram);
    }
}

fn main() -> Result {
    let mut weapons = Weapons::new(Units::METRES_Y_UP);
    weapons.add(WEAPONS)?;
    let rulebook = Rulebook::of(&weapons, 60.0);

    let mut end = Server::<Shooter>::new(&rulebook, Walls::Rapier(Box::default()), 7)?;
    end.join(PLAYER)?;
    let mut server = app();
    server.insert_resource(end).add_observer(take_damage);
    [PLAYER, RUNNER].into_iter().try_for_each(|id| spawn_character(server.world_mut(), id))?;

    let mut client = app();
    client.insert_resource(Client::<Shooter>::new(&rulebook, Walls::Rapier(Box::default()))?).init_resource::<Score>();
    client.add_systems(Update, (spawn_newcomers, keep_score, aim).chain());

    let clock = VirtualClock::default();
    let (mut near, mut far, _) = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0).connect(&clock, 1);
    for frame in 1..=144 * 20 {
        clock.advance_to(FRAME * frame);
        update(&mut server, &mut far);
        update(&mut client, &mut near);
    }

    let dead = client.world_mut().query_filtered::<&Character, With<Dead>>().iter(client.world()).count();
    let score = client.world().resource::<Score>();
    println!(
        "{} of {} shots inside the hand were confirmed, and {} refused.",
        score.confirmed, score.aimed_inside, score.refused
    );
    assert_eq!((score.aimed_inside, score.confirmed, score.refused, dead), (50, 50, 0, 1));
    Ok(())
}
