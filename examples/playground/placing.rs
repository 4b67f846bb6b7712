//! Where a match starts on a level, so that the player has bots in sight.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::{Past, Trace};

const EYE: Vector3<f32> = Vector3::new(0.0, 0.0, 160.0);
/// Centimetres at which a bot is worth shooting at.
const GOOD_RANGE: std::ops::Range<f32> = 400.0..2000.0;
/// Centimetres of height within which a bot is on the player's floor.
const SAME_FLOOR: f32 = 50.0;

/// The spawn from which the most others are in sight.
pub(crate) fn best_stand(level: &Past, spawns: &[Point3<f32>]) -> Option<Point3<f32>> {
    let count = |stand: &Point3<f32>| spawns.iter().filter(|&&spawn| is_in_sight(level, *stand, spawn)).count();
    spawns.iter().copied().max_by_key(count)
}

/// The spawns in sight of `stand` and then the rest, each with the nearest first.
pub(crate) fn for_bots(level: &Past, spawns: &[Point3<f32>], stand: Point3<f32>) -> Vec<Point3<f32>> {
    let mut places: Vec<Point3<f32>> = spawns.iter().copied().filter(|&spawn| spawn != stand).collect();
    places.sort_by_cached_key(|&place| (!is_in_sight(level, stand, place), (place - stand).norm() as u32));
    // A level with few spawns repeats them.
    places.dedup();
    places
}

fn is_in_sight(level: &Past, from: Point3<f32>, to: Point3<f32>) -> bool {
    let is_near = (to.z - from.z).abs() < SAME_FLOOR && GOOD_RANGE.contains(&(to - from).norm());
    is_near && Trace::ray(from + EYE, to + EYE).is_ok_and(|line| level.trace(&line).is_none())
}
