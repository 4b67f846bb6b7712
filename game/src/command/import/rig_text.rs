//! An imported rig as TOML, or as lines of JSON.

use hitreg::nalgebra::Vector3;
use hitreg::unreal::Rotator;
use serde_json::{Value, json};

use super::rig_draft::{Form, RigDraft, Shape};
use super::{commented, quoted};

/// How much of the aim the spine takes.
const AIM_SHARE: f32 = 0.5;

impl RigDraft {
    /// The rig file. `model` is the path to write in it, from the folder where it will be saved.
    pub(crate) fn to_toml(&self, model: Option<&str>) -> String {
        let mut lines = vec!["version = 1".to_owned()];
        lines.extend(model.map(|model| format!("model = {}", quoted(model))));
        if model.is_some()
            && let Some(scale) = self.model_scale
        {
            lines.push(format!("scale = {scale}"));
        }
        if let Some(placement) = &self.placement {
            lines.push(commented(&format!("location = {}", self.list(placement.location)), &placement.location_source));
            lines.push(commented(
                &format!("rotation = {}", self.angles(placement.rotation)),
                &placement.rotation_source,
            ));
        } else if let Some(yaw) = self.model_yaw {
            lines.push(format!(
                "# This turns its toes along X, which a character faces.\nrotation = [0, {}, 0]",
                0.0 - yaw
            ));
        } else if model.is_some() {
            lines
                .push("# A glTF model faces along Y here, and a character along X.\nrotation = [0, -90, 0]".to_owned());
        }
        if model.is_some() {
            lines.push("\n[clips]".to_owned());
            lines.extend(self.clips.iter().map(|(gait, clip)| format!("{gait} = {}", quoted(clip))));
        }
        if model.is_some() || self.has_bones() {
            lines.push(commented(
                "\n[aim]",
                if self.is_exact { "assumed: the spine takes half of the aim" } else { "" },
            ));
            let share = thousandths(AIM_SHARE / self.aim_bones.len() as f32);
            lines.extend(self.aim_bones.iter().rev().map(|bone| format!("{} = {share}", quoted(bone))));
        }
        if let Some((bone, location)) = &self.muzzle {
            lines.push(format!("\n[muzzle]\nbone = {}\nlocation = {}", quoted(bone), self.list(*location)));
        }
        lines.extend(self.shapes.iter().flat_map(|shape| self.table_of(shape)));
        lines.extend(self.tables_of_bones());
        lines.join("\n") + "\n"
    }

    fn table_of(&self, Shape { name, bone, group, form, location, rotation, sources, .. }: &Shape) -> [String; 7] {
        let size = match *form {
            Form::Box(extent) => format!("shape = \"box\"\nextent = {}", self.list(extent)),
            Form::Sphere(radius) => format!("shape = \"sphere\"\nradius = {}", self.number(radius)),
            Form::Capsule { radius, length } => {
                format!("shape = \"capsule\"\nradius = {}\nlength = {}", self.number(radius), self.number(length))
            }
        };
        [
            "\n[[hitbox]]".to_owned(),
            format!("name = {}", quoted(name)),
            commented(&format!("bone = {}", quoted(bone)), &sources.bone),
            commented(&format!("group = \"{group}\""), &sources.group),
            commented(&size, &sources.size),
            commented(&format!("location = {}", self.list(*location)), &sources.location),
            commented(&format!("rotation = {}", self.angles(*rotation)), &sources.rotation),
        ]
    }

    fn tables_of_bones(&self) -> Vec<String> {
        let Some((bones, source)) = &self.skeleton else { return Vec::new() };
        let mut lines = Vec::new();
        for bone in bones {
            lines.extend([commented("\n[[bone]]", source), format!("name = {}", quoted(&bone.name))]);
            lines.extend(bone.parent.map(|parent| format!("parent = {}", quoted(&bones[parent].name))));
            lines.push(format!("location = {}", self.list(bone.location)));
            lines.push(format!("rotation = {}", self.angles(bone.rotation.into())));
        }
        lines
    }

    /// A line of JSON for each shape.
    pub(crate) fn to_json_lines(&self) -> impl Iterator<Item = String> {
        let number = |number: f32| self.number(number);
        let xyz = move |at: Vector3<f32>| json!({"x": number(at.x), "y": number(at.y), "z": number(at.z)});
        self.shapes.iter().map(move |Shape { name, bone, group, form, location, rotation, .. }| {
            let mut line = match *form {
                Form::Box(extent) => json!({"shape": "box", "boxExtent": xyz(extent)}),
                Form::Sphere(radius) => json!({"shape": "sphere", "radius": number(radius)}),
                Form::Capsule { radius, length } => {
                    json!({"shape": "capsule", "radius": number(radius), "length": number(length)})
                }
            };
            let rotation =
                json!({"pitch": number(rotation.pitch), "yaw": number(rotation.yaw), "roll": number(rotation.roll)});
            let shared: [(&str, Value); 5] = [
                ("name", json!(name)),
                ("bone", json!(bone)),
                ("group", json!(group)),
                ("location", xyz(*location)),
                ("rotation", rotation),
            ];
            shared.into_iter().for_each(|(key, value)| line[key] = value);
            line.to_string()
        })
    }

    /// An exact one is the shortest that reads back the same, unless it is the editor's noise around 0.
    fn number(&self, number: f32) -> f64 {
        match number.to_string().parse() {
            Ok(exact) if self.is_exact && number.abs() >= 1e-5 => exact,
            _ => thousandths(number),
        }
    }

    fn list(&self, numbers: Vector3<f32>) -> String {
        format!("[{}, {}, {}]", self.number(numbers.x), self.number(numbers.y), self.number(numbers.z))
    }

    fn angles(&self, rotator: Rotator) -> String {
        self.list(Vector3::new(rotator.pitch, rotator.yaw, rotator.roll))
    }
}

/// The result is never minus zero.
fn thousandths(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0 + 0.0
}
