//! A whole server and client on the library's two ends, in metres with Y up, with every check and a record.
//!
//! The client draws 144 frames a second, by a clock that is 2% fast, at 120 ms of ping with 5% loss. After 30 s,
//! the server's loop stops for 3 s. Name a new file for the record, or it is `own_netcode.jsonl` in the temporary folder.

use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::time::Duration;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::protocol::{Reply, ShotId};
use hitreg::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use hitreg::record::RecordWriter;
use hitreg::referee::{Foul, Rulebook};
use hitreg::{ClientEnd, Game, Hitbox, Layout, Level, PlayerId, PoseError, ServerEnd, Stage, Units, client, server};

const ALICE: PlayerId = PlayerId(0);
const BOB: PlayerId = PlayerId(1);
const ONE_TRIP: Duration = Duration::from_millis(60);

struct Duel {
    layout: Layout,
    physics: PhysicsWorld,
}

impl Game for Duel {
    /// A step to the side, as a share of full speed.
    type Input = i8;
    /// The middle of each player.
    type Snapshot = [Point3<f32>; 2];
    type Own = ();

    fn pose(&self, places: &Self::Snapshot, stage: &mut Stage) -> Result<(), PoseError> {
        [ALICE, BOB].into_iter().zip(places).try_for_each(|(id, &place)| stage.place(id, &self.layout, place))
    }

    fn walls(&self) -> Level<'_> {
        (&self.physics).into()
    }

    fn speed(&self, step: &i8) -> f32 {
        f32::from(step.unsigned_abs()) / 128.0
    }
}

/// The one movement function, which the client predicts with.
fn walk(place: Point3<f32>, step: i8) -> Point3<f32> {
    place + Vector3::x() * f32::from(step) / 128.0 * 3.0 / 60.0
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arsenal = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/arsenal.toml");
    let mut rulebook = Rulebook::load(arsenal, 60.0, Units::METRES_Y_UP)?;
    rulebook.keeps_records = true;
    let mut game = Duel { layout: Layout::new([Hitbox::sphere("body", 0.4)])?, physics: PhysicsWorld::new() };
    game.physics.insert_collider(ColliderBuilder::cuboid(50.0, 0.1, 50.0), None);
    game.physics.step();
    let mut record = RecordWriter::new(match std::env::args_os().nth(1) {
        Some(path) => File::create_new(path)?,
        None => File::create(std::env::temp_dir().join("own_netcode.jsonl"))?,
    })?;

    let mut server = ServerEnd::<Duel>::new(&rulebook, 42, Duration::ZERO)?;
    server.join(ALICE)?;
    let mut places = [Point3::new(0.0, 1.2, 0.0), Point3::new(0.0, 1.2, -1.8)];
    let mut health = [100.0_f32; 2];
    let mut deaths: Vec<(Duration, PlayerId)> = Vec::new();

    let mut client = ClientEnd::<Duel>::new(&rulebook)?;
    let mut controls = client::Controls { muzzle: places[0], ..Default::default() };
    let mut steps: Vec<i8> = Vec::new();
    let [mut seen, mut answered]: [BTreeSet<ShotId>; 2] = Default::default();

    let [mut up, mut down]: [VecDeque<(Duration, Vec<u8>)>; 2] = Default::default();
    let mut arrives = (1..).map(|datagram: u64| datagram.wrapping_mul(0x9e37_79b9_7f4a_7c15) > u64::MAX / 20);
    for now in (0..144 * 74).map(|frame| Duration::from_secs(frame) / 144) {
        // The server's loop.
        let is_stopped = (30..33).contains(&now.as_secs());
        while !is_stopped && up.front().is_some_and(|(due, _)| *due <= now) {
            server.receive(ALICE, &up.pop_front().unwrap_or_default().1, now);
        }
        while !is_stopped && let Some(event) = server.poll(now, &game)? {
            match event {
                server::Event::Turn(turn) => {
                    places[0] = walk(places[0], turn.input);
                    server.play(turn, places[0], &game)?;
                }
                server::Event::Hit(hit) => {
                    health[hit.victim.0 as usize] -= hit.damage;
                    if health[hit.victim.0 as usize] <= 0.0 {
                        server.die(hit.victim);
                        deaths.push((now, hit.victim));
                    }
                }
                server::Event::Snapshot(due) => {
                    for (_, id) in deaths.extract_if(.., |(died, _)| now - *died > Duration::from_millis(500)) {
                        server.respawn(id);
                        health[id.0 as usize] = 100.0;
                    }
                    places[1].x = (3.0 * now.as_secs_f32()).sin();
                    server.send(due, &places, |_| (), &game)?;
                }
                server::Event::Datagram(_, bytes) if arrives.next() == Some(true) => {
                    down.push_back((now + ONE_TRIP, bytes))
                }
                server::Event::Recorded(shot) => record.write(&shot)?,
                _ => {}
            }
        }

        // The client's frame.
        let own_time = now.mul_f64(1.02);
        while down.front().is_some_and(|(due, _)| *due <= now) {
            client.receive(&down.pop_front().unwrap_or_default().1, own_time);
        }
        while let Some(event) = client.poll(own_time)? {
            match event {
                client::Event::Command(due) => {
                    let step = if due.number % 40 < 20 { 100 } else { -100 };
                    steps.push(step);
                    controls.muzzle = walk(controls.muzzle, step);
                    client.command(due, &step, &controls, &game)?;
                }
                client::Event::Datagram(bytes) if arrives.next() == Some(true) => up.push_back((now + ONE_TRIP, bytes)),
                client::Event::Seen(shot, _) if !(29.5..34.0).contains(&now.as_secs_f64()) => _ = seen.insert(shot),
                client::Event::Judged(shot, Reply::Hit(hits)) if !hits[0].splash => _ = answered.insert(shot),
                client::Event::Judged(shot, Reply::Refused(Foul::DeadShooter)) => _ = answered.insert(shot),
                _ => {}
            }
        }
        if let Some(frame) = client.frame(own_time) {
            let replayed = steps[frame.newest.commands_run as usize..].iter().copied();
            controls.muzzle = replayed.fold(frame.newest.snapshot[0], walk);
            controls.aim = frame.older.snapshot[1].lerp(&frame.newer.snapshot[1], frame.fraction) - controls.muzzle;
            controls.aim.y += 0.5 * (7.0 * now.as_secs_f32()).sin();
            controls.trigger = ["carbine", "sword", "grenade"].repeat(12).get(now.as_secs() as usize / 2).copied();
            client.fire(&controls, &game)?;
        }
    }

    println!("Of {} hits that were seen, {} were lost.", seen.len(), seen.difference(&answered).count());
    assert!(seen.len() > 100 && seen.is_subset(&answered));
    Ok(())
}
