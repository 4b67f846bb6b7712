//! The keys of each built-in kind. A file's lengths are in centimetres, and a kind's in the world's units.

use std::sync::Arc;

use super::values::{MAX_DAMAGE, dependent, doubt_if_idle};
use crate::flight::{Drag, DragModel};
use crate::limits::MAX_STRIKES;
use crate::reading::{FileError, Keys};
use crate::units::Units;
use crate::weapons::damage::Falloff;
use crate::weapons::kind::AnyKind;
use crate::weapons::kinds::{Blade, Blast, Bouncing, Cone, Hitscan, Homing, Projectile, Shotgun};
use crate::weapons::profile::{Authority, Profile, USUAL_RANGE};

/// So that a flight stays within `MAX_PROJECTILE_STEPS` at 256 ticks a second.
const MAX_LIFETIME: f64 = 15.0;
const FLIGHTS: [(&str, Authority); 3] =
    [("claimed", Authority::Claim), ("owner-view", Authority::View), ("present", Authority::LastSnapshot)];
const DRAG_MODELS: [(&str, DragModel); 2] = [("g1", DragModel::G1), ("g7", DragModel::G7)];

/// Reads a kind's own keys, given the weapon's `damage`.
pub(super) type ReadKind = fn(&mut Keys, &Units, f32) -> Result<AnyKind, FileError>;

pub(super) const BUILT_IN: &[(&str, ReadKind)] =
    &[("hitscan", hitscan), ("shotgun", shotgun), ("projectile", projectile), ("melee", melee)];

fn range(keys: &mut Keys, units: &Units) -> Result<f32, FileError> {
    let range = keys.centimetres("range", 100.0..=1e6, 1000.0)?;
    Ok(units.of_centimetres(range.map_or(USUAL_RANGE, |range| range as f32)))
}

fn hitscan(keys: &mut Keys, units: &Units, _damage: f32) -> Result<AnyKind, FileError> {
    let players = keys.count("penetration", 0..=16)?.unwrap_or(0) as usize;
    let kept = keys.number("penetration_damage", 0.0..=1.0)?;
    doubt_if_idle(keys, "penetration_damage", kept, ("`penetration`", players > 0));
    let wall = keys.number("wall_penetration", 0.0..=1e4)?.unwrap_or(0.0) as f32;
    let surfaces = keys.numbers_by_name("surface_penetration", 0.0..=1e4)?.into_iter();
    let surfaces = surfaces.map(|entry| (entry.name.to_ascii_lowercase(), units.of_centimetres(entry.value)));
    Ok(AnyKind::new(Hitscan {
        range: range(keys, units)?,
        players,
        kept: kept.unwrap_or(0.5) as f32,
        wall: units.of_centimetres(wall),
        surfaces: Arc::new(surfaces.collect()),
    }))
}

fn shotgun(keys: &mut Keys, units: &Units, _damage: f32) -> Result<AnyKind, FileError> {
    let pellets = keys.count("pellets", 1..=MAX_STRIKES as u32)?;
    Ok(AnyKind::new(Shotgun { pellets: keys.required(pellets), range: range(keys, units)? }))
}

fn melee(keys: &mut Keys, units: &Units, _damage: f32) -> Result<AnyKind, FileError> {
    let range = units.of_centimetres(keys.centimetres("range", 1.0..=10_000.0, 20.0)?.unwrap_or(250.0) as f32);
    let seconds = keys.number("swing_time", 0.01..=5.0)?;
    let radius = dependent(keys, "blade_radius", 0.0..=100.0, ("`swing_time`", seconds.is_some()))?;
    let radius = units.of_centimetres(radius.unwrap_or(5.0) as f32);
    let widest = if seconds.is_some() { 360.0 } else { 180.0 };
    let degrees = keys.number("angle", 0.0..=widest)?.unwrap_or(100.0) as f32;
    Ok(match seconds {
        Some(seconds) => AnyKind::new(Blade { range, degrees, seconds, radius, victims: Vec::new() }),
        None => AnyKind::new(Cone { range, degrees }),
    })
}

fn projectile(keys: &mut Keys, units: &Units, damage: f32) -> Result<AnyKind, FileError> {
    let drag = drag(keys, units)?;
    let speed = keys.centimetres("speed", 1.0..=1e6, if drag.is_some() { 2000.0 } else { 100.0 })?;
    let speed = keys.required(speed);
    let gravity = keys.centimetres("gravity", -1e5..=1e5, 20.0)?.unwrap_or(980.0);
    let radius = keys.number("radius", 0.0..=30.0)?.unwrap_or(5.0);
    let [speed, gravity, radius] = [speed, gravity, radius].map(|length| units.of_centimetres(length as f32));

    let blast = blast(keys, units, damage)?;
    let fuse = dependent(keys, "fuse", 0.01..=MAX_LIFETIME, ("`blast_outer`", blast.is_some()))?;
    let lifetime = keys.number("lifetime", 0.01..=MAX_LIFETIME)?;
    if fuse.and(lifetime).is_some() {
        return Err(keys.error_here("`lifetime` does nothing with `fuse`, which ends the flight"));
    }
    let profile = Profile::projectile(speed, gravity, radius, fuse.or(lifetime).unwrap_or(2.0));
    let strikes_owner = blast.is_some_and(|blast| blast.to_owner.is_some());
    let mut projectile = Projectile {
        blast,
        has_fuse: fuse.is_some(),
        bouncing: bouncing(keys)?,
        homing: homing(keys)?,
        sticks: keys.flag("sticks")?.unwrap_or(false),
        ..Projectile::plain(Profile { drag, strikes_owner, ..profile })
    };
    if projectile.sticks && (fuse.is_none() || projectile.bouncing.is_some()) {
        return Err(keys.error_here("`sticks` needs a `fuse`, and leaves nothing for `bounces` to do"));
    }
    projectile.profile.hits_directly = projectile.bouncing.is_none_or(|bouncing| !bouncing.off_players);

    let is_plain = blast.is_none() && !projectile.flies_freely();
    let usual = if is_plain { Authority::Claim } else { Authority::View };
    projectile.profile.authority = keys.choice("flight", &FLIGHTS)?.unwrap_or(usual);
    if projectile.profile.authority == Authority::Claim && !is_plain {
        let cause = "a blast, drag, bounces or homing needs a projectile that the server flies";
        return Err(keys.error_here(format_args!("{cause}: set `flight` to \"owner-view\" or \"present\"")));
    }
    Ok(AnyKind::new(projectile))
}

fn drag(keys: &mut Keys, units: &Units) -> Result<Option<Drag>, FileError> {
    let model = keys.choice("drag_model", &DRAG_MODELS)?;
    let coefficient = dependent(keys, "ballistic_coefficient", 0.005..=10.0, ("`drag_model`", model.is_some()))?;
    Ok(model.map(|model| Drag::new(model, keys.required(coefficient) as f32, units.of_centimetres(100.0))))
}

fn bouncing(keys: &mut Keys) -> Result<Option<Bouncing>, FileError> {
    let times = keys.count("bounces", 0..=1000)?.filter(|&times| times > 0);
    let needs = ("`bounces`", times.is_some());
    let restitution = dependent(keys, "restitution", 0.0..=1.0, needs)?.unwrap_or(0.5) as f32;
    let friction = dependent(keys, "friction", 0.0..=10.0, needs)?.unwrap_or(0.3) as f32;
    let bounce_friction = dependent(keys, "bounce_friction", 0.0..=1.0, needs)?.map(|share| share as f32);
    let off_players = keys.flag("bounces_off_players")?;
    if off_players.is_some() && times.is_none() {
        return Err(keys.error_here("`bounces_off_players` does nothing without `bounces`"));
    }
    Ok(times.map(|times| Bouncing {
        times,
        restitution,
        friction,
        bounce_friction,
        off_players: off_players.unwrap_or(false),
    }))
}

fn homing(keys: &mut Keys) -> Result<Option<Homing>, FileError> {
    let rate = keys.number("turn_rate", 1.0..=3600.0)?;
    let angle = dependent(keys, "lock_angle", 0.0..=180.0, ("`turn_rate`", rate.is_some()))?.unwrap_or(30.0);
    Ok(rate.map(|rate| Homing { degrees_a_second: rate as f32, lock_angle: angle as f32, target: None }))
}

fn blast(keys: &mut Keys, units: &Units, direct_damage: f32) -> Result<Option<Blast>, FileError> {
    let given = keys.number("blast_damage", 0.0..=MAX_DAMAGE)?;
    let inner = keys.number("blast_inner", 0.0..=1e5)?;
    let outer = keys.centimetres("blast_outer", inner.unwrap_or(0.0)..=1e5, 20.0)?;
    let is_there = given.or(inner).or(outer).is_some();
    let outer = if is_there { keys.required(outer) } else { 0.0 };
    let [start, end] = [inner.unwrap_or(0.0), outer].map(|radius| units.of_centimetres(radius as f32));
    let damage = given.unwrap_or(direct_damage.into());
    let least = dependent(keys, "blast_least_damage", 0.0..=damage, ("`blast_outer`", is_there))?;
    let least = if damage > 0.0 { (least.unwrap_or(0.0) / damage) as f32 } else { 0.0 };
    let to_owner = dependent(keys, "self_damage", 0.0..=10.0, ("`blast_outer`", is_there))?;
    let to_owner = to_owner.map(|share| share as f32);
    Ok(is_there.then_some(Blast { damage: damage as f32, falloff: Falloff { start, end, least }, to_owner }))
}
