//! Loading a scene into the library's own history.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use hitreg::hecs::{Entity, World};
use hitreg::limits::{MAX_HITBOXES, MAX_WINDOW_SECONDS};
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld};
use hitreg::unreal::Rotator;
use hitreg::{
    Ballistics, BoxInformation, FileError, Hitbox, LagCompensation, Layout, ServerTime, Settings, Timeline, Window,
    files,
};

use super::request::{Request, RequestKind};
use crate::lab::reading::json::{Json, MAX_NAME_BYTES, Node, last_segment};
use crate::level::{Landmarks, Mesh, MeshBuilder};

const VERSION: f64 = 1.0;
const MAX_FILE_MIB: u64 = 64;
const MAX_CHARACTERS: usize = 1024;
const MAX_WALLS: usize = 10_000;
const MAX_IGNORED_KEYS: usize = 64;

/// Recorded frames and the score requests to judge against them. `docs/formats.md` gives the format.
pub struct Scene {
    /// It is empty until judging begins, since the window depends on who judges.
    pub(super) timeline: Timeline,
    pub(super) world: World,
    pub(super) now: ServerTime,
    pub(super) max_record_time: Option<f64>,
    /// Whether it says how long a projectile flies.
    pub(super) has_sim_time: bool,
    pub(super) physics: PhysicsWorld,
    pub(super) mesh: Option<Mesh>,
    pub(super) landmarks: Landmarks,
    /// The files that were read for its level.
    #[cfg_attr(not(feature = "command"), expect(dead_code, reason = "only the command writes files"))]
    pub(crate) sources: Vec<PathBuf>,
    /// By lower-case name.
    pub(super) entities: HashMap<String, Entity>,
    pub(super) names: HashMap<Entity, String>,
    pub(super) claims: Vec<Claim>,
    /// The first keys in its text that mean nothing there, sorted. One may be a misspelling.
    pub(crate) ignored_keys: Vec<String>,
}

pub(super) struct Claim {
    pub(super) victims: Vec<String>,
    pub(super) shooter: Option<String>,
    pub(super) hit_time: ServerTime,
    pub(super) stepped_from: Option<ServerTime>,
    pub(super) request: Request,
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Scene").field("requests", &self.claims.len()).finish_non_exhaustive()
    }
}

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
        let ballistics = root.optional("projectile")?.map_or(Ok(Ballistics::UNREAL), |node| ballistics(&node))?;
        let mut physics = walls(&root)?;
        let mut level = level(&root, folder)?;
        let sources = std::mem::take(&mut level.sources);
        let mesh = level.build();
        let collider = mesh.as_ref().map(|mesh| insert(&mut physics, ColliderBuilder::new(mesh.shape.clone())));
        let mut scene = Self {
            timeline: timeline(&root)?,
            world: World::new(),
            now: ServerTime::default(),
            max_record_time: root.optional("maxRecordTime")?.map(|window| window.number()).transpose()?,
            has_sim_time: root
                .optional("projectile")?
                .is_some_and(|node| matches!(node.optional("maxSimTime"), Ok(Some(_)))),
            physics,
            mesh,
            landmarks: Landmarks { floor: None, mesh: collider },
            sources,
            entities: HashMap::new(),
            names: HashMap::new(),
            ignored_keys: Vec::new(),
            claims: root.get("requests")?.items()?.map(|node| claim(&node, ballistics)).collect::<Result<_, _>>()?,
        };
        scene.add_characters(&root.get("characters")?)?;
        scene.ignored_keys = json.unread_keys(MAX_IGNORED_KEYS);
        Ok(scene)
    }

    fn add_characters(&mut self, characters: &Node) -> Result<(), FileError> {
        let mut now = None::<f64>;
        for node in characters.items()? {
            if self.entities.len() == MAX_CHARACTERS {
                return Err(characters.error(format_args!("has more than {MAX_CHARACTERS} characters")));
            }
            let name = node.get("name")?.text()?.to_owned();
            check_name(&name, &node)?;
            let component = history(&node.get("frameHistory")?)?;
            now = component.frames().map(|frame| frame.time().0).chain(now).reduce(f64::max);
            let entity = self.world.spawn((component,));
            if self.entities.insert(key_of(&name), entity).is_some() {
                return Err(node.error(format_args!("two characters are named {name:?} (names ignore case)")));
            }
            self.names.insert(entity, name);
        }
        self.now = ServerTime(now.ok_or_else(|| characters.error("has no frames"))?);
        Ok(())
    }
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

fn timeline(root: &Node) -> Result<Timeline, FileError> {
    let Some(window) = root.optional("maxRecordTime")? else { return Ok(Timeline::default()) };
    let mut settings = Settings::default();
    settings.max_record_time = Window::Seconds(window.number()?);
    Timeline::new(settings).map_err(|_| window.error(format_args!("must be from 0 to {MAX_WINDOW_SECONDS} seconds")))
}

fn walls(root: &Node) -> Result<PhysicsWorld, FileError> {
    let mut physics = PhysicsWorld::new();
    if let Some(walls) = root.optional("walls")? {
        if walls.items()?.count() > MAX_WALLS {
            return Err(walls.error(format_args!("has more than {MAX_WALLS} walls")));
        }
        for wall in walls.items()? {
            let wall = box_information(&wall)?;
            let collider = ColliderBuilder::cuboid(wall.extent.x, wall.extent.y, wall.extent.z);
            insert(&mut physics, collider.position(wall.pose().into()));
        }
    }
    Ok(physics)
}

/// Straight into the tree: a step would also pair up every two walls that overlap.
fn insert(physics: &mut PhysicsWorld, collider: ColliderBuilder) -> ColliderHandle {
    let handle = physics.insert_collider(collider, None);
    physics.broad_phase.set_aabb(&physics.integration_parameters, handle, physics.colliders[handle].compute_aabb());
    handle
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

fn ballistics(node: &Node) -> Result<Ballistics, FileError> {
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

fn hitbox(name: &str, node: &Node, extent: Vector3<f32>) -> Result<Hitbox, FileError> {
    let Some(shape) = node.optional("shape")? else { return Ok(Hitbox::cuboid(name, extent)) };
    match shape.text()?.to_ascii_lowercase().as_str() {
        "box" => Ok(Hitbox::cuboid(name, extent)),
        "sphere" => Ok(Hitbox::sphere(name, extent.x)),
        "capsule" => Ok(Hitbox::capsule(name, extent.x, extent.z)),
        _ => Err(shape.error("must be box, sphere or capsule")),
    }
}

fn history(node: &Node) -> Result<LagCompensation, FileError> {
    let mut frames =
        node.items()?.map(|frame| Ok((frame.get("time")?.number()?, frame))).collect::<Result<Vec<_>, FileError>>()?;
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some([(time, first), (_, second)]) = frames.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(second.error(format_args!("has the same time as {first}, {time}")));
    }
    let mut layout = Layout::new([]).expect("no hitboxes are a layout");
    let mut component = LagCompensation::new(&layout);
    for (time, frame) in &frames {
        let info = frame.get("hitBoxInfo")?;
        let mut entries: Vec<_> = info.entries()?.take(MAX_HITBOXES + 1).collect();
        entries.iter().try_for_each(|(name, _)| check_name(name, &info))?;
        // A map's order means nothing, and may differ from frame to frame.
        entries.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
        let boxes = entries.iter().map(|(_, node)| box_information(node)).collect::<Result<Vec<_>, _>>()?;
        if !layout.hitboxes().iter().map(Hitbox::name).eq(entries.iter().map(|&(name, _)| name)) {
            let hitboxes = entries.iter().zip(&boxes).map(|((name, node), placed)| hitbox(name, node, placed.extent));
            layout = Layout::new(hitboxes.collect::<Result<Vec<_>, _>>()?).map_err(|error| info.error(error))?;
            component.set_layout(&layout);
        }
        // The first frame of a layout gives its shapes, but a later one may repeat them.
        entries.iter().try_for_each(|(_, node)| node.optional("shape").map(drop))?;
        if frame.optional("teleported")?.map_or(Ok(false), |flag| flag.flag())? {
            component.teleport();
        }
        // A scene has no root, so the middle of the boxes stands in.
        let root = boxes.iter().map(|placed| placed.location.coords / boxes.len() as f32).sum::<Vector3<f32>>();
        component
            .pose(root, &boxes)
            .and_then(|()| component.save_frame(ServerTime(*time)))
            .map_err(|error| frame.error(error))?;
    }
    Ok(component)
}

fn claim(node: &Node, ballistics: Ballistics) -> Result<Claim, FileError> {
    let point = |node: Node| node.vector().map(Point3::from);
    let name = |node: Node| node.text().map(key_of);
    let one_victim = || Ok::<_, FileError>(vec![name(node.get("hitCharacter")?)?]);
    let rpc = node.get("rpc")?;
    let (victims, kind) = match name(rpc)?.trim_end_matches("_implementation") {
        "serverscorerequest" => (one_victim()?, RequestKind::Hitscan(point(node.get("hitLocation")?)?)),
        "projectileserverscorerequest" => {
            let step = |node: Node| {
                Some(node.number()?)
                    .filter(|&step| f64::from(step as u32) == step)
                    .ok_or_else(|| node.error("must be a whole number from 0"))
            };
            let last_step = node.optional("lastStep")?.map(step).transpose()?.map(|step| step as u32);
            (
                one_victim()?,
                RequestKind::Projectile {
                    initial_velocity: node.get("initialVelocity")?.vector()?,
                    ballistics,
                    last_step,
                },
            )
        }
        "shotgunserverscorerequest" => (
            node.get("hitCharacters")?.items()?.map(name).collect::<Result<_, _>>()?,
            RequestKind::Shotgun(node.get("hitLocations")?.items()?.map(point).collect::<Result<_, _>>()?),
        ),
        _ => {
            return Err(
                rpc.error("must be ServerScoreRequest, ProjectileServerScoreRequest or ShotgunServerScoreRequest")
            );
        }
    };
    let request = Request { trace_start: point(node.get("traceStart")?)?, kind };
    let stepped_from = node.optional("steppedFrom")?.map(|time| time.number().map(ServerTime)).transpose()?;
    let shooter = node.optional("shooter")?.map(name).transpose()?;
    Ok(Claim { victims, shooter, hit_time: ServerTime(node.get("hitTime")?.number()?), stepped_from, request })
}
