use hitreg::record::NamedVerdict;
use hitreg_game::record::Scene;

const SCENE: &str = include_str!("../../../examples/scene.json");

fn judge(text: &str) -> Vec<NamedVerdict> {
    Scene::from_json(text).unwrap().judge().collect()
}

#[test]
fn the_example_scene_gets_the_verdicts_that_its_geometry_gives() {
    let verdicts = judge(SCENE);
    let kinds: Vec<_> = verdicts.iter().map(|verdict| verdict.kind.to_string()).collect();
    assert_eq!(kinds, ["hit", "miss", "blocked", "refused", "hit", "hit"]);
    assert_eq!((verdicts[2].blocked_by.as_deref(), verdicts[3].reason.as_deref()), (Some("wall 0"), Some("too-old")));
    let boxes = |index: usize| verdicts[index].hits.iter().map(|hit| hit.hitbox.as_str()).collect::<Vec<_>>();
    // The projectile drops 54 cm in a third of a second.
    assert_eq!([boxes(0), boxes(4), boxes(5)], [vec!["head"], vec!["pelvis"], vec!["head", "pelvis"]]);
    assert_eq!(verdicts[0].hits[0].location, [988.0, 60.0, 170.0]);
}

#[test]
fn case_a_byte_order_mark_line_ends_and_extra_keys_change_nothing() {
    let saved = SCENE
        .replace("hitBoxInfo", "HitBoxInfo")
        .replace("\"x\"", "\"X\"")
        .replace("\"time\"", "\"character\": \"None\", \"TIME\"");
    assert_eq!(judge(&format!("\u{feff}{}", saved.replace('\n', "\r\n"))), judge(SCENE));
}

#[test]
fn an_unknown_character_is_refused_before_the_time_is_looked_at() {
    let verdicts = judge(&SCENE.replace("\"hitCharacter\": \"runner\"", "\"hitCharacter\": \"nobody\""));
    assert_eq!(verdicts[3].reason.as_deref(), Some("unknown-character"));
}

#[test]
fn a_malformed_scene_gets_the_place_and_the_cause() {
    let cases = [
        (
            "\"time\": 10.4",
            "\"time\": 10.0",
            "characters[0].frameHistory[1]: has the same time as characters[0].frameHistory[0], 10",
        ),
        ("\"z\": 50", "\"z\": -50", "characters[0].frameHistory[1].hitBoxInfo.pelvis.boxExtent: must not be negative"),
        ("\"x\": 500", "\"x\": 1e300", "walls[0].location.x: is over the limit of 1e9"),
        ("\"x\": 500", "\"x\": NaN", "not JSON: expected value at line 4 column 24"),
        ("\"x\": 500", "\"x\": 500, \"X\": 1", "walls[0].location: has `x` twice (keys ignore case)"),
        ("\"hitTime\": 9.5", "\"hitTime\": \"9.5\"", "requests[3].hitTime: must be a number, without quotes"),
        ("\"initialVelocity\"", "\"velocity\"", "requests[4]: needs `initialVelocity`"),
        (
            "\"pelvis\"",
            "\"HEAD\"",
            "characters[0].frameHistory[1].hitBoxInfo: two hitboxes are named \"HEAD\" (names ignore case)",
        ),
        ("0.5", "-1", "maxRecordTime: must be from 0 to 60 seconds"),
    ];
    for (from, to, message) in cases {
        assert_eq!(Scene::from_json(&SCENE.replace(from, to)).err().unwrap().to_string(), message);
    }
    assert!(Scene::from_json(&"[".repeat(100_000)).is_err());
}

#[test]
fn a_character_may_be_an_object_reference() {
    let reference = "\"hitCharacter\": \"/Script/Game.Hero'/Game/Maps/Yard.Yard:PersistentLevel.Runner'\"";
    assert_eq!(judge(&SCENE.replace("\"hitCharacter\": \"runner\"", reference)), judge(SCENE));
}

#[test]
fn as_the_original_a_wall_does_not_block_and_a_ray_through_the_body_into_the_head_is_a_headshot() {
    let mut scene: serde_json::Value = SCENE.parse().unwrap();
    let from_below = [("traceStart", 0), ("hitLocation", 170)]
        .map(|(key, z)| (key, serde_json::json!({"x": 1000, "y": 60, "z": z})));
    from_below.into_iter().for_each(|(key, point)| scene["requests"][0][key] = point);
    let (ours, original): (_, Vec<NamedVerdict>) =
        (judge(&scene.to_string()), Scene::from_json(&scene.to_string()).unwrap().judge_as_original().collect());
    assert_eq!([&ours[0].hits[0].hitbox, &original[0].hits[0].hitbox], ["pelvis", "head"]);
    assert_eq!(
        [ours[2].kind, original[2].kind, original[3].kind].map(|verdict| verdict.to_string()),
        ["blocked", "hit", "refused"]
    );
}

#[test]
fn as_the_original_a_time_past_the_newest_frame_is_judged_on_that_frame() {
    let mut scene: serde_json::Value = SCENE.parse().unwrap();
    scene["requests"][2]["hitTime"] = 11.into();
    let original = Scene::from_json(&scene.to_string()).unwrap().judge_as_original().nth(2).unwrap();
    assert_eq!(judge(&scene.to_string())[2].reason.as_deref(), Some("future"));
    assert_eq!(original.hits[0].hitbox, "head");
}

#[test]
fn a_request_that_names_its_shooter_passes_through_their_boxes() {
    let mut scene: serde_json::Value = SCENE.parse().unwrap();
    let mut gunner = scene["characters"][0].clone();
    gunner["name"] = "gunner".into();
    for frame in gunner["frameHistory"].as_array_mut().unwrap() {
        frame["hitBoxInfo"]["head"]["location"] = serde_json::json!({"x": 40, "y": 60, "z": 170});
    }
    scene["characters"].as_array_mut().unwrap().push(gunner);
    assert_eq!(judge(&scene.to_string())[0].blocked_by.as_deref(), Some("gunner"));
    scene["requests"][0]["shooter"] = "Gunner".into();
    assert_eq!(judge(&scene.to_string())[0].hits[0].character, "runner");
}
