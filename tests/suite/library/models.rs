use hitreg::rig::Model;
use hitreg::rig::{Animation, Rig};
use serde_json::json;

use super::model_file::model;
use super::rigs::centre;
use crate::saved;

#[test]
fn step_linear_and_cubic_channels_move_a_scaled_armature_in_unreals_space() {
    let model = Model::load(model("channels", |_| {})).unwrap();
    assert_eq!(model.bones().collect::<Vec<_>>(), [("hips", None), ("node0", Some(0))]);
    let cases = [
        (None, 0.0, [0.0, 0.0, 150.0]),
        (Some("step"), 2.9, [0.0, 0.0, 150.0]),
        (Some("1"), 0.2, [0.0, 0.0, 150.0]),
        (Some("1"), 1.5, [20.0, 0.0, 150.0]),
        // It lasts from time 0 to its last key, at 3 s.
        (Some("1"), 4.5, [20.0, 0.0, 150.0]),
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
fn a_rig_plays_a_models_clips_from_time_0_in_either_space() {
    model("rigged", |_| {});
    for (space, offset, expected) in
        [("unreal", "[0, 0, 10]", [20.0, 0.0, 160.0]), ("gltf", "[0, 0.1, 0]", [0.2, 1.6, 0.0])]
    {
        let text = format!(
            "model = 'rigged.gltf'\nspace = '{space}'\nclips.run = 1\n[[hitbox]]\nbone = 'node0'\nextent = [1, 1, 1]\nlocation = {offset}"
        );
        let rig = Rig::load(saved("rigged.toml", text)).unwrap();
        assert_eq!(centre(&rig, Animation::playing(rig.clip("run").unwrap(), 1.5)), expected);
    }
}

#[test]
fn a_sparse_accessor_changes_only_the_values_that_it_lists() {
    // The bytes of the time 0 serve as the index 0, and the second key's value replaces the first's.
    let path = model("sparse", |document| {
        let [values, zero] = [1, 3].map(|accessor| document["accessors"][accessor]["byteOffset"].as_u64().unwrap());
        document["accessors"][1]["sparse"] = json!({
            "count": 1,
            "indices": {"bufferView": 0, "byteOffset": zero, "componentType": 5125},
            "values": {"bufferView": 0, "byteOffset": values + 12},
        });
    });
    let location = Model::load(path).unwrap().pose(Some("1"), 1.5).unwrap()[1].translation.vector;
    assert_eq!(location.map(f32::round), hitreg::nalgebra::Vector3::new(80.0, 0.0, 150.0));
}

#[test]
fn a_mirrored_bone_carries_its_hitbox_to_the_mirrored_side() {
    model("mirrored", |document| {
        document["nodes"][2]["scale"] = json!([-1, 1, 1]);
        document["nodes"][0]["translation"] = json!([30, 50, 0]);
    });
    let text = "model = 'mirrored.gltf'\n[[hitbox]]\nbone = 'node0'\nextent = [1, 1, 1]\nlocation = [10, 0, 5]";
    let rig = Rig::load(saved("mirrored.toml", text)).unwrap();
    assert_eq!(centre(&rig, Animation::default()), [-40.0, 0.0, 155.0]);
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
