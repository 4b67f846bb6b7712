//! `hitreg bones`.

use std::path::PathBuf;

use hitreg::rig::Model;
use hitreg::unreal::Rotator;
use serde_json::{Map, json};

use super::flags::up_to;
use super::{Outcome, output};

/// List a glTF model's bones and clips, in Unreal's space
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .glb or .gltf file
    model: PathBuf,
    /// Pose it by this clip [default: the rest pose]
    #[arg(long, value_name = "NAME_OR_INDEX")]
    clip: Option<String>,
    /// Seconds into the clip
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = up_to::<1_000_000>)]
    time: f64,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let model = Model::load(&arguments.model)?;
    let poses = model.pose(arguments.clip.as_deref(), arguments.time)?;
    let names: Vec<&str> = model.bones().map(|(name, _)| name).collect();
    let bones = model.bones().zip(poses).map(|((name, parent), pose)| {
        let (location, Rotator { pitch, yaw, roll }) = (pose.translation, pose.rotation.into());
        let numbers = [location.x, location.y, location.z, pitch, yaw, roll];
        (name, parent.map(|parent| names[parent]), numbers.map(|number| (f64::from(number) * 1e4).round() / 1e4 + 0.0))
    });
    if arguments.json {
        let bones = bones.map(|(name, parent, [x, y, z, pitch, yaw, roll])| {
            let rotation = json!({"pitch": pitch, "yaw": yaw, "roll": roll});
            (name.to_owned(), json!({"parent": parent, "location": {"x": x, "y": y, "z": z}, "rotation": rotation}))
        });
        let clips: Vec<_> = model.clips().map(|(name, seconds)| json!({"name": name, "seconds": seconds})).collect();
        return Ok(output::json_line(&json!({"bones": bones.collect::<Map<_, _>>(), "clips": clips}))?);
    }
    let rows = bones.map(|(name, parent, numbers)| {
        [name, parent.unwrap_or_default()]
            .map(str::to_owned)
            .into_iter()
            .chain(numbers.map(|number| format!("{number:.1}")))
            .collect()
    });
    output::table(&["bone", "parent", "x (cm)", "y", "z", "pitch", "yaw", "roll"], &rows.collect::<Vec<_>>())?;
    output::line("")?;
    let rows = model
        .clips()
        .enumerate()
        .map(|(index, (name, seconds))| vec![index.to_string(), name.to_owned(), format!("{seconds:.3}")]);
    Ok(output::table(&["index", "clip", "seconds"], &rows.collect::<Vec<_>>())?)
}
