//! A rig that has been imported, and its TOML.

use std::fmt::Write;

use hitreg::internal::Model;
use hitreg::limits::MAX_HITBOXES;
use hitreg::nalgebra::Vector3;
use hitreg::unreal::Rotator;
use hitreg::{FileError, internal};
use serde_json::{Value, json};

use super::quoted;

/// In the name of a bone that is part of a limb.
const LIMBS: [&str; 10] = ["finger", "thumb", "arm", "hand", "thigh", "calf", "shin", "leg", "foot", "toe"];
/// How much of the aim the spine takes.
const AIM_SHARE: f32 = 0.5;

type Words = &'static [&'static str];

/// Each clip that the game plays, with the words that must and must not be in a name, best first.
const GAITS: [(&str, &[Words], Words); 5] = [
    ("idle", &[&["idle"], &["stand"]], &["crouch", "sit", "swim"]),
    ("run", &[&["jog"], &["run"], &["walk"], &["sprint"]], &["crouch", "back", "bwd", "left", "right"]),
    ("crouch", &[&["crouch", "idle"], &["crouch"]], &[]),
    ("crouch_walk", &[&["crouch", "fwd"], &["crouch", "walk"], &["crouch", "forward"]], &[]),
    ("jump", &[&["jump", "loop"], &["fall"], &["jump"]], &["jack"]),
];

/// Hitboxes that have been imported or fitted, to be saved as a rig file and edited.
#[derive(Clone, Debug, Default)]
pub(crate) struct RigDraft {
    pub(super) shapes: Vec<Shape>,
    pub(super) notes: Vec<String>,
    clips: Vec<(&'static str, String)>,
    aim_bones: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    name: String,
    bone: String,
    pub(super) group: &'static str,
    form: Form,
    location: Vector3<f32>,
    rotation: Rotator,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Box(Vector3<f32>),
    Sphere(f32),
    Capsule { radius: f32, length: f32 },
}

impl Shape {
    pub(super) fn new(name: &str, bone: &str, form: Form, location: Vector3<f32>, rotation: Rotator) -> Self {
        let names = format!("{name} {bone}").to_lowercase().replace("armature", "").replace("armor", "");
        let is_limb = LIMBS.iter().any(|limb| names.contains(limb));
        let group = if names.contains("head") {
            "head"
        } else if is_limb {
            "limb"
        } else {
            "body"
        };
        Self { name: name.trim().to_owned(), bone: bone.trim().to_owned(), group, form, location, rotation }
    }
}

impl RigDraft {
    pub(super) fn finished(self, if_empty: &str) -> Result<Self, FileError> {
        let first_note = self.notes.first().map(|note| format!(" ({note})")).unwrap_or_default();
        if self.shapes.is_empty() { Err(FileError::new(format_args!("{if_empty}{first_note}"))) } else { Ok(self) }
    }

    /// Checks its bones against `model`, and picks clips by their names and the bones that bend to aim.
    pub(crate) fn on(mut self, model: &Model) -> Result<Self, FileError> {
        let bones: Vec<(&str, Option<usize>)> = model.bones().collect();
        let find = |name: &str| bones.iter().position(|(bone, _)| bone.eq_ignore_ascii_case(name));
        if let Some(shape) = self.shapes.iter().find(|shape| find(&shape.bone).is_none()) {
            return Err(FileError::new(internal::unknown(
                "bone in the model called",
                &shape.bone,
                bones.iter().map(|bone| bone.0),
            )));
        }
        let head = self.shapes.iter().find(|shape| shape.group == "head").and_then(|shape| find(&shape.bone));
        let spine = std::iter::successors(head, |&bone| bones[bone].1).map(|bone| bones[bone].0.to_owned());
        self.aim_bones =
            spine.filter(|name| self.shapes.iter().any(|shape| shape.bone.eq_ignore_ascii_case(name))).collect();
        // The pelvis would tip the legs too.
        self.aim_bones.pop();

        self.clips = GAITS
            .iter()
            .filter_map(|&(gait, wanted, unwanted)| Some((gait, pick_clip(model, wanted, unwanted)?)))
            .collect();
        if let (true, Some((only, _))) = (self.clips.is_empty(), model.clips().next()) {
            self.clips.push(("run", only.to_owned()));
        }
        self.notes.extend(self.clips.iter().map(|(gait, clip)| format!("{gait} plays the clip {clip:?}")));
        Ok(self)
    }

    pub(super) fn add(&mut self, mut shape: Shape) -> Result<(), FileError> {
        if self.shapes.len() == MAX_HITBOXES
            || !(1..=120).contains(&shape.bone.chars().count())
            || shape.name.chars().count() > 120
        {
            return Err(FileError::new(format_args!(
                "a rig takes {MAX_HITBOXES} shapes, each on a bone with a name of 1 to 120 characters"
            )));
        }
        let size = match shape.form {
            Form::Box(extent) => extent.max(),
            Form::Sphere(radius) => radius,
            Form::Capsule { radius, length } => radius.max(length),
        };
        if size > 1e6 {
            return Err(FileError::new(format_args!("the shape on {} is over 10 km in size", shape.bone)));
        }
        let is_free =
            |name: &String| !name.is_empty() && self.shapes.iter().all(|other| !other.name.eq_ignore_ascii_case(name));
        let mut names = std::iter::once(shape.name.clone()).chain((2..).map(|count| format!("{}_{count}", shape.name)));
        shape.name = names.find(is_free).expect("the names are endless");
        self.shapes.push(shape);
        Ok(())
    }

    /// What was skipped, changed or chosen.
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The rig file. `model` is the path to write in it, from the folder where it will be saved.
    pub(crate) fn to_toml(&self, model: Option<&str>) -> String {
        let mut toml = "version = 1\n".to_owned();
        let mut line = |line: String| writeln!(toml, "{line}").expect("a string takes anything");
        if let Some(model) = model {
            line(format!(
                "model = {}\n# A glTF model faces along Y here, and a character along X.\nrotation = [0, -90, 0]\n\n[clips]",
                quoted(model)
            ));
            self.clips.iter().for_each(|(gait, clip)| line(format!("{gait} = {}", quoted(clip))));
            line("\n[aim]".to_owned());
            let share = tidy(AIM_SHARE / self.aim_bones.len() as f32);
            self.aim_bones.iter().rev().for_each(|bone| line(format!("{} = {share}", quoted(bone))));
        }
        for Shape { name, bone, group, form, location, rotation } in &self.shapes {
            line(format!("\n[[hitbox]]\nname = {}\nbone = {}\ngroup = \"{group}\"", quoted(name), quoted(bone)));
            line(match *form {
                Form::Box(extent) => format!("shape = \"box\"\nextent = {}", list(extent.into())),
                Form::Sphere(radius) => format!("shape = \"sphere\"\nradius = {}", tidy(radius)),
                Form::Capsule { radius, length } => {
                    format!("shape = \"capsule\"\nradius = {}\nlength = {}", tidy(radius), tidy(length))
                }
            });
            line(format!(
                "location = {}\nrotation = {}",
                list((*location).into()),
                list([rotation.pitch, rotation.yaw, rotation.roll])
            ));
        }
        toml
    }

    /// A line of JSON for each shape.
    pub(crate) fn to_json_lines(&self) -> impl Iterator<Item = String> {
        let xyz = |vector: Vector3<f32>| json!({"x": tidy(vector.x), "y": tidy(vector.y), "z": tidy(vector.z)});
        self.shapes.iter().map(move |Shape { name, bone, group, form, location, rotation }| {
            let mut line = match *form {
                Form::Box(extent) => json!({"shape": "box", "boxExtent": xyz(extent)}),
                Form::Sphere(radius) => json!({"shape": "sphere", "radius": tidy(radius)}),
                Form::Capsule { radius, length } => {
                    json!({"shape": "capsule", "radius": tidy(radius), "length": tidy(length)})
                }
            };
            let rotation =
                json!({"pitch": tidy(rotation.pitch), "yaw": tidy(rotation.yaw), "roll": tidy(rotation.roll)});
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
}

/// The shortest name that has every word of the best set that any has.
fn pick_clip(model: &Model, wanted: &[Words], unwanted: Words) -> Option<String> {
    wanted.iter().find_map(|words| {
        let fits = |name: &&str| {
            let has = |word: &&str| name.to_lowercase().contains(word);
            words.iter().all(has) && !unwanted.iter().any(has)
        };
        model.clips().map(|(name, _)| name).filter(fits).min_by_key(|name| name.len()).map(str::to_owned)
    })
}

/// To a thousandth, and never minus zero.
fn tidy(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0 + 0.0
}

fn list(numbers: [f32; 3]) -> String {
    format!("[{}]", numbers.map(|number| tidy(number).to_string()).join(", "))
}
