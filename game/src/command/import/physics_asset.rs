//! The shapes of a physics asset or of copied components, from an asset, Unreal text or FModel JSON.

use std::collections::HashMap;
use std::path::Path;

use hitreg::nalgebra::Vector3;
use hitreg::unreal::Rotator;
use hitreg::{FileError, files};

use super::class::CAPSULE;
use super::rig_draft::{Form, RigDraft, Shape};
use super::t3d::{self, Object};
use super::uasset::{Package, Value};
use crate::lab::reading::json::{Json, MAX_NAME_BYTES, Node, last_segment};

const SIZES: [&str; 4] = ["BoxExtent", "SphereRadius", "CapsuleRadius", "CapsuleHalfHeight"];
const XYZ: [&str; 3] = ["X", "Y", "Z"];

const MAX_FILE_MIB: u64 = 64;
const MAX_EXPORTS: usize = 100_000;
/// Each gets a note, which repeats its names.
const MAX_SKIPPED: usize = 10_000;

impl RigDraft {
    /// Reads a physics asset's T3D, copied components or FModel JSON, of at most 64 MiB in UTF-8 or UTF-16.
    pub(crate) fn load_unreal(path: impl AsRef<Path>) -> Result<Self, FileError> {
        files::load(path.as_ref(), MAX_FILE_MIB, Self::from_unreal)
    }

    /// The package's objects are read as FModel would export them.
    pub(super) fn of_physics_asset(package: &Package) -> Result<Self, FileError> {
        let mut exports = Vec::new();
        for export in &package.exports {
            if ["PhysicsAsset", "SkeletalBodySetup", "BodySetup"].contains(&package.class_of(export)) {
                let properties = Value::Members(package.properties(export)?).to_json("");
                exports.push(serde_json::json!({"Name": export.name, "Properties": properties}));
            }
        }
        Ok(Self { is_exact: true, ..Self::from_unreal(&serde_json::Value::from(exports).to_string())? })
    }

    /// As [`load_unreal`](Self::load_unreal), from text.
    pub(crate) fn from_unreal(text: &str) -> Result<Self, FileError> {
        let mut draft = Self::default();
        read(text, &mut draft)?;
        draft.finished("it has no box, sphere or capsule")
    }
}

fn read(text: &str, draft: &mut RigDraft) -> Result<(), FileError> {
    if Json::starts(text) {
        read_fmodel(&Json::parse(text)?.root(), draft)
    } else {
        read_t3d(&t3d::parse(text)?, draft)
    }
}

fn read_fmodel(root: &Node, draft: &mut RigDraft) -> Result<(), FileError> {
    let is_bare = |export: &Node| matches!(export.optional("Properties"), Ok(None));
    let exports: Vec<Node> = root.one_or_many().filter(|export| !is_bare(export)).take(MAX_EXPORTS + 1).collect();
    if exports.len() > MAX_EXPORTS {
        return Err(FileError::new(format_args!("it has over {MAX_EXPORTS} exports")));
    }
    let mut order = HashMap::new();
    let mut bodies = Vec::new();
    for export in &exports {
        let Some(properties) = export.optional("Properties")? else { continue };
        if let Some(list) = properties.optional("SkeletalBodySetups")? {
            for (index, reference) in list.items()?.enumerate() {
                order.insert(last_segment(reference.get("ObjectName")?.text()?).to_owned(), index);
            }
        }
        if properties.optional("AggGeom")?.is_some() {
            bodies.push((export.get("Name")?.text()?.to_owned(), properties));
        }
    }
    bodies.sort_by_key(|(name, _)| order.get(name).copied().unwrap_or(usize::MAX));
    for (_, body) in &bodies {
        let switches = ["DefaultInstance", "CollisionReponse"].map(|key| body.optional(key).ok().flatten());
        let is_off = switches.iter().flatten().any(is_switched_off);
        read_body(body.get("BoneName")?.text()?, &body.get("AggGeom")?, is_off, draft)?;
    }
    Ok(())
}

fn read_t3d(objects: &[Object], draft: &mut RigDraft) -> Result<(), FileError> {
    let mut order = HashMap::new();
    for (owner, property) in objects
        .iter()
        .enumerate()
        .flat_map(|(owner, object)| object.properties.iter().map(move |property| (owner, property)))
    {
        let key = property.key.to_ascii_lowercase();
        let index =
            key.strip_prefix("skeletalbodysetups(").and_then(|index| index.strip_suffix(')')?.parse::<usize>().ok());
        order.extend(index.map(|index| ((Some(owner), last_segment(property.text)), index)));
    }
    let mut objects: Vec<&Object> = objects.iter().collect();
    objects.sort_by_key(|object| order.get(&(object.parent, object.name)).copied().unwrap_or(usize::MAX));
    for object in objects {
        // A component has a body of its own, with no bone, which only repeats it.
        if let Some((bone, shapes)) = object.property("BoneName").zip(object.property("AggGeom")) {
            let switches = ["DefaultInstance", "CollisionReponse"].map(|key| object.property(key));
            let is_off =
                switches.iter().flatten().any(|switch| switch.read(|node| Ok(is_switched_off(node))) == Ok(true));
            shapes.read(|shapes| read_body(bone.text.trim_matches('"'), shapes, is_off, draft))?;
        } else {
            read_component(object, draft)?;
        }
    }
    Ok(())
}

/// Whether a shape, a body's instance or its response (which Unreal spells `CollisionReponse`) keeps traces out.
fn is_switched_off(node: &Node) -> bool {
    let setting = node.optional("CollisionEnabled").ok().flatten().unwrap_or(*node);
    setting
        .text()
        .is_ok_and(|text| ["NoCollision", "PhysicsOnly", "BodyCollision_Disabled"].contains(&last_segment(text)))
}

fn read_body(bone: &str, shapes: &Node, is_off: bool, draft: &mut RigDraft) -> Result<(), FileError> {
    // Unreal's text writes an empty list as it does an empty struct.
    let is_empty = |list: &Node| list.entries().is_ok_and(|mut entries| entries.next().is_none());
    for (kind, list) in shapes.entries()?.filter(|(_, list)| !is_empty(list)) {
        if bone.len().max(kind.len()) > MAX_NAME_BYTES {
            return Err(shapes.error(format_args!("its bone or a key has a name of over {MAX_NAME_BYTES} bytes")));
        }
        for element in list.items()? {
            if draft.notes.len() > MAX_SKIPPED {
                return Err(too_many_skipped());
            }
            if is_off || is_switched_off(&element) {
                draft.notes.push(format!("skipped a shape on {bone}: it has no collision"));
            } else if let Some(form) = form(kind, &element, bone, draft)? {
                let name = element.optional("Name")?.and_then(|name| name.text().ok().map(str::to_owned));
                let location =
                    element.written("Center")?.map(|centre| parts(&centre, XYZ, 0.0)).transpose()?.unwrap_or_default();
                // Engines before 4.17 call it an orientation.
                let rotation = element.written("Rotation")?.or(element.optional("Orientation")?.filter(is_rotator));
                let rotation = rotation.map(|rotation| rotator(&rotation)).transpose()?.unwrap_or_default();
                draft.add(Shape::new(
                    name.filter(|name| name != "None").as_deref().unwrap_or(bone),
                    bone,
                    form,
                    location,
                    rotation,
                ))?;
            }
        }
    }
    Ok(())
}

fn form(kind: &str, element: &Node, bone: &str, draft: &mut RigDraft) -> Result<Option<Form>, FileError> {
    let size = |key: &str| element.written(key)?.map_or(Ok(1.0), |node| size(&node));
    Ok(Some(match kind.to_ascii_lowercase().as_str() {
        "boxelems" => Form::Box(Vector3::new(size("X")?, size("Y")?, size("Z")?) / 2.0),
        "sphereelems" => Form::Sphere(size("Radius")?),
        "sphylelems" => Form::Capsule { radius: size("Radius")?, length: size("Length")? },
        "taperedcapsuleelems" => {
            let radius = size("Radius0")?.max(size("Radius1")?);
            draft
                .notes
                .push(format!("a tapered capsule on {bone} became a plain one, with its larger radius of {radius}"));
            Form::Capsule { radius, length: size("Length")? }
        }
        other => {
            let what = if other == "convexelems" { "a convex hull".to_owned() } else { format!("one of {kind}") };
            draft.notes.push(format!("skipped {what} on {bone}: a hitbox is a box, sphere or capsule"));
            return Ok(None);
        }
    }))
}

/// A component's collision is not looked at: the original keeps its boxes switched off except in a rewind.
fn read_component(object: &Object, draft: &mut RigDraft) -> Result<(), FileError> {
    let number = |key: &str, default: f32| object.property(key).map_or(Ok(default), |property| property.read(size));
    let vector = |key: &str, default: f32| {
        object
            .property(key)
            .map_or(Ok(Vector3::repeat(default)), |property| property.read(|node| parts(node, XYZ, default)))
    };
    if object.name.eq_ignore_ascii_case(CAPSULE) {
        return Ok(());
    }
    let scale = || vector("RelativeScale3D", 1.0).map(|scale| scale.abs());
    let form = match object.class.to_ascii_lowercase().as_str() {
        "boxcomponent" => Form::of_box(vector("BoxExtent", 32.0)?, scale()?),
        "spherecomponent" => Form::of_sphere(number("SphereRadius", 32.0)?, scale()?),
        "capsulecomponent" => {
            Form::of_capsule(number("CapsuleRadius", 22.0)?, number("CapsuleHalfHeight", 44.0)?, scale()?)
        }
        class => {
            draft.notes.extend(
                class.ends_with("component").then(|| format!("skipped {}: it is a {}", object.name, object.class)),
            );
            return Ok(());
        }
    };
    let name = object.name.trim_end_matches("_GEN_VARIABLE");
    let has_size = SIZES.iter().any(|key| object.property(key).is_some());
    if !has_size && object.archetype.contains("/Game/") {
        let advice = "import the Blueprint's .uasset, or copy the components from within the Blueprint";
        draft.notes.insert(0, format!("skipped {name}: its sizes are inherited, and not in this file; {advice}"));
        return if draft.notes.len() > MAX_SKIPPED { Err(too_many_skipped()) } else { Ok(()) };
    }
    let socket = object.property("AttachSocketName").map(|socket| socket.text.trim_matches('"'));
    let socket = socket.filter(|&socket| socket != "None");
    if socket.is_none() {
        draft.notes.push(format!("{name} has no bone in this file, so it goes on the bone that its name gives"));
    }
    let rotation = object.property("RelativeRotation").map(|property| property.read(rotator)).transpose()?;
    let shape =
        Shape::new(name, socket.unwrap_or(name), form, vector("RelativeLocation", 0.0)?, rotation.unwrap_or_default());
    draft.add(Shape { has_no_socket: socket.is_none(), ..shape })
}

fn too_many_skipped() -> FileError {
    FileError::new(format_args!("over {MAX_SKIPPED} of its shapes cannot be hitboxes"))
}

fn bounded(node: &Node, least: f64) -> Result<f32, FileError> {
    let number = Some(node.number()?).filter(|number| (least..=1e6).contains(number));
    number.map(|number| number as f32).ok_or_else(|| node.error(format_args!("must be from {least} to 1000000")))
}

fn size(node: &Node) -> Result<f32, FileError> {
    bounded(node, 0.0)
}

/// Unreal leaves out a part that has its default.
fn parts(node: &Node, keys: [&str; 3], default: f32) -> Result<Vector3<f32>, FileError> {
    let part = |key: &str| node.written(key)?.map_or(Ok(default), |part| bounded(&part, -1e6));
    Ok(Vector3::new(part(keys[0])?, part(keys[1])?, part(keys[2])?))
}

fn is_rotator(node: &Node) -> bool {
    matches!(node.optional("Pitch"), Ok(Some(_)))
}

fn rotator(node: &Node) -> Result<Rotator, FileError> {
    parts(node, ["Pitch", "Yaw", "Roll"], 0.0).map(|angles| Rotator::new(angles.x, angles.y, angles.z))
}
