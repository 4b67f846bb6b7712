//! `hitreg ttk`.

use hitreg_game::hitreg::unreal::Rotator;
use hitreg_game::{Aim, ClientEvent, Harness, Link, Rules};

use super::*;

const ARSENAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arsenal.toml");
/// A wall of a target, whose front is at its feet, so that every shot lands in it at the distance that is asked for.
const RIG: &str = "bone = { name = 'root' }
hitbox = [{ name = 'chest', bone = 'root', extent = [10, 12, 150], location = [10, 0, 150] },
    { name = 'heel', bone = 'root', group = 'limb', extent = [1, 1, 1], location = [30, 0, 0] }]";

/// The shots that it takes, and the seconds from the first to the last hit on the shooter's screen.
fn duel(rules: &Rules, weapon: &str, distance: f32, pitch: f32) -> (u64, f64) {
    let mut game = Harness::new(rules.clone(), 1).unwrap();
    let shooter = game.join(Link::default(), [0.0; 3]);
    let radius =
        rules.weapons.get(weapon).unwrap().profile().ballistics(64.0).map_or(0.0, |ballistics| ballistics.radius);
    let target = game.server().add_target([distance + radius, 0.0, 0.0]).unwrap();
    game.controls(shooter).weapon = Some(weapon.to_owned());
    game.run(1.5);
    let mut fired = Vec::new();
    let mut seen = Vec::new();
    while game.server().health(target) > Some(0.0) {
        let client = game.client(shooter);
        let lets_go = if weapon == "bow" { client.held(weapon) >= 0.9 } else { client.can_fire(weapon).is_err() };
        let recoil = client.recoil(weapon);
        game.controls(shooter).trigger = (!lets_go).then(|| weapon.to_owned());
        game.controls(shooter).aim = Aim::Along(Rotator::new(pitch - recoil.pitch, -recoil.yaw, 0.0));
        game.tick();
        let now = game.now().as_secs_f64();
        for event in game.events(shooter).drain(..) {
            match event {
                ClientEvent::Fired(_) => fired.push(now),
                ClientEvent::Seen(..) => seen.push(now),
                _ => {}
            }
        }
        assert!(now < 120.0, "{weapon} does not kill");
    }
    (seen.len() as u64, seen[seen.len() - 1] - fired[0])
}

#[test]
fn each_weapons_shots_and_seconds_are_those_of_a_duel_within_a_tick() {
    let rig = saved("slab.toml", RIG);
    let mut rules = Rules::default();
    rules.weapons.add_file(ARSENAL).unwrap();
    rules.rig = hitreg_game::hitreg::rig::Rig::load(&rig).unwrap();
    rules.health = 700.0;
    // A sticky grenade kills by its blast, and flak on the server sooner than on the screen.
    for weapon in rules.weapons.names().filter(|&weapon| weapon != "sticky" && weapon != "flak") {
        let (metres, pitch) = match weapon {
            "smg" | "shotgun" | "scout" | "pump" => (1.0, 0.0),
            "knife" | "sword" => (2.0, 0.0),
            // Half the arcsine of g d / v².
            "grenade" => (8.0, 7.0),
            "carbine" | "longshot" | "rifle" | "bow" => (20.0, 0.0),
            _ => (15.0, 0.0),
        };
        let distance = metres.to_string();
        let flags = ["--weapon", weapon, "--distance", &distance, "--health", "700", "--rig", &rig, "--json"];
        let line = &json_lines(&[&["ttk", "--weapons", ARSENAL], &flags[..]].concat())[0];
        let (shots, seconds) = duel(&rules, weapon, metres * 100.0, pitch);
        assert_eq!(line["shots"], shots, "{line}");
        assert!((line["seconds"].as_f64().unwrap() - seconds).abs() <= 1.001 / 64.0, "{line} {seconds}");
    }
}

#[test]
fn it_gives_each_hit_group_a_bullets_flight_and_nothing_for_what_is_out_of_reach() {
    let lines = json_lines(&["ttk", "--weapons", ARSENAL, "--weapon", "longshot,sword", "--distance", "600", "--json"]);
    let cells: Vec<_> = lines.iter().map(|line| (line["group"].as_str().unwrap(), line["shots"].as_u64())).collect();
    assert_eq!(cells[..4], [("head", Some(1)), ("body", Some(2)), ("limb", Some(2)), ("head", None)]);
    // By py-ballisticcalc 3.1.1.
    let [flight, drop] = ["flight_s", "drop_cm"].map(|key| lines[0][key].as_f64().unwrap());
    assert!((flight / 0.97715 - 1.0).abs() < 0.003 && (drop / 395.88 - 1.0).abs() < 0.005, "{flight} {drop}");

    let doubtful =
        saved("doubtful.toml", "[weapon]\nname = 'pea'\nkind = 'hitscan'\ndamage = 50\nfire_delay = 1\nrange = 500");
    let (code, output, errors) = hitreg(&["ttk", "--weapons", &doubtful, "--distance", "0,6"]);
    assert!(code == 0 && output.contains("0  head   2 in 1.00") && output.contains("6  head   -"), "{output}");
    assert!(errors.contains("doubtful.toml: line 6: `range = 500` is only 5 m"), "{errors}");
}

#[test]
fn a_grenade_has_no_flight_beyond_its_fuse_and_its_dashes_are_explained() {
    let grenade = "weapon = { name = 'frag', kind = 'projectile', damage = 100, fire_delay = 1, speed = 1000, fuse = 2, \
        bounces = 5, bounces_off_players = true, blast_outer = 500 }";
    let (_, table, _) = hitreg(&["ttk", "--weapons", &saved("frag.toml", grenade), "--distance", "10,50"]);
    assert!(["1.000 s", "50  out of range", "A dash means"].iter().all(|part| table.contains(part)), "{table}");
}

#[test]
fn the_times_to_equip_and_to_aim_count_when_they_are_asked_for() {
    let seconds = |flags: &[&str]| {
        let lines = json_lines(&[&["ttk", "--weapons", ARSENAL, "--weapon", "scout", "--json"], flags].concat());
        lines[0]["seconds"].as_f64().unwrap()
    };
    // One shot in the head kills.
    assert_eq!([&[][..], &["--equip"], &["--aim"], &["--equip", "--aim"]].map(seconds), [0.0, 0.5, 0.25, 0.75]);
}
