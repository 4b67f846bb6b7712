//! A skeleton that is animated on the server, and drawn from the snapshots.

use hitreg::nalgebra::{Isometry3, Similarity3};
use hitreg::{Joint, LayoutError, Puppet, Stance};

use super::*;

struct Theatre(Puppet);

impl Game for Theatre {
    type Input = ();
    type Snapshot = Stance;
    type Own = ();

    fn pose(&self, stance: &Stance, stage: &mut Stage) -> Result<(), PoseError> {
        [ALICE, BOB].into_iter().try_for_each(|id| self.0.pose(stance, stage, id))
    }

    fn walls(&self) -> Level<'_> {
        Level::EMPTY
    }

    fn speed(&self, _: &()) -> f32 {
        0.0
    }
}

/// An armature in centimetres, with a shoulder and a hand that carries a ball.
fn arm(radius: f32) -> Result<Puppet, LayoutError> {
    let joint = |parent, x: f32, scale| Joint { parent, rest: Vector3::x() * x, scale };
    let joints = vec![joint(None, 0.0, 0.01), joint(Some(0), 20.0, 1.0), joint(Some(1), 60.0, 1.0)];
    Puppet::new(2.0, joints, [(Some(2), Hitbox::sphere("hand", radius).at([10.0, 0.0, 0.0]))])
}

fn animated(tick: u32) -> (Isometry3<f32>, [Isometry3<f32>; 3]) {
    let time = tick as f32 / 60.0;
    let turned = |x: f32, turn: [f32; 3]| Isometry3::new(Vector3::x() * x, Vector3::from(turn) * time);
    let reach = 60.0 + 10.0 * (time * 5.0).sin().max(0.0);
    (
        turned(time * 4.0, [0.0, 3.0, 0.0]),
        [turned(0.0, [0.1; 3]), turned(20.0, [2.0, -7.0, 5.0]), turned(reach, [-4.0, 1.0, 9.0])],
    )
}

/// As an engine finds it.
fn hand(root: Isometry3<f32>, joints: &[Isometry3<f32>]) -> Point3<f32> {
    let scaled = joints.iter().zip([0.01, 1.0, 1.0]).map(|(&joint, scale)| Similarity3::from_isometry(joint, scale));
    scaled.fold(Similarity3::from_isometry(root, 2.0), |parent, joint| parent * joint) * Point3::new(10.0, 0.0, 0.0)
}

#[test]
fn the_drawn_joints_put_a_hitbox_where_shots_meet_it_and_near_where_it_was_animated() {
    let game = Theatre(arm(5.0).unwrap());
    let rulebook = Bout::new(&[]).rulebook;
    let mut server = ServerEnd::new(&rulebook, 1, Duration::ZERO).unwrap();
    let mut client = ClientEnd::new(&rulebook).unwrap();
    server.join(ALICE).unwrap();
    let mut blends = 0;
    for now in (0..600).map(|frame| Duration::from_secs(frame) / 144) {
        while let Some(event) = server.poll(now, &game).unwrap() {
            let (root, joints) = animated(server.tick().0);
            match event {
                server::Event::Snapshot(due) => server.send(due, &game.0.capture(root, joints), |_| (), &game).unwrap(),
                server::Event::Turn(turn) => server.play(turn, [0.0; 3], &game).unwrap(),
                server::Event::Datagram(_, bytes) => client.receive(&bytes, now),
                _ => {}
            }
        }
        while let Some(event) = client.poll(now).unwrap() {
            match event {
                client::Event::Command(due) => client.command(due, &(), &Controls::default(), &game).unwrap(),
                client::Event::Datagram(bytes) => server.receive(ALICE, &bytes, now),
                _ => {}
            }
        }
        let Some(frame) = client.frame(now) else { continue };
        let (older, newer, view) = (frame.older.snapshot.clone(), frame.newer.snapshot.clone(), frame.view);
        let (past, stage) = client.past(&game).unwrap();
        let sample = past.sample(stage.entity(BOB).unwrap()).unwrap();
        let traced = sample.hitbox("hand").unwrap();
        let drawn = hand(sample.root(), &game.0.draw(&older, Some(&newer), &sample).unwrap());
        assert!((drawn - traced.location).norm() < 1e-4 && (traced.extent.x - 0.1).abs() < 1e-6, "{drawn} {traced:?}");

        // A turn of 0.2 degrees moves the end of 1.8 m by 6 mm.
        let [from, to] =
            [view.older(), view.newer()].map(|tick| animated(tick.0)).map(|(root, joints)| hand(root, &joints));
        assert!((from.lerp(&to, view.fraction()) - traced.location).norm() < 0.006);
        blends += u32::from(view.fraction() > 0.0);
    }
    assert!(blends > 400);
}

#[test]
fn a_puppet_refuses_a_bad_joint_and_has_another_digest_for_another_hitbox() {
    assert_ne!(arm(5.0).unwrap().digest(), arm(5.1).unwrap().digest());
    let joint = |parent, scale| Joint { parent, rest: Vector3::zeros(), scale };
    for joints in [vec![joint(None, 1.0), joint(Some(1), 1.0)], vec![joint(None, -1.0), joint(Some(0), 1.0)]] {
        assert_eq!(Puppet::new(1.0, joints, []).unwrap_err(), LayoutError::BadJoint(1));
    }
}
