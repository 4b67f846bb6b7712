//! The level file.

use std::path::Path;

use hitreg::FileError;
use hitreg::files::{self, Entry, Keys};
use hitreg::unreal::Rotator;

use super::arena::Arena;
use super::block::Block;
use super::doubts::{self, LEAST_LIKELY, MAX_DOUBTS};
use super::mesh::{Mesh, MeshBuilder};
use super::mover::{Mover, Route};
use super::scenery::{Scenery, Spawn};

const VERSION: u32 = 1;
const MAX_FILE_MIB: u64 = 1;
const MAX_MOVERS: usize = 64;
const XYZ: [&str; 3] = ["x", "y", "z"];

impl Arena {
    /// The built-in level called `name`: `yard`, `tower` or `train`. Case is ignored.
    pub fn named(name: &str) -> Option<Self> {
        let text = match name.to_ascii_lowercase().as_str() {
            "yard" => return Some(Self::with_cover()),
            "tower" => include_str!("tower.toml"),
            "train" => include_str!("train.toml"),
            _ => return None,
        };
        Some(Self::from_toml(text).expect("the built-in levels are valid"))
    }

    /// Reads a level's TOML, or a `.glb`, `.gltf` or `.obj` with Y up, of up to 4,000,000 triangles.
    ///
    /// `scale` is the centimetres to one unit of the mesh. By default it is what the TOML says, or else 100 for glTF
    /// and 1 for OBJ. `docs/levels.md` has the format.
    pub fn load(path: impl AsRef<Path>, scale: Option<f32>) -> Result<Self, FileError> {
        let path = path.as_ref();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let read = |text: &str| parse(text, path.parent().unwrap_or(path), scale);
            let mut scenery = files::load(path, MAX_FILE_MIB, read)?;
            scenery.sources.push(path.to_owned());
            scenery.doubts = scenery.doubts.into_iter().map(|doubt| doubt.in_file(path)).collect();
            return Ok(scenery.into());
        }
        let mut builder = MeshBuilder::default();
        builder.add_file(path, scale)?;
        Scenery::of(builder).map(Into::into).map_err(|error| error.in_file(path))
    }

    /// The first of the probable mistakes in its level file, such as a spawn in a wall.
    pub fn warnings(&self) -> &[FileError] {
        &self.scenery.doubts
    }

    /// Reads a level file's text. Any mesh is relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self, FileError> {
        parse(text, Path::new(""), None).map(Into::into)
    }
}

impl Scenery {
    fn of(mut builder: MeshBuilder) -> Result<Self, FileError> {
        let sources = std::mem::take(&mut builder.sources);
        let mesh = builder.build().ok_or_else(|| FileError::new("it has no triangle with any area"))?;
        Ok(Self { mesh: Some(mesh), has_floor: false, sources, ..Self::default() })
    }
}

fn parse(text: &str, folder: &Path, scale: Option<f32>) -> Result<Scenery, FileError> {
    let mut file = Keys::parse(text)?;
    file.version(VERSION)?;
    let has_floor = file.flag("floor")?.unwrap_or(false);
    let mut builder = MeshBuilder::default();
    add_mesh(&mut file, folder, scale, &mut builder)?;
    let surfaces = file.names_by_name("surfaces")?;
    let boxes = file.tables("box")?;
    let movers = file.tables("mover")?;
    let spawns = file.tables("spawn")?;
    file.finish("a level")?;
    let mut scenery = Scenery { has_floor, sources: std::mem::take(&mut builder.sources), ..Scenery::default() };
    boxes.into_iter().try_for_each(|keys| add_box(keys, &mut builder, &mut scenery.doubts).map(drop))?;

    scenery.mesh = builder.build();
    if !has_floor && scenery.mesh.is_none() {
        return Err(FileError::new("a level needs a `mesh`, a [[box]] or `floor = true`"));
    }
    name_surfaces(&file, surfaces, scenery.mesh.as_mut())?;
    for keys in movers {
        if scenery.movers.len() == MAX_MOVERS {
            return Err(keys.error(format_args!("a level takes up to {MAX_MOVERS} movers")));
        }
        add_mover(keys, folder, &mut scenery)?;
    }
    spawns.into_iter().try_for_each(|keys| add_spawn(keys, &mut scenery))?;
    Ok(scenery)
}

fn add_mesh(keys: &mut Keys, folder: &Path, scale: Option<f32>, builder: &mut MeshBuilder) -> Result<(), FileError> {
    let written = keys.number("scale", 1e-3..=1e6)?.map(|scale| scale as f32);
    let Some(path) = keys.path("mesh")? else { return Ok(()) };
    builder.add_file(&folder.join(path), scale.or(written)).map_err(|error| keys.error_at(keys.offset(), error))
}

/// Returns the box or its steps, with their surface.
fn add_box(
    mut keys: Keys,
    builder: &mut MeshBuilder,
    doubted: &mut Vec<FileError>,
) -> Result<Vec<(Block, String)>, FileError> {
    let location = keys.triple("location", XYZ)?.unwrap_or_default();
    let extent = keys.triple("extent", XYZ)?;
    let extent = keys.required(extent);
    if doubted.len() < MAX_DOUBTS {
        doubts::of_extent(&mut keys, extent);
        doubted.append(&mut keys.take_doubts());
    }
    let [pitch, yaw, roll] = keys.triple("rotation", ["pitch", "yaw", "roll"])?.unwrap_or_default();
    let steps = keys.count("steps", 1..=64)?.unwrap_or(1);
    let surface = keys.name("surface")?.unwrap_or_default();
    keys.finish("a box")?;
    if extent.iter().any(|&half| half <= 0.0) {
        return Err(keys.error("a box's `extent` is its half sizes, which must be above 0"));
    }
    let blocks: Vec<Block> =
        Block::new(location.into(), extent.into(), Rotator::new(pitch, yaw, roll)).steps(steps).collect();
    let mut triangles = blocks.iter().flat_map(|block| block.triangles());
    triangles.try_for_each(|triangle| builder.add(&surface, triangle)).map_err(|error| keys.error(error))?;
    Ok(blocks.iter().map(|&block| (block, surface.clone())).collect())
}

fn name_surfaces(file: &Keys, surfaces: Vec<Entry<String>>, mesh: Option<&mut Mesh>) -> Result<(), FileError> {
    let materials = mesh.map_or(&mut [][..], |mesh| &mut mesh.materials);
    let given = materials.to_vec();
    for Entry { name, value, offset } in surfaces {
        let mut named =
            given.iter().zip(&mut *materials).filter(|(given, _)| given.eq_ignore_ascii_case(&name)).peekable();
        if named.peek().is_none() {
            return Err(file.error_at(offset, files::unknown("material", &name, given.iter().map(String::as_str))));
        }
        named.for_each(|(_, material)| material.clone_from(&value));
    }
    Ok(())
}

fn add_mover(mut keys: Keys, folder: &Path, scenery: &mut Scenery) -> Result<(), FileError> {
    let name = keys.name("name")?;
    let name = keys.required(name);
    let path = keys.triples("path", XYZ)?;
    let path = keys.required(path);
    let speed = keys.centimetres("speed", 1.0..=10_000.0, LEAST_LIKELY)?;
    let speed = keys.required(speed);
    scenery.doubts.append(&mut keys.take_doubts());
    let wait = keys.number("wait", 0.0..=3600.0)?.unwrap_or(0.0);
    let loops = keys.flag("loops")?.unwrap_or(false);
    let turns = keys.flag("turns")?.unwrap_or(false);
    let mut builder = MeshBuilder::default();
    add_mesh(&mut keys, folder, None, &mut builder)?;
    let box_tables = keys.tables("box")?;
    keys.finish("a mover")?;
    if scenery.movers.iter().any(|other| other.name.eq_ignore_ascii_case(&name)) {
        return Err(keys.error(format_args!("two movers are named {name:?} (names ignore case)")));
    }
    let mut route =
        Route::new(&path, loops).ok_or_else(|| keys.error("a mover's `path` needs two different points"))?;
    (route.speed, route.wait, route.turns) = (speed, wait, turns);

    scenery.sources.append(&mut builder.sources);
    let mesh = builder.build();
    let mut whole = MeshBuilder::default();
    mesh.iter().flat_map(Mesh::triangles).try_for_each(|triangle| whole.add("", triangle))?;
    let boxes = box_tables.into_iter().map(|keys| add_box(keys, &mut whole, &mut scenery.doubts));
    let boxes = boxes.collect::<Result<Vec<_>, _>>()?.concat();
    let whole = whole.build().ok_or_else(|| keys.error("a mover needs a `mesh` or a [[mover.box]]"))?;
    scenery.movers.push(Mover::new(name, route, boxes, mesh, whole).map_err(|error| keys.error(error))?);
    Ok(())
}

fn add_spawn(mut keys: Keys, scenery: &mut Scenery) -> Result<(), FileError> {
    let location = keys.triple("location", XYZ)?;
    let feet = keys.required(location).into();
    let name = keys.name("on")?;
    keys.finish("a spawn")?;
    if name.is_none() && scenery.doubts.len() < MAX_DOUBTS {
        doubts::of_spawn(&mut keys, feet, scenery);
        scenery.doubts.append(&mut keys.take_doubts());
    }
    let movers = &scenery.movers;
    let find = |name: String| {
        let unknown = || keys.error(files::unknown("mover", &name, movers.iter().map(|mover| mover.name.as_str())));
        movers.iter().position(|mover| mover.name.eq_ignore_ascii_case(&name)).ok_or_else(unknown)
    };
    scenery.spawns.push(Spawn { feet, mover: name.map(find).transpose()? });
    Ok(())
}
