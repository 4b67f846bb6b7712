//! `--level`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use hitreg::files::unknown;

use super::output;
use crate::Rules;
use crate::level::{Arena, MovementSettings};

/// In heights of a player: the least and the most that a level is likely to be across.
const LIKELY_WIDTH: [f32; 2] = [4.0, 1500.0];
/// Square metres that a few players need.
const LEAST_AREA: f32 = 30.0;

/// A built-in level or a file. It warns of a size that makes no sense for a person.
pub(super) fn load(level: &Path, scale: Option<f32>, player: &MovementSettings) -> Result<Arena, Box<dyn Error>> {
    match level.to_str().and_then(Arena::named) {
        Some(_) if scale.is_some() => return Err("--level-scale: a built-in level has its own scale".into()),
        Some(arena) => return Ok(arena),
        None if level.extension().is_none() => {
            let choices = "yard, tower, train, or a .glb, .gltf, .obj or .toml file";
            return Err(format!("--level: there is no level named {level:?}; choose {choices}").into());
        }
        None => {}
    }
    let arena = Arena::load(level, scale)?;
    arena.warnings().iter().for_each(|warning| output::aside("warning", &warning.to_string()));
    if let Some((mesh, paths)) = arena.mesh().zip(arena.paths(player)) {
        let size = mesh.bounds().extents();
        let width = size.truncate().max_element() / player.height;
        let is_small = !arena.has_floor() && (width < LIKELY_WIDTH[0] || paths.open_area() < LEAST_AREA);
        if is_small || width > LIKELY_WIDTH[1] {
            let [x, y, z] = (size / 100.0).to_array();
            let room =
                format!("{x:.1} by {y:.1} m and {z:.1} m high, with {:.0} square metres to walk on", paths.open_area());
            let warning = format!("{} is {room}; if that is wrong, give --level-scale", level.display());
            output::aside("warning", &warning);
        }
    }
    Ok(arena)
}

/// Warns of each surface that one of `weapons` names, and that the level lacks.
pub(super) fn check_surfaces(rules: &Rules, weapons: &[String]) {
    let known: BTreeSet<String> = rules.arena.surfaces().map(str::to_ascii_lowercase).collect();
    for weapon in weapons.iter().filter_map(|name| rules.weapons.get(name)) {
        for surface in weapon.named_surfaces().filter(|&surface| !known.contains(surface)) {
            let cause = unknown("surface", surface, known.iter().map(String::as_str));
            output::aside("warning", &format!("{}: on this level {cause}", &weapon.name));
        }
    }
}
