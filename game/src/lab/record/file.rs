//! The scene file.

use std::collections::HashMap;
use std::path::Path;

use hitreg::hecs::Entity;
use hitreg::limits::{MAX_HITBOXES, MAX_WINDOW_SECONDS};
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::record::{RequestKind, SceneJudge, SceneRequest};
use hitreg::unreal::Rotator;
use hitreg::{Ballistics, BoxInformation, FileError, HitboxShape, ServerTime, files};

use super::scene::Scene;
use crate::lab::reading::json::{Json, MAX_NAME_BYTES, Node, last_segment};
use crate::level::MeshBuilder;

const VERSION: f64 = 1.0;
const MAX_FILE_MIB: u64 = 64;
const MAX_CHARACTERS: usize = 1024;
const MAX_WALLS: usize = 10_000;
const MAX_IGNORED_KEYS: usize = 64;

/// Each character, under the [key](key_of) of its name.
type Characters = HashMap<String, Entity>;

impl Scene {
    /// Reads a file of at most 64 MiB, in UTF-8 or UTF-16.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        files::load(path, MAX_FILE_MIB, |text| Self::parse(text, path.parent().unwrap_or(path)))
    }

    /// Reads a scene's text. Any level is relative to the working folder.
    pub fn from_json(text: &str) -> Result<Self, FileError> {
        Self::parse(text, Path::new(""))
    }

    fn parse(text: &str, folder: &Path) -> Result<Self, FileError> {
        let json = Json::parse(text)?;
        let root = json.root();
        if let Some(version) = root.optional("version")?
            && version.number()? != VERSION
        {
            return Err(version.error(format_args!("this hitreg reads scenes of version {VERSION}")));
        }
        let mut ballistics = Ballistics::UNREAL;
        let mut has_sim_time = false;
        if let Some(projectile) = root.optional("projectile")? {
            ballistics = ballistics_of(&projectile)?;
            has_sim_time = projectile.optional("maxSimTime")?.is_some();
        }
        let mut judge = SceneJudge::default();
        let mut original_sim_time = None;
        if let Some(window) = root.optional("maxRecordTime")? {
            let seconds = window.number()?;
            let out_of_range = |_| window.error(format_args!("must be from 0 to {MAX_WINDOW_SECONDS} seconds"));
            judge.set_window(seconds).map_err(out_of_range)?;
            if seconds > 0.0 && !has_sim_time {
                original_sim_time = Some(seconds);
            }
        }
        add_walls(&root, &mut judge)?;
        let mut level = level(&root, folder)?;
        let sources = std::mem::take(&mut level.sources);
        if let Some(mesh) = level.build() {
            judge.add_mesh(mesh.shape.clone(), move |triangle| mesh.name_of(triangle));
        }
        let characters = add_characters(&root.get("characters")?, &mut judge)?;
        let requests = root.get("requests")?;
        let requests =
            requests.items()?.map(|node| request(&node, &characters, ballistics)).collect::<Result<_, _>>()?;
        Ok(Self { judge, requests, original_sim_time, sources, ignored_keys: json.unread_keys(MAX_IGNORED_KEYS) })
    }
}

fn add_characters(list: &Node, judge: &mut SceneJudge) -> Result<Characters, FileError> {
    let mut characters = Characters::new();
    let mut has_frames = false;
    for node in list.items()? {
        if characters.len() == MAX_CHARACTERS {
            return Err(list.error(format_args!("has more than {MAX_CHARACTERS} characters")));
        }
        let name = node.get("name")?.text()?.to_owned();
        check_name(&name, &node)?;
        let entity = judge.add_character(&name);
        let history = node.get("frameHistory")?;
        add_frames(&history, entity, judge)?;
        has_frames |= history.items()?.next().is_some();
        if characters.insert(key_of(&name), entity).is_some() {
            return Err(node.error(format_args!("two characters are named {name:?} (names ignore case)")));
        }
    }
    if has_frames { Ok(characters) } else { Err(list.error("has no frames")) }
}

fn check_name(name: &str, place: &Node) -> Result<(), FileError> {
    if name.len() > MAX_NAME_BYTES {
        return Err(place.error(format_args!("has a name of over {MAX_NAME_BYTES} bytes")));
    }
    Ok(())
}

/// Unreal writes a character as a reference, which ends in its name.
fn key_of(name: &str) -> String {
    if name.contains('\'') || name.starts_with('/') { last_segment(name) } else { name.trim() }.to_lowercase()
}

fn add_walls(root: &Node, judge: &mut SceneJudge) -> Result<(), FileError> {
    let Some(walls) = root.optional("walls")? else { return Ok(()) };
    if walls.items()?.count() > MAX_WALLS {
        return Err(walls.error(format_args!("has more than {MAX_WALLS} walls")));
    }
    for wall in walls.items()? {
        judge.add_wall(&box_information(&wall)?).map_err(|error| wall.error(error))?;
    }
    Ok(())
}

fn level(root: &Node, folder: &Path) -> Result<MeshBuilder, FileError> {
    let mut builder = MeshBuilder::default();
    if let Some(level) = root.optional("level")? {
        let scale = level.optional("scale")?.map(|scale| scale.number()).transpose()?;
        let path = folder.join(level.get("file")?.text()?.replace('\\', "/"));
        builder.add_file(&path, scale.map(|scale| scale as f32)).map_err(|error| level.error(error))?;
    }
    if let Some(triangles) = root.optional("triangles")? {
        for node in triangles.items()? {
            let corners = node.items()?.take(4).map(|corner| corner.vector().map(Point3::from));
            let corners = corners.collect::<Result<Vec<_>, _>>()?.try_into();
            let corners = corners.map_err(|_| node.error("must be three points"))?;
            builder.add("", corners).map_err(|error| node.error(error))?;
        }
    }
    Ok(builder)
}

fn ballistics_of(node: &Node) -> Result<Ballistics, FileError> {
    let number = |key: &str, default: f64| node.optional(key)?.map_or(Ok(default), |node| node.number());
    let mut ballistics = Ballistics::UNREAL;
    ballistics.radius = number("radius", ballistics.radius.into())? as f32;
    ballistics.sim_frequency = number("simFrequency", ballistics.sim_frequency)?;
    ballistics.max_sim_time = number("maxSimTime", ballistics.max_sim_time)?;
    ballistics.gravity.z = number("gravityZ", ballistics.gravity.z.into())? as f32;
    let steps = hitreg::limits::MAX_PROJECTILE_STEPS;
    ballistics.path(Point3::origin(), Vector3::zeros()).map(|_| ballistics).map_err(|_| {
        node.error(format_args!(
            "needs a radius of 0 or more, and a positive simFrequency and maxSimTime that make at most {steps} steps"
        ))
    })
}

fn box_information(node: &Node) -> Result<BoxInformation, FileError> {
    let extent = node.get("boxExtent")?;
    if extent.vector()?.min() < 0.0 {
        return Err(extent.error("must not be negative"));
    }
    let angles = node.get("rotation")?.triple(["pitch", "yaw", "roll"])?;
    let rotation = Rotator::new(angles.x, angles.y, angles.z).into();
    Ok(BoxInformation { location: node.get("location")?.vector()?.into(), rotation, extent: extent.vector()? })
}

fn shape(hitbox: &Node) -> Result<HitboxShape, FileError> {
    let Some(shape) = hitbox.optional("shape")? else { return Ok(HitboxShape::Box) };
    match shape.text()?.to_ascii_lowercase().as_str() {
        "box" => Ok(HitboxShape::Box),
        "sphere" => Ok(HitboxShape::Sphere),
        "capsule" => Ok(HitboxShape::Capsule),
        _ => Err(shape.error("must be box, sphere or capsule")),
    }
}

fn add_frames(node: &Node, character: Entity, judge: &mut SceneJudge) -> Result<(), FileError> {
    let mut frames =
        node.items()?.map(|frame| Ok((frame.get("time")?.number()?, frame))).collect::<Result<Vec<_>, FileError>>()?;
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some([(time, first), (_, second)]) = frames.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(second.error(format_args!("has the same time as {first}, {time}")));
    }
    for (time, frame) in &frames {
        let info = frame.get("hitBoxInfo")?;
        let mut boxes = Vec::new();
        for (name, hitbox) in info.entries()?.take(MAX_HITBOXES + 1) {
            check_name(name, &info)?;
            boxes.push((name, shape(&hitbox)?, box_information(&hitbox)?));
        }
        let has_teleported = frame.optional("teleported")?.map_or(Ok(false), |flag| flag.flag())?;
        judge.add_frame(character, ServerTime(*time), boxes, has_teleported).map_err(|error| info.error(error))?;
    }
    Ok(())
}

fn step(node: Node) -> Result<u32, FileError> {
    let number = node.number()?;
    if f64::from(number as u32) == number {
        Ok(number as u32)
    } else {
        Err(node.error("must be a whole number from 0"))
    }
}

fn request(node: &Node, characters: &Characters, ballistics: Ballistics) -> Result<SceneRequest, FileError> {
    let point = |node: Node| node.vector().map(Point3::from);
    // An unknown name is no fault of the file: its request is refused.
    let character = |node: Node| node.text().map(|name| *characters.get(&key_of(name)).unwrap_or(&Entity::DANGLING));
    let one_victim = || Ok::<_, FileError>(vec![character(node.get("hitCharacter")?)?]);
    let rpc = node.get("rpc")?;
    let (victims, kind) = match key_of(rpc.text()?).trim_end_matches("_implementation") {
        "serverscorerequest" => (one_victim()?, RequestKind::Hitscan(point(node.get("hitLocation")?)?)),
        "projectileserverscorerequest" => {
            let last_step = node.optional("lastStep")?.map(step).transpose()?;
            let initial_velocity = node.get("initialVelocity")?.vector()?;
            (one_victim()?, RequestKind::Projectile { initial_velocity, ballistics, last_step })
        }
        "shotgunserverscorerequest" => (
            node.get("hitCharacters")?.items()?.map(character).collect::<Result<_, _>>()?,
            RequestKind::Shotgun(node.get("hitLocations")?.items()?.map(point).collect::<Result<_, _>>()?),
        ),
        _ => {
            return Err(
                rpc.error("must be ServerScoreRequest, ProjectileServerScoreRequest or ShotgunServerScoreRequest")
            );
        }
    };
    Ok(SceneRequest {
        victims,
        kind,
        trace_start: point(node.get("traceStart")?)?,
        stepped_from: node.optional("steppedFrom")?.map(|time| time.number().map(ServerTime)).transpose()?,
        shooter: node.optional("shooter")?.map(character).transpose()?,
        hit_time: ServerTime(node.get("hitTime")?.number()?),
    })
}
