//! Warnings about values in a level file that are allowed, but are probably mistakes.

use hitreg::files::Keys;
use hitreg::nalgebra::{Isometry3, Point3, Vector3};

use super::scenery::Scenery;

/// Centimetres, or centimetres a second, below which metres were probably meant.
pub(super) const LEAST_LIKELY: f64 = 10.0;
/// A level in metres would get one for each box, and each takes a pass over the file to find its line.
pub(super) const MAX_DOUBTS: usize = 20;
/// Centimetres of a player's chest: its height, and a radius that any player has.
const CHEST: f32 = 120.0;
const CHEST_RADIUS: f32 = 10.0;
/// Centimetres that a player may be meant to drop from a spawn.
const LONGEST_DROP: f32 = 500.0;

pub(super) fn of_extent(keys: &mut Keys, extent: [f32; 3]) {
    let longest = extent.into_iter().fold(0.0, f32::max);
    if f64::from(longest) < LEAST_LIKELY {
        keys.doubt(format_args!("this box is only {} cm long, since lengths are in centimetres", longest * 2.0));
    }
}

/// Only for a spawn that is on no mover.
pub(super) fn of_spawn(keys: &mut Keys, feet: Point3<f32>, scenery: &Scenery) {
    let chest = feet + Vector3::z() * CHEST;
    let lowest = feet - Vector3::z() * LONGEST_DROP;
    let drop =
        scenery.mesh.as_ref().and_then(|mesh| mesh.stops_ball(Isometry3::identity(), chest, lowest, CHEST_RADIUS));
    let meets_floor = scenery.has_floor && (lowest.z..chest.z).contains(&0.0);
    if drop == Some(0.0) {
        keys.doubt("this spawn is in a wall");
    } else if drop.is_none() && !meets_floor {
        keys.doubt("there is no ground within 5 m below this spawn; Z is up");
    }
}
