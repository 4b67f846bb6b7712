//! `hitreg import`.

use std::error::Error;
use std::path::{Path, PathBuf};

use hitreg::files::printable;
use hitreg::rig::Model;

use super::files::{Files, Output};
use super::{Outcome, output};
use crate::command::import::{Choices, Project, RigDraft, WeaponsDraft};

const NO_BONES: &str =
    "the file has no bone poses: add --model with a glTF export of the mesh, or give the bones yourself";

/// Make a rig or weapon file from Unreal's assets, or from a glTF model
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    source: Source,
    /// Write this file, or for a project this folder [default: standard output]
    #[arg(long, short, value_name = "FILE", global = true)]
    output: Option<PathBuf>,
    /// Replace the output file if it exists
    #[arg(long, global = true)]
    force: bool,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Make a rig and weapons from an Unreal project's Blueprints and C++, in the folder that -o names
    Project {
        /// The folder that holds the .uproject file
        folder: PathBuf,
        /// The Blueprint to make the rig of [default: the one that players are given]
        #[arg(long, value_name = "NAME")]
        character: Option<String>,
        /// A glTF export of the character's mesh, whose bones and clips replace the reference pose
        #[arg(long, value_name = "FILE")]
        model: Option<PathBuf>,
        #[command(flatten)]
        mends: Mends,
    },
    /// Make a rig from a character's or a physics asset's .uasset, a physics asset's T3D, copied components or FModel JSON, or fit one to a .glb or .gltf
    #[command(after_long_help = "\
It skips convex hulls and a physics asset's shapes with no collision, and gives a tapered capsule its larger radius. With
a model, shapes are scaled as Unreal scales them on their bones. A component is kept whatever its collision setting. If
it has no socket, it goes on the bone of the same name. An actor that was copied from a level lacks the sizes that it
inherits, so import its Blueprint.")]
    Rig {
        /// The file to read
        file: PathBuf,
        /// The glTF model whose bones and clips are to move Unreal's shapes
        #[arg(long, value_name = "FILE")]
        model: Option<PathBuf>,
        /// Multiply the model's lengths, as by 0.01 for one that is in centimetres
        #[arg(long, value_name = "FACTOR", value_parser = factor)]
        scale: Option<f32>,
        /// Give a line of JSON for each shape, in place of TOML
        #[arg(long)]
        json: bool,
    },
    /// Make weapons from a DataTable's CSV or JSON
    #[command(after_long_help = "\
A row's type, or a flag such as bProjectile, may say that it is melee, hitscan or a projectile. A row with more than one
pellet is a shotgun, with a scatter of 75 unless it gives one. Otherwise a row with a speed is a projectile, whose flight
ends at its range.

Lengths are centimetres, and 15,000 is refused where it could be 15. A column such as RateOfFire is taken as rounds a
minute only if it cannot be a delay, because some value is over 60 and none is under 10.

Fields that flags can name:
  As in a weapon file   name, kind, damage, head_damage, fire_delay, magazine, reserve, reload_time, pellets, speed,
                        gravity, range, scatter, blast_inner, blast_outer, server_side_rewind
  In place of those     rpm, rounds_per_second, head_multiplier, gravity_scale
  Unreal's own          use_scatter, scatter_distance, automatic, is_projectile, is_hitscan")]
    Weapons {
        /// The file to read
        file: PathBuf,
        #[command(flatten)]
        mends: Mends,
    },
}

#[derive(clap::Args)]
struct Mends {
    /// Take a field from a column or a property, as in damage=Hurt, or with none leave it out; may be repeated
    #[arg(long, value_name = "FIELD=NAME", value_parser = pair)]
    map: Vec<(String, String)>,
    /// Give a field one value, as in rpm=600, or in a project as in Rifle.rpm=600; may be repeated
    #[arg(long, value_name = "FIELD=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Multiply a field, as in range=100 for metres; may be repeated
    #[arg(long, value_name = "FIELD=FACTOR", value_parser = pair)]
    scale: Vec<(String, String)>,
    /// Drop the weapon of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
}

impl Mends {
    fn choices(&self) -> Choices {
        Choices { map: self.map.clone(), set: self.set.clone(), scale: self.scale.clone(), skip: self.skip.clone() }
    }
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (field, column) = text.split_once('=').ok_or("must be a field, an equals sign and a column or value")?;
    Ok((field.trim().to_owned(), column.trim().to_owned()))
}

fn factor(text: &str) -> Result<f32, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|factor| (1e-5..=1e5).contains(factor))
        .ok_or("must be a number from 0.00001 to 100000")
}

impl Arguments {
    fn checked_output<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Option<Output>, Box<dyn Error>> {
        Files::new(self.force, inputs).output(self.output.as_deref())
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    match &arguments.source {
        Source::Project { folder, character, model, mends } => {
            let model = model.as_ref().map(Model::load).transpose()?;
            project(arguments, folder, character.as_deref(), model.as_ref(), &mends.choices())
        }
        Source::Rig { file, model, scale, json } => {
            let model_path = if is_model(file) { Some(file) } else { model.as_ref() };
            if scale.is_some() && model_path.is_none() {
                return Err("--scale is for a glTF model".into());
            }
            let model = model_path.map(|path| Model::load_scaled(path, scale.unwrap_or(1.0))).transpose()?;
            let sources = model.iter().flat_map(Model::sources).map(PathBuf::as_path);
            let saved = arguments.checked_output(sources.chain([file.as_path()]))?;
            let (text, notes) = rig(file, model.as_ref(), *scale, *json, saved.as_ref().and_then(Output::folder))?;
            deliver(&text, &notes, saved)
        }
        Source::Weapons { file, mends } => {
            let saved = arguments.checked_output([file.as_path()])?;
            let draft = WeaponsDraft::load(file, &mends.choices())?;
            warn(&draft.warnings);
            deliver(&draft.toml, &draft.notes, saved)
        }
    }
}

fn project(
    arguments: &Arguments,
    folder: &Path,
    character: Option<&str>,
    model: Option<&Model>,
    choices: &Choices,
) -> Outcome {
    let target = arguments.output.as_deref().ok_or("give -o DIR, the folder to write rig.toml and weapons.toml in")?;
    let port = Project::open(folder)?.port(character, model, choices).map_err(|error| error.in_file(folder))?;
    std::fs::create_dir_all(target).map_err(|error| format!("{}: {error}", target.display()))?;
    let rig_path = target.join("rig.toml");
    let weapons_path = target.join("weapons.toml");
    let mut files = Files::new(arguments.force, model.iter().flat_map(|model| model.sources()).map(PathBuf::as_path));
    let rig_file = files.output(port.rig.as_ref().map(|_| rig_path.as_path()))?;
    let weapons_file = files.output(port.weapons.as_ref().map(|_| weapons_path.as_path()))?;
    let model_path = model.map(|model| path_from(rig_file.as_ref().and_then(Output::folder), &model.sources()[0]));
    let model_path = model_path.transpose()?;

    let mut command = "hitreg range".to_owned();
    port.notes.iter().for_each(|note| output::aside("note", note));
    if let Some((file, rig)) = rig_file.zip(port.rig) {
        warn(&rig.warnings);
        file.save(rig.to_toml(model_path.as_deref()).as_bytes())?;
        if model.is_some() || rig.has_bones() {
            command += &format!(" --rig {}", rig_path.display());
        } else {
            output::aside("note", NO_BONES);
        }
    }
    if let Some((file, weapons)) = weapons_file.zip(port.weapons) {
        file.save(weapons.as_bytes())?;
        command += &format!(" --weapons {}", weapons_path.display());
    }
    Ok(output::line(&format!("Try it with: {}", printable(&command)))?)
}

fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| output::aside("warning", warning));
}

fn deliver(text: &str, notes: &[String], saved: Option<Output>) -> Outcome {
    notes.iter().for_each(|note| output::aside("note", note));
    match saved {
        Some(saved) => saved.save(text.as_bytes()),
        None => Ok(output::line(text.trim_end())?),
    }
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn is_model(file: &Path) -> bool {
    has_extension(file, &["glb", "gltf"])
}

/// Returns the text to save in `folder`, and notes.
fn rig(
    file: &Path,
    model: Option<&Model>,
    scale: Option<f32>,
    json: bool,
    folder: Option<&Path>,
) -> Result<(String, Vec<String>), Box<dyn Error>> {
    let draft = match model {
        _ if has_extension(file, &["uasset"]) => Project::around(file)?.rig_in(file, model),
        Some(model) if is_model(file) => RigDraft::fit(model),
        Some(model) => RigDraft::load_unreal(file)?.on(model),
        None => RigDraft::load_unreal(file),
    };
    let mut draft = draft.map_err(|error| error.in_file(file))?;
    draft.model_scale = scale;
    warn(&draft.warnings);
    let mut notes = draft.notes().to_vec();
    if json {
        return Ok((draft.to_json_lines().map(|line| line + "\n").collect(), notes));
    }
    notes.extend((model.is_none() && !draft.has_bones()).then(|| NO_BONES.to_owned()));
    Ok((draft.to_toml(model.map(|model| path_from(folder, &model.sources()[0])).transpose()?.as_deref()), notes))
}

/// How a rig that is saved in `folder` reaches `model`. Absolute if we cannot know where it will be saved.
fn path_from(folder: Option<&Path>, model: &Path) -> Result<String, Box<dyn Error>> {
    let model = model.canonicalize().map_err(|error| format!("{}: {error}", model.display()))?;
    let shared =
        folder.iter().flat_map(|folder| folder.ancestors().enumerate()).find(|(_, shared)| model.starts_with(shared));
    let relative = shared
        .filter(|(_, shared)| shared.parent().is_some())
        .and_then(|(ups, shared)| Some(PathBuf::from("../".repeat(ups)).join(model.strip_prefix(shared).ok()?)));
    Ok(relative.as_ref().unwrap_or(&model).to_str().ok_or("the model's path is not UTF-8")?.to_owned())
}
