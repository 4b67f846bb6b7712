//! The weapon file's format.

mod kinds;
mod mistakes;
mod values;

use std::collections::HashSet;

use kinds::{BUILT_IN, ReadKind};
use values::{MAX_DAMAGE, dependent, doubt_if_idle};

use super::damage::{DamageTable, Falloff};
use super::kind::AnyKind;
use super::profile::{Authority, Profile};
use super::sights::Sights;
use super::weapon::Weapon;
use crate::limits::{MAX_WEAPONS, SCATTER_DISTANCE};
use crate::reading::{FileError, Keys};
use crate::units::Units;

const VERSION: u32 = 1;
/// In seconds. The default history holds a little more.
const MAX_CATCH_UP: f64 = 0.45;
const MAX_KICKS: usize = 256;
/// The delay of a weapon whose damage is for each second, unless it has its own.
const PULSE: f64 = 0.05;

#[derive(Clone, Copy)]
enum Source<'a> {
    BuiltIn(ReadKind),
    Registered(&'a AnyKind),
}

#[derive(Clone, Copy, PartialEq)]
enum FireMode {
    Auto,
    Semi,
    Charge,
    Burst,
}

/// Returns the weapons, and what is doubtful in them. A kind that is `registered` comes before a built-in one of the same name.
pub(super) fn parse(
    text: &str,
    units: &Units,
    registered: &[(String, AnyKind)],
) -> Result<(Vec<Weapon>, Vec<FileError>), FileError> {
    let registered = registered.iter().map(|(name, kind)| (name.as_str(), Source::Registered(kind)));
    let built_in = BUILT_IN.iter().map(|&(name, read)| (name, Source::BuiltIn(read)));
    let kinds: Vec<_> = registered.chain(built_in).map(|(name, source)| (name, (name, source))).collect();
    let mut file = Keys::parse(text)?;
    file.version(VERSION)?;
    let tables = file.tables("weapon")?;
    file.finish("a weapon file")?;
    if tables.is_empty() {
        return Err(FileError::new("there is no [[weapon]] in it"));
    }
    if tables.len() > MAX_WEAPONS {
        return Err(FileError::new(format_args!("more than {MAX_WEAPONS} weapons in all")));
    }
    let mut names = HashSet::new();
    let mut doubts = Vec::new();
    let read = |mut keys: Keys| {
        let weapon = weapon(&mut keys, units, &kinds)?;
        if !names.insert(weapon.name.to_ascii_lowercase()) {
            return Err(keys.error(format_args!("two weapons are named {:?} (names ignore case)", weapon.name)));
        }
        doubts.extend(keys.take_doubts());
        Ok(weapon)
    };
    Ok((tables.into_iter().map(read).collect::<Result<_, _>>()?, doubts))
}

fn weapon(keys: &mut Keys, units: &Units, kinds: &[(&str, (&str, Source))]) -> Result<Weapon, FileError> {
    let name = keys.name("name")?;
    let name = keys.required(name);
    let (kind_name, source) = keys.choice("kind", kinds)?.ok_or_else(|| {
        let names: Vec<&str> = kinds.iter().map(|&(name, _)| name).collect();
        keys.error(format_args!("a weapon needs `kind`, one of {}", names.join(", ")))
    })?;
    let (damage, is_per_second) = damage(keys)?;
    let fire_delay = fire_delay(keys, is_per_second)?;
    let kind = match source {
        Source::BuiltIn(read) => read(keys, units, damage as f32)?,
        Source::Registered(kind) => kind.clone(),
    };
    let mut weapon = Weapon { name, ..Weapon::new(kind, fire_delay) };
    charge(keys, &mut weapon)?;
    ammunition(keys, &mut weapon)?;
    switching(keys, &mut weapon)?;
    weapon.sights = sights(keys, &weapon)?;
    scatter(keys, &mut weapon)?;
    recoil(keys, units, &mut weapon)?;
    weapon.damage = damage_table(keys, units, damage, is_per_second)?;
    let fire_mode = fire_mode(keys, &mut weapon)?;
    weapon.elevation = elevation(keys, units, &weapon.profile)?;
    weapon.profile = weapon.profile.upright(units.up());
    if keys.flag("server_side_rewind")? == Some(false) {
        weapon.authority = Authority::Present(0.0);
        weapon.own_steps = weapon.profile.lasts().then_some(weapon.profile.lifetime);
    }
    in_flight(keys, units, &mut weapon)?;
    mistakes::finish(keys, kind_name)?;
    if is_per_second && fire_mode != FireMode::Auto {
        return Err(keys.error("`damage_per_second` is for a weapon that fires while its trigger is held"));
    }
    Ok(weapon)
}

/// Returns whether it is for each second.
fn damage(keys: &mut Keys) -> Result<(f64, bool), FileError> {
    let a_second = keys.number("damage_per_second", 0.0..=MAX_DAMAGE)?;
    match (a_second, keys.number("damage", 0.0..=MAX_DAMAGE)?) {
        (Some(_), Some(_)) => Err(keys.error_here("give either `damage` or `damage_per_second`")),
        (Some(damage), None) => Ok((damage, true)),
        (None, damage) => Ok((keys.required(damage), false)),
    }
}

fn fire_delay(keys: &mut Keys, is_per_second: bool) -> Result<f64, FileError> {
    let delay = keys.number("fire_delay", 0.0..=60.0)?.or(is_per_second.then_some(PULSE));
    if let Some(delay) = delay.filter(|&delay| delay >= 10.0) {
        keys.doubt(format_args!("`fire_delay = {delay}` is {delay} seconds from one shot to the next"));
    }
    Ok(keys.required(delay))
}

fn charge(keys: &mut Keys, weapon: &mut Weapon) -> Result<(), FileError> {
    let time = keys.number("charge_time", 0.01..=60.0)?;
    weapon.charge_time = time.unwrap_or(0.0);
    let damage = dependent(keys, "uncharged_damage", 0.0..=1.0, ("`charge_time`", time.is_some()))?;
    weapon.uncharged_damage = damage.unwrap_or(0.25) as f32;
    let can_slow = ("`charge_time` and a projectile", time.is_some() && weapon.profile.speed().is_some());
    weapon.uncharged_speed = dependent(keys, "uncharged_speed", 0.01..=1.0, can_slow)?.unwrap_or(1.0) as f32;
    Ok(())
}

fn ammunition(keys: &mut Keys, weapon: &mut Weapon) -> Result<(), FileError> {
    weapon.magazine = keys.count("magazine", 1..=1_000_000)?;
    let reload_time = keys.number("reload_time", 0.0..=60.0)?;
    doubt_if_idle(keys, "reload_time", reload_time, ("`magazine`", weapon.magazine.is_some()));
    weapon.reload_time = reload_time.unwrap_or(weapon.reload_time);
    weapon.reserve = keys.count("reserve", 0..=1_000_000)?;
    if weapon.reserve.is_some() && weapon.magazine.is_none() {
        return Err(keys.error_here("`reserve` does nothing without `magazine`"));
    }
    let round_time = dependent(keys, "round_reload_time", 0.01..=60.0, ("`magazine`", weapon.magazine.is_some()))?;
    if round_time.and(reload_time).is_some() {
        return Err(keys.error_here("give either `reload_time` or `round_reload_time`"));
    }
    weapon.reloads_by_round = round_time.is_some();
    weapon.reload_time = round_time.unwrap_or(weapon.reload_time);
    Ok(())
}

/// The keys of a projectile that are for the server, and not for its kind.
fn in_flight(keys: &mut Keys, units: &Units, weapon: &mut Weapon) -> Result<(), FileError> {
    let radius = weapon.profile.ballistics(1.0).map(|ballistics| ballistics.radius);
    let is_in_present = matches!(weapon.authority, Authority::LastSnapshot | Authority::Present(_));
    let needs = ("a projectile whose `flight` is \"present\"", radius.is_some() && is_in_present);
    weapon.catch_up = dependent(keys, "catch_up", 0.0..=MAX_CATCH_UP, needs)?.unwrap_or(0.0);

    let is_flown = radius.is_some() && weapon.authority != Authority::Claim;
    let needs = ("a projectile whose `flight` is \"owner-view\" or \"present\"", is_flown);
    let health = dependent(keys, "health", 0.01..=MAX_DAMAGE, needs)?;
    let size = dependent(keys, "target_radius", 1.0..=1000.0, ("`health`", health.is_some()))?.unwrap_or(15.0);
    weapon.target = health.map(|health| (health as f32, units.of_centimetres(size as f32)));
    weapon.reflects = keys.flag("reflects")?.unwrap_or(false);
    Ok(())
}

fn switching(keys: &mut Keys, weapon: &mut Weapon) -> Result<(), FileError> {
    weapon.is_quick = keys.flag("quick")?.unwrap_or(false);
    let is_held = ("a switch, and a `quick` weapon needs none", !weapon.is_quick);
    weapon.equip_time = dependent(keys, "equip_time", 0.0..=60.0, is_held)?.unwrap_or(0.0);
    weapon.holster_time = dependent(keys, "holster_time", 0.0..=60.0, is_held)?.unwrap_or(0.0);
    Ok(())
}

fn sights(keys: &mut Keys, weapon: &Weapon) -> Result<Option<Sights>, FileError> {
    let time =
        dependent(keys, "aim_time", 0.0..=60.0, ("holding it, and a `quick` weapon is never held", !weapon.is_quick))?;
    let mut share = |key: &'static str| {
        dependent(keys, key, 0.0..=1.0, ("`aim_time`", time.is_some())).map(|share| share.unwrap_or(1.0) as f32)
    };
    let [scatter, recoil, speed] = [share("aimed_scatter")?, share("aimed_recoil")?, share("aimed_speed")?];
    Ok(time.map(|time| Sights { time, scatter, recoil, speed }))
}

fn scatter(keys: &mut Keys, weapon: &mut Weapon) -> Result<(), FileError> {
    let slope = |centimetres: Option<f64>| centimetres.unwrap_or(0.0) as f32 / SCATTER_DISTANCE;
    let bloom = keys.number("bloom", 0.0..=750.0)?;
    weapon.bloom = slope(bloom);
    let max_scatter = keys.number("max_scatter", 0.0..=750.0)?;
    doubt_if_idle(keys, "max_scatter", max_scatter, ("`bloom`", bloom.is_some()));
    weapon.max_scatter = slope(max_scatter.or(Some(750.0)));
    weapon.scatter = slope(keys.number("scatter", 0.0..=750.0)?);
    weapon.moving_scatter = slope(keys.number("moving_scatter", 0.0..=750.0)?);
    Ok(())
}

fn recoil(keys: &mut Keys, units: &Units, weapon: &mut Weapon) -> Result<(), FileError> {
    let kicks = keys.pairs("recoil", ["up", "right"], 45.0)?.unwrap_or_default();
    if kicks.len() > MAX_KICKS {
        return Err(keys.error_here(format_args!("`recoil` takes up to {MAX_KICKS} shots")));
    }
    weapon.recoil = kicks.into_iter().map(|[up, right]| [up, right * units.mirror()]).collect();
    let recovery = dependent(keys, "recoil_recovery", 0.0..=60.0, ("`recoil`", !weapon.recoil.is_empty()))?;
    weapon.recoil_recovery = recovery.unwrap_or(weapon.recoil_recovery);
    Ok(())
}

fn damage_table(keys: &mut Keys, units: &Units, damage: f64, is_per_second: bool) -> Result<DamageTable, FileError> {
    let knockback = keys.centimetres("knockback", 0.0..=1e5, 20.0)?.unwrap_or(0.0) as f32;
    let head = keys.number("head_damage", 0.0..=MAX_DAMAGE)?.unwrap_or(damage) as f32;
    let multipliers = keys.numbers_by_name("multipliers", 0.0..=1000.0)?.into_iter();
    Ok(DamageTable {
        body: damage as f32,
        head,
        heal: keys.number("heal", 0.0..=MAX_DAMAGE)?.unwrap_or(0.0) as f32,
        is_per_second,
        knockback: units.of_centimetres(knockback),
        multipliers: multipliers.map(|entry| (entry.name.to_ascii_lowercase(), entry.value)).collect(),
        falloff: falloff(keys, units)?,
    })
}

fn falloff(keys: &mut Keys, units: &Units) -> Result<Option<Falloff>, FileError> {
    let least = keys.number("falloff_damage", 0.0..=1.0)?;
    let start = keys.number("falloff_start", 0.0..=1e6)?;
    let end = keys.centimetres("falloff_end", start.unwrap_or(0.0)..=1e6, 100.0)?;
    let is_given = least.or(start).or(end).is_some();
    Ok(is_given.then(|| Falloff {
        start: units.of_centimetres(start.unwrap_or(0.0) as f32),
        end: units.of_centimetres(keys.required(end) as f32),
        least: least.unwrap_or(0.5) as f32,
    }))
}

fn fire_mode(keys: &mut Keys, weapon: &mut Weapon) -> Result<FireMode, FileError> {
    let modes =
        [("auto", FireMode::Auto), ("semi", FireMode::Semi), ("charge", FireMode::Charge), ("burst", FireMode::Burst)];
    let charges = weapon.charge_time > 0.0;
    let mode = keys.choice("fire_mode", &modes)?.unwrap_or(if charges { FireMode::Charge } else { FireMode::Auto });
    if charges && mode != FireMode::Charge {
        return Err(keys.error_here("a weapon with `charge_time` has `fire_mode = \"charge\"`"));
    }
    weapon.is_semi_automatic = mode == FireMode::Semi;
    weapon.charges = mode == FireMode::Charge;

    let shots = keys.count("burst_shots", 2..=100)?;
    let pause = keys.number("burst_pause", weapon.fire_delay..=180.0)?;
    if mode == FireMode::Burst {
        weapon.burst_shots = shots.unwrap_or(3);
        weapon.burst_pause = pause.unwrap_or(3.0 * weapon.fire_delay);
    } else if shots.is_some() || pause.is_some() {
        return Err(keys.error_here("`burst_shots` and `burst_pause` need `fire_mode = \"burst\"`"));
    }
    Ok(mode)
}

/// `profile` still has Z up.
fn elevation(keys: &mut Keys, units: &Units, profile: &Profile) -> Result<f32, FileError> {
    let Some(distance) = keys.centimetres("zero_distance", 1.0..=1e6, 1001.0)? else { return Ok(0.0) };
    let distance = units.of_centimetres(distance as f32);
    // A missing `speed` is reported as that.
    if profile.speed() == Some(0.0) {
        return Ok(0.0);
    }
    let gravity = profile.ballistics(1.0).map_or(0.0, |ballistics| -ballistics.gravity.z);
    if gravity == 0.0 {
        return Err(keys.error_here("`zero_distance` does nothing without a projectile that falls"));
    }
    let arrives = |&pitch: &f32| profile.passing(pitch, distance).is_some_and(|at| at.seconds <= profile.lifetime);
    let elevation = profile.elevation_for(distance).filter(arrives).map(|pitch| pitch * gravity.signum());
    elevation.ok_or_else(|| keys.error_here("it cannot fly as far as `zero_distance`, with this speed and lifetime"))
}
