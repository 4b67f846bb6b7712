use hitreg::nalgebra::{Isometry3, Vector3};
use hitreg::rig::{Animation, Rig};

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
    let (rest, swing) = (Animation::default(), |seconds| Animation::playing(rig.clip("Swing").unwrap(), seconds));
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
