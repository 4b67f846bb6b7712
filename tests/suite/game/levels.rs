//! Level files, and shots in levels.

use hitreg::nalgebra::Point3;
use hitreg::record::{ShotRecord, VerdictKind};
use hitreg::unreal::Rotator;
use hitreg_game::protocol::Ending;
use hitreg_game::record::Scene;
use hitreg_game::{Arena, Client, Server, ServerEvent};
use hitreg_net::VirtualClock;

use super::*;

const WALL: &str = include_str!("../../samples/level-1.obj");

fn sample_level() -> Arena {
    Arena::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/level-1.toml"), None).unwrap()
}

fn corners(name: &str, bytes: impl AsRef<[u8]>, scale: Option<f32>) -> Result<Vec<[f32; 3]>, String> {
    let arena = Arena::load(saved(name, bytes), scale).map_err(|error| error.to_string())?;
    Ok(arena.triangles().flatten().map(Into::into).collect())
}

#[test]
fn the_sample_of_version_1_has_its_mesh_stairs_spawns_and_cart() {
    let arena = sample_level();
    assert!(arena.has_floor() && arena.triangles().count() == 2 + 10 * 12);
    let mut game = Harness::new(rules(|rules| rules.arena = arena), 1).unwrap();
    // By now the cart has gone 15 m, and is half way along its second side, heading for -Y.
    game.run(4.0);
    assert_eq!(game.server().spawn_point(0), [-300.0, 0.0, 0.0].into());
    let on_cart = game.server().spawn_point(1);
    assert!((on_cart - Point3::new(1000.0, -1450.0, 40.0)).norm() < 3.0, "{on_cart}");
}

#[test]
fn an_obj_reads_alike_however_it_is_saved_and_has_z_up() {
    let clean = corners("clean.obj", WALL, Some(100.0)).unwrap();
    assert_eq!(clean[..3], [[500.0, -200.0, 0.0], [500.0, 200.0, 300.0], [500.0, 200.0, 0.0]]);
    let variants = [
        format!("\u{feff}{}", WALL.replace('\n', "\r\n").replace(' ', "\t ")).into_bytes(),
        WALL.replace("f 1 2 3 4", "vt 0 0\nvn 1 0 0\ns off\ng wall\nf -4/1/1 -3/1/1 -2/9/1 -1//1 # a quad")
            .into_bytes(),
        WALL.replace("f 1", "f 1 1 2\nl 1 2\nf 1").replace("mtllib", "#").into_bytes(),
        WALL.replace('\n', "\r").replace("f 1 2", "f 1 \\\r 2").into_bytes(),
        WALL.replace("v 5 3 2", "v 5 3 2 0.5").replace("v 5 0 2", "v 5 0 2 1 0 0 1").into_bytes(),
        format!("\u{feff}{WALL}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# caf\xe9\n", WALL.as_bytes()].concat(),
    ];
    for variant in variants {
        assert_eq!(corners("variant.OBJ", variant, Some(100.0)), Ok(clean.clone()));
    }
    assert_eq!(corners("unscaled.obj", WALL, None).unwrap()[0], [5.0, -2.0, 0.0]);
}

/// One triangle, drawn by a child of a node that is turned a quarter about Y.
fn gltf() -> String {
    r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"rotation": [0, 0.70710678, 0, 0.70710678], "children": [1]}, {"mesh": 0, "translation": [2, 3, 0]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}"#
        .to_owned()
}

#[test]
fn a_gltf_gives_its_scenes_triangles_where_their_nodes_put_them() {
    let found: Vec<_> =
        corners("one.gltf", gltf(), None).unwrap().into_iter().map(|corner| corner.map(f32::round)).collect();
    assert_eq!(found, [[0.0, -200.0, 300.0], [0.0, -200.0, 400.0], [0.0, -300.0, 300.0]]);
}

#[test]
fn a_gltf_stands_where_its_instances_morph_targets_and_joints_put_it() {
    let first_corners = |changes: &[(&str, &str)]| {
        let text = changes.iter().fold(gltf(), |text, (from, to)| text.replace(from, to));
        let all = corners("changed.gltf", text, None).unwrap();
        all.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner.map(f32::round))).collect::<Vec<_>>()
    };
    let plain = [[0.0, -200.0, 300.0], [0.0, -200.0, 400.0], [0.0, -300.0, 300.0]];
    let looks = r#""extras": 7, "extensionsRequired": ["KHR_texture_transform"], "scenes""#;
    assert_eq!(first_corners(&[("\"scenes\"", looks), ("\"count\": 3", "\"count\": 3.0")]), [plain]);
    // The triangle's own three corners serve as shifts.
    let instanced = r#""extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}, "translation""#;
    let firsts: Vec<_> = first_corners(&[("\"translation\"", instanced)]).iter().map(|corners| corners[0]).collect();
    assert_eq!(firsts, [plain[0], plain[2], plain[1]]);
    let morphed = r#""POSITION": 0}, "targets": [{"POSITION": 0}]}], "weights": [0.5]"#;
    let grown = [plain[0], [0.0, -200.0, 450.0], [0.0, -350.0, 300.0]];
    assert_eq!(first_corners(&[("\"POSITION\": 0}}]", morphed)]), [grown]);
    // Its joint is the turned parent, so its own node's shift does not count. Each vertex has a weight for joint 0.
    let skin = [
        ("\"translation\"", "\"skin\": 0, \"translation\""),
        ("\"meshes\"", "\"skins\": [{\"joints\": [0]}], \"meshes\""),
        ("\"POSITION\": 0", "\"POSITION\": 0, \"JOINTS_0\": 1, \"WEIGHTS_0\": 2"),
        (
            "\"VEC3\"}",
            r#""VEC3"}, {"componentType": 5121, "count": 3, "type": "VEC4"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 1, "type": "VEC4"}"#,
        ),
    ];
    assert_eq!(first_corners(&skin)[0][0], [0.0; 3]);
}

#[test]
fn a_face_with_a_doorway_in_it_leaves_that_open() {
    let wall = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 2 2 0\nv 2 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8";
    let all = corners("doorway.obj", wall, None).unwrap();
    let area = |&[a, b, c]: &[[f32; 3]; 3]| {
        (Point3::from(b) - Point3::from(a)).cross(&(Point3::from(c) - Point3::from(a))).norm() / 2.0
    };
    assert_eq!(all.as_chunks().0.iter().map(area).sum::<f32>(), 7.0);
}

#[test]
fn players_start_in_the_rooms_and_not_on_a_walled_roof_or_the_ground_outside() {
    let block =
        |[x, y, z]: [i32; 3], extent: [i32; 3]| format!("[[box]]\nlocation = [{x}, {y}, {z}]\nextent = {extent:?}\n");
    // A wall parts the house into two rooms, so its roof is larger than either.
    let mut house = block([0, 0, 10], [1000, 1000, 10])
        + &block([0, 0, 330], [1000, 1000, 10])
        + &block([0, 0, 160], [10, 1000, 160]);
    for side in [-1000, 1000] {
        house += &(block([side, 0, 250], [10, 1000, 250]) + &block([0, side, 250], [1000, 10, 250]));
    }
    for ground in [String::new(), block([0, 0, -10], [3000, 3000, 10])] {
        let arena = Arena::load(saved("house.toml", format!("floor = false\n{house}{ground}")), None).unwrap();
        let mut game = Harness::new(rules(|rules| rules.arena = arena), 1).unwrap();
        game.run(0.1);
        for feet in (0..20).map(|number| game.server().spawn_point(number)) {
            assert!(feet.z < 100.0 && feet.coords.xy().amax() < 1000.0, "{feet}");
        }
    }
}

#[test]
fn a_broken_level_gets_the_place_and_the_cause() {
    let mover = |rest: &str| format!("floor = true\n[[mover]]\nname = 'a'\nspeed = 1\n{rest}");
    for (name, text, message) in [
        ("bad.obj", WALL.replace("f 1 2", "f 1 7"), "bad.obj: line 8: a face names vertex 7, but there are 4"),
        ("bad.obj", WALL.replace("f 1 2", "f 0 2"), "line 8: a face names vertex 0"),
        ("bad.obj", WALL.replace("v 5 3 2", "v 5 3,5 2"), "line 5: a vertex needs three numbers"),
        ("bad.obj", WALL.replace("f 1 2", "f 1 x"), "line 8: a face's corner must be"),
        ("bad.obj", WALL.replace("f 1 2", "surf 0 1 0 1 1 2"), "line 8: it has a curved surface"),
        (
            "bad.gltf",
            gltf().replace("\"scenes\"", "\"extensionsRequired\": [\"ACME_walls\"], \"scenes\""),
            "requires ACME_walls",
        ),
        ("bad.obj", WALL.replace("v 5 3 2", "v 5 NaN 2"), "(5, 2, NaN) cm is not within 10 km"),
        ("bad.obj", WALL.replace("f 1 2 3 4", "f 1 2 2"), "no triangle with any area"),
        ("bad.obj", String::new(), "bad.obj: it has no triangles"),
        ("bad.fbx", WALL.to_owned(), "a mesh is a .glb, .gltf or .obj"),
        (
            "bad.gltf",
            gltf().replace("\"count\": 3", "\"count\": 4"),
            "meshes[0]: accessors[0]: it lies outside its buffer",
        ),
        ("bad.gltf", gltf().replace("[1]}", "[0]}"), "nodes[0]: it has two parents, or is its own ancestor"),
        ("bad.toml", String::new(), "a level needs a `mesh`"),
        ("bad.toml", "version = 2".to_owned(), "has version 2"),
        ("bad.toml", "\nmesh = 'missing.obj'".to_owned(), "bad.toml: line 2: "),
        ("bad.toml", "box = { extent = [1, 1, 1], surface = 'brick' }\nsurfaces = { brik = 'x' }".to_owned(), "brick"),
        (
            "bad.toml",
            "floor = true\n[[spawn]]\nlocation = [0, 0, 0]\non = 'bus'".to_owned(),
            "line 2: there is no mover",
        ),
        ("bad.toml", mover("path = [[0, 0, 0], [0, 0, 0]]"), "needs two different points"),
        ("bad.toml", mover("path = [[0, 0, 0], [0, 0, 1]]"), "needs a `mesh` or a [[mover.box]]"),
    ] {
        let error = corners(name, text, None).unwrap_err();
        assert!(error.contains(message), "{message}: {error}");
    }
}

#[test]
fn a_client_with_another_level_or_scale_is_told_so() {
    let wall = saved("joined.obj", WALL);
    let [ours, scaled] = [100.0, 101.0].map(|scale| Arena::load(&wall, Some(scale)).unwrap());
    for (theirs, ending) in
        [(ours.clone(), None), (scaled, Some(Ending::WrongLevel)), (Arena::default(), Some(Ending::WrongLevel))]
    {
        let (client_end, server_end, _) = Link::default().connect(&VirtualClock::default(), 1);
        let mut server = Server::new(rules(|rules| rules.arena = ours.clone()), 1).unwrap();
        let mut client = Client::new(rules(|rules| rules.arena = theirs), client_end).unwrap();
        server.accept(server_end).unwrap();
        server.catch_up(server.next_tick_at());
        client.receive(ms(0));
        assert_eq!(client.ending(), ending);
    }
}

#[test]
fn a_shot_that_a_mesh_blocks_names_its_surface_and_exports_with_its_triangles() {
    let mut duel = Duel::new(rules(|rules| rules.arena = sample_level()));
    duel.game.server().keep_records(true);
    let shot = duel.fire_unclaimed("pistol");
    duel.claim(&shot);
    assert_eq!(duel.health(), 100.0);
    let mut events = std::iter::from_fn(|| duel.game.server().poll_event());
    let record =
        events.find_map(|event| if let ServerEvent::Recorded(record) = event { Some(record) } else { None }).unwrap();
    assert!(record.explain()[0].ends_with("was blocked by the level (stone)."), "{:?}", record.explain());
    let verdict = Scene::from_json(&record.to_scene().unwrap()).unwrap().judge().next().unwrap();
    assert_eq!((verdict.kind, verdict.blocked_by.as_deref()), (VerdictKind::Blocked, Some("the level")));
}

#[test]
fn bots_roam_the_tower_and_the_train_and_every_seen_hit_confirms() {
    for (level, weapon) in ["tower", "train"]
        .into_iter()
        .flat_map(|level| ["smg", "rifle", "rocket", "knife"].map(|weapon| (level, weapon)))
    {
        let score = range::run(weapon, 200, |range| range.rules.arena = Arena::named(level).unwrap());
        assert_eq!(
            (score.confirmed, score.phantom, score.refused.len(), score.fell_out),
            (score.seen_hits, 0, 0, 0),
            "{score:?}"
        );
        assert!(score.seen_hits >= 10 && (400.0..=600.0).contains(&score.mean_speed), "{score:?}");
        assert_eq!(score.riding * 2 > score.seen_hits, level == "train", "{score:?}");
    }
}

#[test]
fn shots_on_the_train_are_recorded_as_they_were_seen_and_export_as_scenes() {
    let mut range = hitreg_game::range::Range::default();
    (range.rules.arena, range.shots) = (Arena::named("train").unwrap(), 100);
    let mut shots: Vec<ShotRecord> = Vec::new();
    range.run_recorded("smg", |_| {}, |shot| shots.push(shot)).unwrap();
    assert!(shots.len() == 100 && shots.iter().all(|shot| !shot.is_disputed() && shot.to_scene().is_ok()));
}

#[test]
fn a_bolt_never_passes_through_a_target_that_comes_straight_at_it() {
    for (tick_rate, speed, flight) in
        [(30, 2000.0, "claimed"), (64, 4000.0, "claimed"), (64, 4000.0, "owner-view"), (64, 4000.0, "present")]
    {
        for start in (0..12).map(|offset| 4000.0 + offset as f32 * 9.7) {
            let mut rules = rules_with_weapon(&format!(
                "kind = 'projectile'\ndamage = 10\nspeed = 1500\ngravity = 0\nflight = '{flight}'"
            ));
            (rules.tick_rate, rules.snapshot_rate) = (tick_rate, tick_rate / 2);
            let mut game = Harness::new(rules, 1).unwrap();
            let shooter = game.join(Link::with_ping_ms(100.0), [0.0; 3]);
            let target = game.server().add_target([start, 0.0, 0.0]).unwrap();
            game.controls(shooter).aim = Aim::At([1e5, 0.0, 170.0].into());
            for tick in 0..3 * tick_rate {
                let x = start + speed - speed * tick as f32 / tick_rate as f32;
                game.server().move_target(target, [x, 0.0, -10.0], Rotator::default());
                game.controls(shooter).trigger = (tick == tick_rate).then(|| "custom".to_owned());
                game.tick();
            }
            game.run(1.0);
            assert!(game.server().health(target) < Some(100.0), "{tick_rate} {flight} {start}");
        }
    }
}

#[test]
fn a_level_in_metres_or_with_a_misplaced_spawn_gets_warnings_with_their_lines() {
    let level = "floor = true
        box = [{ location = [0, 0, 150], extent = [5, 300, 150] },
            { extent = [0.05, 3, 1.5] }]
        mover = { name = 'lift', path = [[0, 0, 0], [0, 0, 300]], speed = 1.5, box = { extent = [99, 99, 9] } }
        spawn = [{ location = [0, 100, 0] },
            { location = [200, 0, 900] },
            { location = [200, 0, 0] }, { location = [0, 0, 300] }]";
    let warnings: Vec<String> = Arena::from_toml(level).unwrap().warnings().iter().map(ToString::to_string).collect();
    let expected = [(3, "only 6 cm long"), (4, "only 0.015 m/s"), (5, "in a wall"), (6, "no ground")];
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for (warning, (line, words)) in warnings.iter().zip(expected) {
        assert!(warning.contains(&format!("line {line}")) && warning.contains(words), "{warning}");
    }
    assert_eq!(Arena::from_toml(&"[[box]]\nextent = [1, 1, 1]\n".repeat(100)).unwrap().warnings().len(), 20);
    for name in ["tower", "train"] {
        assert!(Arena::named(name).unwrap().warnings().is_empty(), "{name}");
    }
}
