//! A character's Blueprint, or its physics asset, as a rig.

use std::path::Path;

use hitreg::FileError;
use hitreg::nalgebra::Vector3;
use hitreg::rig::Model;
use hitreg::unreal::Rotator;

use super::folder::Project;
use super::stand_in;
use crate::command::import::class::{CAPSULE, Class, Component, MESH, SOCKET};
use crate::command::import::facts::{Fact, Facts};
use crate::command::import::rig_draft::{Form, Placement, RigDraft, Shape};
use crate::command::import::uasset::{Bone, Package, Reference, Value};

const SHAPES: [&str; 3] = ["BoxComponent", "SphereComponent", "CapsuleComponent"];
const MESH_ASSETS: &[&str] = &["SkeletalMesh", "SkeletalMeshAsset", "SkinnedAsset", "PreviewSkeletalMesh"];
const FEW_SHAPES: usize = 4;
/// The half height of a character's capsule, unless it is set.
const HALF_HEIGHT: f32 = 88.0;
const ENGINE: &str = "assumed: the engine's default";
const MAX_NUMBER: f64 = 1e6;

pub(super) fn is_character(class: &Class) -> bool {
    class.base().ends_with("Character") || class.components.contains_key(&MESH.to_ascii_lowercase())
}

/// The class's components that may be hitboxes.
pub(super) fn hitboxes<'a>(class: &'a Class) -> Vec<&'a Component> {
    let shapes = class.components.values().filter(|component| SHAPES.contains(&component.base.as_str()));
    shapes.filter(|shape| !shape.name.eq_ignore_ascii_case(CAPSULE)).collect()
}

impl Project {
    /// The rig of the character's Blueprint or the physics asset that is the file at `path`.
    pub(crate) fn rig_in(&self, path: &Path, model: Option<&Model>) -> Result<RigDraft, FileError> {
        let package = Package::load(path)?;
        let rig = match package.find_export("PhysicsAsset") {
            Some(asset) => {
                let read = || {
                    let preview = Facts::of(package.properties(asset)?, &asset.name);
                    self.with_bones(RigDraft::of_physics_asset(&package)?, &preview, Vector3::repeat(1.0), model)
                };
                read()
            }
            None => self.rig(&self.class_in(path)?, model),
        };
        rig.map_err(|error| error.in_file(path))
    }

    /// The class's components, unless those are a few with no head, which are triggers beside a physics asset.
    fn shapes(&self, class: &Class, mesh: &Facts) -> Result<RigDraft, FileError> {
        let mut draft = RigDraft::exact();
        for component in hitboxes(class) {
            if let Some(shape) = shape(component, &mut draft.notes)? {
                draft.add(shape)?;
            }
        }
        if draft.shapes.len() > FEW_SHAPES || draft.shapes.iter().any(|shape| shape.group == "head") {
            return Ok(draft);
        }
        match self.physics_asset(mesh) {
            Ok(mut bodies) => {
                let unused = draft
                    .shapes
                    .iter()
                    .map(|shape| format!("skipped {}: the physics asset has the hitboxes", shape.name));
                bodies.notes.extend(unused);
                Ok(bodies)
            }
            Err(why) => {
                draft.finished(&format!("it has no box, sphere or capsule on a bone, and no physics asset: {why}"))
            }
        }
    }

    fn physics_asset(&self, mesh: &Facts) -> Result<RigDraft, FileError> {
        let asset = match mesh.get(&["PhysicsAssetOverride"]).and_then(Fact::object) {
            Some(asset) => asset.clone(),
            None => self.used_by(mesh.get(MESH_ASSETS), "PhysicsAsset")?.0,
        };
        let (path, _) = self.find(&asset)?;
        let mut draft = RigDraft::of_physics_asset(&Package::load(path)?).map_err(|error| error.in_file(path))?;
        draft.notes.insert(0, format!("its hitboxes are the bodies of {}", asset.name));
        Ok(draft)
    }

    /// The asset of `class` that the one in `fact` uses, and the name of that user.
    fn used_by<'a>(&self, fact: Option<&'a Fact>, class: &str) -> Result<(Reference, &'a str), FileError> {
        let user = fact.and_then(Fact::object).ok_or_else(|| FileError::new("it names no mesh"))?;
        let used = self.find(user)?.1.imports_of(class).next();
        Ok((used.ok_or_else(|| FileError::new(format_args!("{} names no {class}", user.package)))?, &user.name))
    }

    pub(super) fn rig(&self, class: &Class, model: Option<&Model>) -> Result<RigDraft, FileError> {
        let own = |name: &str| class.components.get(&name.to_ascii_lowercase()).map(|component| &component.facts);
        let none = Facts::default();
        let mesh = own(MESH).unwrap_or(&none);
        let capsule = own(CAPSULE).unwrap_or(&none);
        let mut draft = self.shapes(class, mesh)?;
        if draft.shapes.iter().any(|shape| shape.sources.bone.starts_with("assumed")) {
            let note = "no C++ was found that attaches some boxes, so each of those is on the bone of its own name";
            draft.notes.push(note.to_owned());
        }

        let mut reader = Reader { notes: &mut draft.notes };
        let placement = reader.placement(mesh, capsule)?;
        let (scale, scale_source) = reader.triple(mesh, "RelativeScale3D", 1.0)?;
        if scale != Vector3::repeat(1.0) {
            draft.notes.push(format!("all is scaled as its mesh is, by {:?} ({scale_source})", scale.as_slice()));
        }
        draft.placement = Some(placement);
        self.with_bones(draft, mesh, scale, model)
    }

    /// The rig's bones are those of `model`, or else of its skeleton's reference pose.
    fn with_bones(
        &self,
        mut draft: RigDraft,
        mesh: &Facts,
        scale: Vector3<f32>,
        model: Option<&Model>,
    ) -> Result<RigDraft, FileError> {
        let bones = model.is_none().then(|| self.skeleton(mesh, &draft));
        Ok(match (model, bones) {
            (_, Some(Ok((bones, source)))) => draft.on_skeleton(&bones, scale.abs(), source)?,
            (_, Some(Err(why))) => {
                draft.notes.push(format!("its skeleton is missing: {why}"));
                let bones = stand_in::bones();
                if !fits(&bones, &draft) {
                    return Ok(draft);
                }
                draft.notes.push("a plain figure stands in for it, so the boxes are only roughly in place".to_owned());
                draft.on_skeleton(&bones, scale.abs(), "assumed: a plain figure".to_owned())?
            }
            (model, None) => model.into_iter().try_fold(draft, RigDraft::on)?,
        })
    }

    /// Also returns how it was found: through the mesh or the animation Blueprint, or else by its bones.
    fn skeleton(&self, mesh: &Facts, draft: &RigDraft) -> Result<(Vec<Bone>, String), FileError> {
        let read = |path: &Path| Package::load(path)?.bones().map_err(|error| error.in_file(path));
        let name_of = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let through = |fact: Option<&Fact>| {
            let (skeleton, user) = self.used_by(fact, "Skeleton")?;
            let (path, _) = self.find(&skeleton)?;
            Ok((read(path)?, format!("{}, which {user} uses", name_of(path))))
        };
        let is_skeleton =
            |path: &&Path| Package::load_tables(path).is_ok_and(|tables| tables.find_export("Skeleton").is_some());
        let fitting = |path: &Path| {
            let bones = read(path).ok()?;
            let source = format!("assumed: {}, which has every bone that is needed", name_of(path));
            fits(&bones, draft).then_some((bones, source))
        };
        through(mesh.get(MESH_ASSETS)).or_else(|error: FileError| {
            let by_bones = || self.assets.values().map(|path| path.as_path()).filter(is_skeleton).find_map(fitting);
            through(mesh.get(&["AnimClass"])).ok().or_else(by_bones).ok_or(error)
        })
    }
}

fn fits(bones: &[Bone], draft: &RigDraft) -> bool {
    draft.shapes.iter().all(|shape| bones.iter().any(|bone| bone.name.eq_ignore_ascii_case(&shape.bone)))
}

/// `None` for one that is on no bone. Its collision is not looked at: the original's is off except in a rewind.
fn shape(component: &Component, notes: &mut Vec<String>) -> Result<Option<Shape>, FileError> {
    let Component { name, facts, .. } = component;
    let socket = facts.get(&[SOCKET]).filter(|socket| socket.text() != Some("None"));
    let (bone, bone_source) = match socket {
        Some(socket @ Fact { value: Some(Value::Name(bone)), .. }) => (bone.as_str(), socket.origin.clone()),
        None if component.is_declared => {
            notes.push(format!("skipped {name}: it is attached to no bone"));
            return Ok(None);
        }
        _ if name == "blanket" => ("backpack", "assumed: the course has it there".to_owned()),
        _ => (name.as_str(), "assumed: the box's own name".to_owned()),
    };
    let mut reader = Reader { notes };
    let (scale, scale_source) = reader.triple(facts, "RelativeScale3D", 1.0)?;
    let scale = scale.abs();
    let (form, size_source) = match component.base.as_str() {
        "BoxComponent" => {
            let (extent, source) = reader.triple(facts, "BoxExtent", 32.0)?;
            (Form::of_box(extent, scale), source)
        }
        "SphereComponent" => {
            let (radius, source) = reader.size(facts, "SphereRadius", 32.0)?;
            (Form::of_sphere(radius, scale), source)
        }
        _ => {
            let (radius, of_radius) = reader.size(facts, "CapsuleRadius", 22.0)?;
            let (half_height, of_height) = reader.size(facts, "CapsuleHalfHeight", 44.0)?;
            (Form::of_capsule(radius, half_height, scale), format!("{of_radius}; {of_height}"))
        }
    };
    let (location, location_source) = reader.triple(facts, "RelativeLocation", 0.0)?;
    let (angles, rotation_source) = reader.triple(facts, "RelativeRotation", 0.0)?;
    let mut shape = Shape::new(name, bone, form, location, Rotator::new(angles.x, angles.y, angles.z));
    shape.has_no_socket = socket.is_none();
    shape.sources.bone = bone_source;
    shape.sources.group = "assumed: by its name".to_owned();
    shape.sources.size =
        if scale_source == ENGINE { size_source } else { format!("{size_source}, times {scale_source}") };
    shape.sources.location = location_source;
    shape.sources.rotation = rotation_source;
    Ok(Some(shape))
}

/// Gives each value with where it came from, and notes those that it cannot read.
struct Reader<'a> {
    notes: &'a mut Vec<String>,
}

impl Reader<'_> {
    fn triple(&mut self, facts: &Facts, name: &str, usual: f32) -> Result<(Vector3<f32>, String), FileError> {
        let Some(fact) = facts.get(&[name]) else { return Ok((Vector3::repeat(usual), ENGINE.to_owned())) };
        let numbers = match fact.value {
            Some(Value::Triple(numbers)) => numbers,
            Some(Value::Number(number)) => [number; 3],
            _ => {
                self.notes.push(format!("{} is not a literal, and was not read", fact.source()));
                return Ok((Vector3::repeat(usual), ENGINE.to_owned()));
            }
        };
        if !numbers.iter().all(|number| number.abs() <= MAX_NUMBER) {
            return Err(FileError::new(format_args!("{} must be from -{MAX_NUMBER} to {MAX_NUMBER}", fact.source())));
        }
        Ok((Vector3::from(numbers).cast(), fact.source()))
    }

    fn size(&mut self, facts: &Facts, name: &str, usual: f32) -> Result<(f32, String), FileError> {
        self.triple(facts, name, usual).map(|(same, source)| (same.x.abs(), source))
    }

    /// Unreal places the mesh from the middle of the capsule, and a rig from the feet.
    fn placement(&mut self, mesh: &Facts, capsule: &Facts) -> Result<Placement, FileError> {
        let (half_height, of_height) = self.size(capsule, "CapsuleHalfHeight", HALF_HEIGHT)?;
        let (location, of_location) = self.triple(mesh, "RelativeLocation", 0.0)?;
        let (angles, rotation_source) = self.triple(mesh, "RelativeRotation", 0.0)?;
        Ok(Placement {
            location: location + Vector3::z() * half_height,
            location_source: format!("the mesh's {of_location}, plus the capsule's half height ({of_height})"),
            rotation: Rotator::new(angles.x, angles.y, angles.z),
            rotation_source: format!("the mesh's {rotation_source}"),
        })
    }
}
