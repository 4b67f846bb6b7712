//! A glTF file to test with. The tests of the command use it too.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::saved;

/// An armature scaled by 0.01 as a matrix, with hips 1 m up and an unnamed joint 0.5 m above those, in two skins.
/// The mesh is the corners of a 40 cm cube around that joint. Its buffer is a file beside it.
pub(crate) fn model(name: &str, change: impl FnOnce(&mut Value)) -> PathBuf {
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
    let mut bytes = Vec::new();
    let mut accessors = Vec::new();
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
    Path::new(&saved(&format!("{name}.gltf"), document.to_string())).to_owned()
}
