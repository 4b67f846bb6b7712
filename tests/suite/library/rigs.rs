use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::rig::{Animation, Rig};
use hitreg::{Level, Sampling, Trace};

use super::*;

const ARM: &str = r#"
[[bone]]
name = "shoulder"
location = [0, 0, 100]

[[bone]]
name = "hand"
parent = "shoulder"
location = { X = 50, Y = 0, Z = 0 }

[[hitbox]]
bone = "hand"
shape = "capsule"
radius = 5
length = 20
location = [10, 0, 0]

[[clip]]
name = "swing"
duration = 2
rotation.shoulder = [[0, 0, 0], [0, 90, 0]]

[aim]
shoulder = 0.5
"#;

/// The centre of the rig's last hitbox, to a hundredth.
pub(crate) fn centre(rig: &Rig, animation: Animation) -> [f32; 3] {
    let mut component = LagCompensation::new(rig.layout());
    rig.animate(&mut component, [0.0; 3], &animation).unwrap();
    component.save_frame(ServerTime(0.0)).unwrap();
    component
        .frames()
        .next()
        .unwrap()
        .boxes()
        .last()
        .unwrap()
        .location
        .map(|part| (part * 100.0).round() / 100.0)
        .into()
}

#[test]
fn a_rig_rests_loops_its_clips_cross_fades_and_bends_to_aim() {
    let rig = Rig::from_toml(ARM).unwrap();
    let rest = Animation::default();
    let swing = |seconds| Animation::playing(rig.clip("Swing").unwrap(), seconds);
    let cases = [
        (rest, [60.0, 0.0, 100.0]),
        (swing(1.0), [0.0, 60.0, 100.0]),
        (swing(1.0 / 3.0), [51.96, 30.0, 100.0]),
        (swing(4.0 - 1.0 / 3.0), [51.96, 30.0, 100.0]),
        (swing(1.0).fading_from(rest, 1.0 / 3.0), [30.0, 51.96, 100.0]),
        (rest.aiming(60.0), [51.96, 0.0, 130.0]),
        (swing(f64::NAN), [60.0, 0.0, 100.0]),
    ];
    for (animation, expected) in cases {
        assert_eq!(centre(&rig, animation), expected, "{animation:?}");
    }
}

#[test]
fn an_animated_rig_is_hit_as_its_boxes_would_be_by_every_sampling_and_from_two_threads() {
    let rig = hitreg_game::Rules::default().rig;
    let clips = ["run", "crouch_walk", "jump"].map(|name| rig.clip(name).unwrap());
    for sampling in [Sampling::Interpolate, Sampling::InRootFrame, Sampling::Nearest] {
        let mut settings = Settings::default();
        settings.sampling = sampling;
        let [mut animated, mut placed] = [(); 2].map(|()| {
            let mut world = World::new();
            let entity = world.spawn((LagCompensation::new(rig.layout()),));
            (world, entity, Timeline::new(settings).unwrap())
        });
        for tick in 0..30 {
            let step = tick as f32;
            let time = ServerTime(f64::from(tick) / 64.0);
            let root = Isometry3::new(Vector3::new(1e5, step * 40.0, 0.0), Vector3::new(0.1, 0.0, 0.9) * step);
            let [playing, earlier] = [0, 1].map(|ago| Animation::playing(clips[(tick as usize + ago) % 3], time.0));
            let animation = playing.fading_from(earlier, step / 40.0).aiming(step * 6.0 - 90.0);
            let mut model = LagCompensation::new(rig.layout());
            rig.animate(&mut model, root, &animation).unwrap();
            model.save_frame(time).unwrap();
            let boxes: Vec<_> = model.frames().flat_map(|frame| frame.boxes()).collect();

            for (is_animated, (world, entity, timeline)) in [(tick % 7 != 3, &mut animated), (false, &mut placed)] {
                let component = world.query_one_mut::<&mut LagCompensation>(*entity).unwrap();
                if is_animated { rig.animate(component, root, &animation) } else { component.pose(root, &boxes) }
                    .unwrap();
                timeline.record(world, Tick(tick), time).unwrap();
            }
        }
        let compare = || {
            for tick in 0..28 {
                let view = hitreg::View::between(Tick(tick), Tick(tick + 2), 0.4);
                let [ours, theirs] =
                    [&animated.2, &placed.2].map(|timeline| timeline.past(view, Level::EMPTY).unwrap());
                for (_, hitbox) in theirs.sample(placed.1).unwrap().hitboxes() {
                    let corner = hitbox.pose() * hitreg::nalgebra::Point3::from(hitbox.extent * 0.9);
                    let ray = Trace::through(corner + Vector3::z(), corner).unwrap();
                    let [ours, theirs] = [&ours, &theirs].map(|past| past.trace(&ray).unwrap().into_hit().unwrap());
                    assert_eq!((ours.hitbox_index, ours.location), (theirs.hitbox_index, theirs.location));
                }
            }
        };
        std::thread::scope(|scope| [(); 2].map(|()| _ = scope.spawn(compare)));
    }
}

#[test]
fn an_animation_that_cannot_be_posed_is_refused_at_once_and_the_last_pose_stays() {
    let rig = hitreg_game::Rules::default().rig;
    let mut component = LagCompensation::new(rig.layout());
    let rest = Animation::default();
    rig.animate(&mut component, [5.0, 0.0, 0.0], &rest).unwrap();
    for (x, animation) in [(0.0, rest.aiming(f32::NAN)), (0.0, rest.fading_from(rest, f32::NAN)), (2e9, rest)] {
        assert!(rig.animate(&mut component, [x, 0.0, 0.0], &animation).is_err());
    }
    component.save_frame(ServerTime(0.0)).unwrap();
    let pelvis = component.frames().next().unwrap().boxes().next().unwrap();
    assert_eq!(pelvis.location, [5.0, 0.0, 95.0].into());
}

#[test]
fn bones_can_be_fed_each_tick() {
    let rig = Rig::from_toml("[[hitbox]]\nbone = 'head'\nextent = [12, 12, 12]\nlocation = [0, 0, 10]").unwrap();
    let mut fixture = Fixture::default();
    let target = fixture.spawn(rig.layout(), [0.0; 3]);
    fixture.run_to(10, |fixture, tick| {
        let bone = |name: &str| Isometry3::from(Vector3::x() * if name == "head" { tick as f32 * 100.0 } else { 0.0 });
        rig.pose(&mut fixture.component(target), [0.0; 3], bone).unwrap();
    });
    assert!(fixture.shoot(target, Tick(4), 400.0, 21.0).unwrap().hit().unwrap().hitbox().is_head());
}

#[test]
fn a_mistake_in_a_rig_gets_its_line_and_the_nearest_names() {
    let cases = [
        (
            "bone = \"hand\"",
            "bone = \"hnad\"",
            "line 12: there is no bone \"hnad\"; the nearest are \"hand\", \"shoulder\"",
        ),
        ("parent = \"shoulder\"", "parent = \"hand\"", "line 8: there is no earlier bone \"hand\""),
        (
            "rotation.shoulder",
            "rotation.sholder",
            "line 21: there is no bone \"sholder\"; the nearest are \"shoulder\"",
        ),
        ("shoulder = 0.5", "spine = 0.5", "line 24: there is no bone \"spine\""),
        ("radius", "raduis", "line 14: a capsule has no key `raduis`; did you mean `radius`?"),
        ("radius = 5", "radius = -5", "line 14: `radius` must be a number from 0"),
        ("[10, 0, 0]", "[10, 0]", "line 16: `location` must be three numbers, [x, y, z]"),
        ("[aim]", "[clips]\nrun = 'jog'\n[aim]", "line 24: there is no clip \"jog\""),
    ];
    for (from, to, message) in cases {
        let error = Rig::from_toml(&ARM.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    let saved = format!(
        "\u{feff}{}",
        ARM.replace("location", "Location").replace("\"hand\"\nshape", "\"HAND\"\nshape").replace('\n', "\r\n")
    );
    assert_eq!(centre(&Rig::from_toml(&saved).unwrap(), Animation::default()), [60.0, 0.0, 100.0]);
}

#[test]
fn an_engine_reads_a_rigs_hitboxes_in_metres_on_gltfs_axes_without_its_model() {
    let text = "model = 'absent.glb'
        [[hitbox]]\nbone = 'arm'\nshape = 'capsule'\nradius = 5\nlength = 20\nlocation = [10, 20, 30]\nrotation = [90, 0, 0]
        [[hitbox]]\nbone = 'spine'\nname = 'chest'\nextent = [10, 20, 30]";
    let hitboxes = Rig::hitboxes_of_toml(text).unwrap();
    let [(arm_bone, arm), (chest_bone, chest)] = &hitboxes[..] else { panic!() };
    assert_eq!([arm_bone, chest_bone, chest.name()], ["arm", "spine", "chest"]);
    assert_eq!((arm.axis(), chest.at_rest().1), (Some(hitreg::Axis::Y), Vector3::new(0.1, 0.3, 0.2)));
    // A pitch of 90 degrees turns Unreal's up axis to point backwards.
    let top = arm.at_rest().0 * point(0.0, arm.at_rest().1.z, 0.0);
    assert!((top - point(-0.05, 0.3, 0.2)).norm() < 1e-6, "{top}");
    assert!(Rig::hitboxes_of_toml("[[hitbox]]\nbone = 'a'\nradius = 1").unwrap_err().to_string().contains("line"));
}
