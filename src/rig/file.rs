//! The rig file's format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3, Vector4};

use super::clip::{Channel, Clip, Interpolation, Track, find_clip};
use super::posing::{Parts, Rig};
use super::reach;
use super::skeleton::{Local, Node, find_name};
use crate::layout::{Axis, Hitbox, Layout};
use crate::limits::MAX_HITBOXES;
use crate::reading::{self, Entry, FileError, Keys};
use crate::unreal::Rotator;

const VERSION: u32 = 1;
const MAX_FILE_MIB: u64 = 1;
const MAX_BONES: usize = 1024;
const MAX_CLIPS: usize = 1024;
const MAX_SIZE: f64 = 1e6;
const XYZ: [&str; 3] = ["x", "y", "z"];
const ANGLES: [&str; 3] = ["pitch", "yaw", "roll"];

#[derive(Clone, Copy)]
enum Shape {
    Box,
    Sphere,
    Capsule,
}

/// The bones and clips that a file can name.
#[derive(Default)]
struct Source {
    nodes: Vec<Node>,
    clips: Vec<Clip>,
    files: Vec<PathBuf>,
}

impl Rig {
    /// Reads a rig file of at most 1 MiB, and the model that it names, relative to itself.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        reading::load(path, MAX_FILE_MIB, |text| parse(text, path.parent().unwrap_or(path)))
    }

    /// The files that were read for the rig's model, if it has one.
    pub fn model_sources(&self) -> &[PathBuf] {
        &self.0.model_sources
    }

    /// Whether the rig has several bones that only [`pose`](Self::pose) can place. [`animate`](Self::animate) would put
    /// them all in one spot.
    pub fn lacks_poses(&self) -> bool {
        self.0.is_fed && self.0.nodes.len() > 1
    }

    /// Reads a rig file's text. Any model is relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self, FileError> {
        parse(text, Path::new(""))
    }

    /// Reads only the hitboxes of a rig file's text, for an engine that has the model already. Each comes with the name
    /// of its bone, and is along that bone's axes as glTF has them, in metres whatever the bone's scale.
    pub fn hitboxes_of_toml(text: &str) -> Result<Vec<(String, Hitbox)>, FileError> {
        let mut file = Keys::parse(text)?;
        file.version(VERSION)?;
        let is_unreal = is_unreal(&mut file)?;
        let mut source = Source::default();
        let mut hitboxes: Vec<(String, Hitbox)> = Vec::new();
        for keys in file.tables("hitbox")?.into_iter().take(MAX_HITBOXES + 1) {
            let (hitbox, bone) = source.hitbox(keys, true)?;
            hitboxes.push((source.nodes[bone].name.clone(), if is_unreal { in_gltf_space(hitbox) } else { hitbox }));
        }
        if hitboxes.is_empty() {
            return Err(FileError::new("a rig needs a [[hitbox]]"));
        }
        Layout::new(hitboxes.iter().map(|(_, hitbox)| hitbox.clone())).map_err(FileError::new)?;
        Ok(hitboxes)
    }
}

fn is_unreal(file: &mut Keys) -> Result<bool, FileError> {
    Ok(file.choice("space", &[("unreal", true), ("gltf", false)])?.unwrap_or(true))
}

/// Undoes what a rig does to its model, whose Y and Z it swaps for Unreal's space.
fn in_gltf_space(mut hitbox: Hitbox) -> Hitbox {
    hitbox.extent /= 100.0;
    let turn = hitbox.offset.rotation;
    hitbox.offset.rotation = UnitQuaternion::new_unchecked([-turn.i, -turn.k, -turn.j, turn.w].into());
    hitbox.offset.translation.vector = hitbox.offset.translation.vector.xzy() / 100.0;
    match hitbox.axis() {
        Some(Axis::X) => hitbox,
        Some(Axis::Y) => hitbox.along(Axis::Z),
        Some(Axis::Z) => hitbox.along(Axis::Y),
        None => {
            hitbox.extent = hitbox.extent.xzy();
            hitbox
        }
    }
}

fn parse(text: &str, folder: &Path) -> Result<Rig, FileError> {
    let mut file = Keys::parse(text)?;
    file.version(VERSION)?;
    let is_unreal = is_unreal(&mut file)?;
    let model = file.path("model")?;
    let model_at = file.offset();
    let scale = file.number("scale", 1e-6..=1e6)?;
    if scale.is_some() && model.is_none() {
        return Err(file.error_here("`scale` does nothing without `model`"));
    }
    let base = placement(&mut file)?;
    let roles = file.names_by_name("clips")?;
    let aim = file.numbers_by_name("aim", -1.0..=1.0)?;
    let bones = file.tables("bone")?;
    let own_clips = file.tables("clip")?;
    let hitboxes = file.tables("hitbox")?;
    let muzzles = file.tables("muzzle")?;
    file.finish("a rig")?;
    if hitboxes.is_empty() || bones.len() > MAX_BONES || roles.len() + own_clips.len() > MAX_CLIPS {
        return Err(FileError::new(format_args!(
            "a rig needs a [[hitbox]], and takes up to {MAX_BONES} bones and {MAX_CLIPS} clips"
        )));
    }

    let is_fed = model.is_none() && bones.is_empty();
    let mut source = match model {
        Some(model) => Source::of_model(&folder.join(model), is_unreal, scale.unwrap_or(1.0) as f32)
            .map_err(|error| file.error_at(model_at, error))?,
        None => Source::default(),
    };
    bones.into_iter().try_for_each(|keys| source.add_bone(keys))?;
    let hitboxes = hitboxes.into_iter().take(MAX_HITBOXES + 1).map(|keys| source.hitbox(keys, is_fed));
    let (hitboxes, carriers): (Vec<_>, Vec<_>) = hitboxes.collect::<Result<_, _>>()?;
    let muzzle = source.muzzle(muzzles)?;
    let mut clips = own_clips.into_iter().map(|keys| source.own_clip(keys)).collect::<Result<Vec<_>, _>>()?;
    for Entry { name, value, offset } in roles {
        let index = find_clip(&source.clips, &value).map_err(|cause| file.error_at(offset, cause))?;
        clips.push(Clip { name, ..source.clips[index].clone() });
    }
    let mut aim_shares = vec![0.0; source.nodes.len()];
    for Entry { name, value, offset } in aim {
        aim_shares[source.bone(&name, &file, offset)?] = value;
    }
    let layout = Layout::new(hitboxes).map_err(FileError::new)?;
    let pitch_axis = if is_unreal { -Vector3::y() } else { -Vector3::x() };
    let Source { nodes, files: model_sources, .. } = source;
    let reach = reach::UNKNOWN;
    let parts =
        Parts { layout, nodes, carriers, muzzle, clips, aim_shares, pitch_axis, base, model_sources, is_fed, reach }
            .pruned();
    Ok(Rig(Arc::new(Parts { reach: reach::of(&parts), ..parts })))
}

fn rotation([pitch, yaw, roll]: [f32; 3]) -> UnitQuaternion<f32> {
    Rotator::new(pitch, yaw, roll).into()
}

fn placement(keys: &mut Keys) -> Result<Isometry3<f32>, FileError> {
    let location = keys.triple("location", XYZ)?.unwrap_or_default();
    Ok(Isometry3::from_parts(location.into(), rotation(keys.triple("rotation", ANGLES)?.unwrap_or_default())))
}

impl Source {
    #[cfg(feature = "gltf")]
    fn of_model(path: &Path, is_unreal: bool, scale: f32) -> Result<Self, FileError> {
        let model = super::gltf::Model::load_in(path, super::gltf::Space { is_unreal, scale })?;
        Ok(Self { files: model.sources().to_vec(), nodes: model.nodes, clips: model.clips })
    }

    #[cfg(not(feature = "gltf"))]
    fn of_model(_: &Path, _: bool, _: f32) -> Result<Self, FileError> {
        Err(FileError::new("a model needs hitreg's `gltf` feature"))
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.nodes.iter().map(|node| node.name.as_str())
    }

    fn bone(&self, name: &str, keys: &Keys, offset: usize) -> Result<usize, FileError> {
        find_name(self.names(), name).ok_or_else(|| keys.error_at(offset, reading::unknown("bone", name, self.names())))
    }

    fn add_bone(&mut self, mut keys: Keys) -> Result<(), FileError> {
        let name = keys.name("name")?;
        let name = keys.required(name);
        let parent = keys.name("parent")?;
        let parent_at = keys.offset();
        let rest = Local::rigid(placement(&mut keys)?);
        keys.finish("a bone")?;
        if find_name(self.names(), &name).is_some() {
            return Err(keys.error(format_args!("two bones are named {name:?} (names ignore case)")));
        }
        let earlier = |parent: String| {
            find_name(self.names(), &parent)
                .ok_or_else(|| keys.error_at(parent_at, reading::unknown("earlier bone", &parent, self.names())))
        };
        let parent = parent.map(earlier).transpose()?;
        self.nodes.push(Node { name, parent, rest });
        Ok(())
    }

    /// In a rig that `is_fed`, naming a bone makes it.
    fn hitbox(&mut self, mut keys: Keys, is_fed: bool) -> Result<(Hitbox, usize), FileError> {
        let bone = keys.name("bone")?;
        let bone = keys.required(bone);
        let bone_at = keys.offset();
        let name = keys.name("name")?.unwrap_or_else(|| bone.clone());
        let shapes = [("box", Shape::Box), ("sphere", Shape::Sphere), ("capsule", Shape::Capsule)];
        let shape = keys.choice("shape", &shapes)?.unwrap_or(Shape::Box);
        let mut size = |key: &'static str| keys.number(key, 0.0..=MAX_SIZE).map(|size| keys.required(size) as f32);
        let (owner, hitbox) = match shape {
            Shape::Sphere => ("a sphere", Hitbox::sphere(&name, size("radius")?)),
            Shape::Capsule => {
                let radius = size("radius")?;
                let capsule = Hitbox::capsule(&name, radius, radius + size("length")? / 2.0);
                let axis = keys.choice("axis", &[("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)])?;
                ("a capsule", capsule.along(axis.unwrap_or(Axis::Z)))
            }
            Shape::Box => {
                let extent = keys.triple("extent", XYZ)?;
                ("a box", Hitbox::cuboid(&name, keys.required(extent)))
            }
        };
        if hitbox.extent.min() < 0.0 {
            return Err(keys.error_at(keys.offset(), "`extent` must not be negative"));
        }
        let hitbox =
            keys.name("group")?.iter().fold(hitbox.at(placement(&mut keys)?), |hitbox, group| hitbox.in_group(group));
        keys.finish(owner)?;
        if is_fed && find_name(self.names(), &bone).is_none() {
            self.nodes.push(Node { name: bone.clone(), parent: None, rest: Local::rigid(Isometry3::identity()) });
        }
        Ok((hitbox, self.bone(&bone, &keys, bone_at)?))
    }

    fn muzzle(&self, mut tables: Vec<Keys>) -> Result<Option<(usize, Point3<f32>)>, FileError> {
        let Some(mut keys) = tables.pop() else { return Ok(None) };
        if !tables.is_empty() {
            return Err(keys.error("a rig has only one muzzle"));
        }
        let bone = keys.name("bone")?;
        let bone = keys.required(bone);
        let bone_at = keys.offset();
        let location = keys.triple("location", XYZ)?.unwrap_or_default();
        keys.finish("a muzzle")?;
        Ok(Some((self.bone(&bone, &keys, bone_at)?, location.into())))
    }

    /// A clip's keys are spread evenly over its duration, and the last leads back to the first.
    fn own_clip(&self, mut keys: Keys) -> Result<Clip, FileError> {
        let name = keys.name("name")?;
        let name = keys.required(name);
        let length = keys.number("duration", 0.0..=3600.0)?.unwrap_or(1.0) as f32;
        let channel = |values: &[[f32; 3]], convert: fn([f32; 3]) -> Vector4<f32>| {
            let times = (0..=values.len()).map(|key| length * key as f32 / values.len() as f32).collect();
            let values = values.iter().chain(&values[..1]).map(|&value| convert(value)).collect();
            Some(Channel { times, values, interpolation: Interpolation::Linear })
        };
        let mut tracks = BTreeMap::<usize, Track>::new();
        for Entry { name, value, offset } in keys.triples_by_name("location", XYZ)? {
            let translation = channel(&value, |location| Vector3::from(location).push(0.0));
            tracks.entry(self.bone(&name, &keys, offset)?).or_default().translation = translation;
        }
        for Entry { name, value, offset } in keys.triples_by_name("rotation", ANGLES)? {
            tracks.entry(self.bone(&name, &keys, offset)?).or_default().rotation =
                channel(&value, |angles| rotation(angles).coords);
        }
        keys.finish("a clip")?;
        Ok(Clip { name, length, tracks: tracks.into_iter().collect() })
    }
}
