use hitreg::rig::{Animation, Model, Rig};
use hitreg_game::import::RigDraft;
use serde_json::{Value, json};

use super::rigs::centre;
use crate::saved;

/// An armature scaled by 0.01 as a matrix, with hips 1 m up and an unnamed joint 0.5 m above those, in two skins.
/// The mesh is the corners of a 40 cm cube around that joint. Its buffer is a file beside it.
fn model(name: &str, change: impl FnOnce(&mut Value)) -> std::path::PathBuf {
    let corners = (0..8).flat_map(|corner| [0, 1, 2].map(|axis| (corner >> axis & 1) as f32 * 40.0 - 20.0));
    let arrays: [(&str, Vec<f32>); 8] = [
        ("SCALAR", vec![1.0, 3.0]),
        ("VEC3", vec![0.0, 100.0, 0.0, 80.0, 100.0, 0.0]),
        ("VEC3", [[0.0; 3], [0.0, 100.0, 0.0], [40.0, 0.0, 0.0], [0.0; 3], [80.0, 100.0, 0.0], [0.0; 3]].concat()),
        ("SCALAR", vec![0.0]),
        ("VEC4", vec![0.0, 0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()]),
        ("VEC3", corners.collect()),
        ("VEC4", vec![0.0; 32]),
        ("VEC4", [1.0, 0.0, 0.0, 0.0].repeat(8)),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (shape, numbers) in arrays {
        let count = numbers.len() / shape.trim_start_matches("VEC").parse().unwrap_or(1);
        accessors.push(
            json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": shape}),
        );
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    saved(&format!("{name} data.bin"), &bytes);
    let clip = |name: Value, path: &str, input: u32, output: u32, interpolation: &str| {
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        json!({"name": name, "samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": 2, "path": path}}]})
    };
    let mut document = json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"translation": [0, 50, 0]},
            {"matrix": [0.01, 0, 0, 0, 0, 0.01, 0, 0, 0, 0, 0.01, 0, 0, 0, 0, 1], "children": [2]},
            {"name": "hips", "translation": [0, 100, 0], "children": [0]},
            {"mesh": 0, "skin": 1},
        ],
        "skins": [{"joints": [2]}, {"joints": [0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 5, "JOINTS_0": 6, "WEIGHTS_0": 7}}]}],
        "animations": [
            clip(json!("step"), "translation", 0, 1, "STEP"),
            clip(Value::Null, "translation", 0, 1, "LINEAR"),
            clip(json!("cubic"), "translation", 0, 2, "CUBICSPLINE"),
            clip(json!("still"), "rotation", 3, 4, "LINEAR"),
        ],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"uri": format!("{name}%20data.bin"), "byteLength": bytes.len()}],
    });
    change(&mut document);
    saved(&format!("{name}.gltf"), document.to_string())
}

#[test]
fn step_linear_and_cubic_channels_move_a_scaled_armature_in_unreals_space() {
    let model = Model::load(model("channels", |_| {})).unwrap();
    assert_eq!(model.bones().collect::<Vec<_>>(), [("hips", None), ("node0", Some(0))]);
    let cases = [
        (None, 0.0, [0.0, 0.0, 150.0]),
        (Some("step"), 2.9, [0.0, 0.0, 150.0]),
        (Some("1"), 0.2, [0.0, 0.0, 150.0]),
        (Some("1"), 1.5, [20.0, 0.0, 150.0]),
        (Some("1"), 3.5, [20.0, 0.0, 150.0]),
        // Half-way, plus an eighth of the tangent of 40 over 2 s.
        (Some("cubic"), 2.0, [50.0, 0.0, 150.0]),
        (Some("still"), 7.0, [-50.0, 0.0, 100.0]),
    ];
    for (clip, time, expected) in cases {
        let location = model.pose(clip, time).unwrap()[1].translation.vector;
        assert!((location - hitreg::nalgebra::Vector3::from(expected)).norm() < 1e-3, "{clip:?} {time}: {location}");
    }
}

#[test]
fn a_rig_plays_a_models_clips_from_their_first_key_in_either_space() {
    model("rigged", |_| {});
    for (space, offset, expected) in
        [("unreal", "[0, 0, 10]", [20.0, 0.0, 160.0]), ("gltf", "[0, 0.1, 0]", [0.2, 1.6, 0.0])]
    {
        let text = format!(
            "model = 'rigged.gltf'\nspace = '{space}'\nclips.run = 1\n[[hitbox]]\nbone = 'node0'\nextent = [1, 1, 1]\nlocation = {offset}"
        );
        let rig = Rig::load(saved("rigged.toml", text)).unwrap();
        assert_eq!(centre(&rig, Animation::playing(rig.clip("run").unwrap(), 0.5)), expected);
    }
}

#[test]
fn a_box_is_fitted_to_the_vertices_of_its_bone() {
    let draft = RigDraft::fit(&Model::load(model("fitted", |_| {})).unwrap()).unwrap();
    let [line] = &draft.to_json_lines().map(|line| line.parse::<Value>().unwrap()).collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!(
        [&line["bone"], &line["group"], &line["boxExtent"]],
        [&json!("node0"), &json!("head"), &json!({"x": 20.0, "y": 20.0, "z": 20.0})]
    );
    let rig = Rig::load(saved("fitted.toml", draft.to_toml(Some("fitted.gltf")))).unwrap();
    assert_eq!(centre(&rig, Animation::default()), [0.0, 0.0, 150.0]);
}

#[test]
fn a_broken_model_gets_the_place_and_the_cause_and_reads_nothing_outside_its_folder() {
    let cases = [
        (
            "/buffers/0/uri",
            json!("../broken data.bin"),
            "buffers[0]: \"../broken data.bin\" is not a file in the model's own folder",
        ),
        ("/buffers/0/uri", json!("%2e%2e%5Cx.bin"), "is not a file in the model's own folder"),
        ("/buffers/0/uri", json!(env!("CARGO_MANIFEST_PATH")), "is not a file in the model's own folder"),
        (
            "/buffers/0/uri",
            json!("data:application/octet-stream;base64,AAAA"),
            "accessors[1]: it lies outside its buffer",
        ),
        ("/animations/0/channels/0/target/node", json!(9), "animations[0].channels[0]: its node does not exist"),
        ("/animations/0/samplers/0/output", json!(2), "are not as many as its values"),
        ("/accessors/1/count", json!(u64::MAX), "accessors[1]: the model has too many numbers"),
        ("/nodes/2/children", json!([0, 1]), "its ancestors form a loop"),
        ("/skins/0/joints/0", json!(4), "nodes[4]: a skin names it"),
        ("/nodes/0/translation", json!("up"), "not glTF 2"),
    ];
    for (pointer, value, message) in cases {
        let path = model("broken", |document| *document.pointer_mut(pointer).unwrap() = value);
        let error = Model::load(path).err().unwrap().to_string();
        assert!(error.contains("broken.gltf: ") && error.contains(message), "{error}");
    }
    assert!(Model::load(saved("short.glb", b"glTF\x02\0\0\0\x05\0\0\0")).is_err());
}
