//! The weapon file's format.

use std::collections::HashSet;

use hitreg::FileError;
use hitreg::files::Keys;

use super::kind::AnyKind;
use super::kinds::{BUILT_IN, ReadKind};
use super::mistakes::{self, centimetres, dependent, doubt_if_idle};
use super::profile::Profile;
use super::table::{MAX_WEAPONS, too_many};
use super::weapon::{Charge, Falloff, FireMode, Weapon};

const VERSION: u32 = 1;
pub(super) const MAX_DAMAGE: f64 = 1e6;
const MAX_KICKS: usize = 256;
/// The delay of a weapon whose damage is for each second, unless it has its own.
const PULSE: f64 = 0.05;

#[derive(Clone, Copy)]
enum Source<'a> {
    BuiltIn(ReadKind),
    Registered(&'a AnyKind),
}

/// Returns the weapons, and what is doubtful in them. A kind that is `registered` comes before a built-in one of the same name.
pub(super) fn parse(text: &str, registered: &[(String, AnyKind)]) -> Result<(Vec<Weapon>, Vec<FileError>), FileError> {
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
        return Err(too_many());
    }
    let mut names = HashSet::new();
    let mut doubts = Vec::new();
    let read = |mut keys: Keys| {
        let weapon = weapon(&mut keys, &kinds)?;
        if !names.insert(weapon.name.to_ascii_lowercase()) {
            return Err(keys.error(format_args!("two weapons are named {:?} (names ignore case)", weapon.name)));
        }
        doubts.extend(keys.take_doubts());
        Ok(weapon)
    };
    Ok((tables.into_iter().map(read).collect::<Result<_, _>>()?, doubts))
}

fn weapon(keys: &mut Keys, kinds: &[(&str, (&str, Source))]) -> Result<Weapon, FileError> {
    let name = keys.name("name")?;
    let name = keys.required(name);
    let (kind_name, source) = keys.choice("kind", kinds)?.ok_or_else(|| {
        let names: Vec<&str> = kinds.iter().map(|&(name, _)| name).collect();
        keys.error(format_args!("a weapon needs `kind`, one of {}", names.join(", ")))
    })?;
    let (damage, is_per_second) = damage(keys)?;
    let fire_delay = fire_delay(keys, is_per_second)?;
    let kind = match source {
        Source::BuiltIn(read) => read(keys, damage as f32)?,
        Source::Registered(kind) => kind.clone(),
    };
    let profile = kind.get().profile();
    let charge = charge(keys, &profile)?;
    let magazine = keys.count("magazine", 1..=1_000_000)?;
    let has_magazine = ("`magazine`", magazine.is_some());
    let reload_time = keys.number("reload_time", 0.0..=60.0)?;
    doubt_if_idle(keys, "reload_time", reload_time, has_magazine);
    let bloom = keys.number("bloom", 0.0..=750.0)?;
    let max_scatter = keys.number("max_scatter", 0.0..=750.0)?;
    doubt_if_idle(keys, "max_scatter", max_scatter, ("`bloom`", bloom.is_some()));
    let recoil = recoil(keys)?;
    let weapon = Weapon {
        name,
        profile,
        kind,
        is_per_second,
        knockback: centimetres(keys, "knockback", 0.0..=1e5, 20.0)?.unwrap_or(0.0) as f32,
        damage: damage as f32,
        head_damage: keys.number("head_damage", 0.0..=MAX_DAMAGE)?.unwrap_or(damage) as f32,
        multipliers: keys
            .numbers_by_name("multipliers", 0.0..=1000.0)?
            .into_iter()
            .map(|entry| (entry.name.to_ascii_lowercase(), entry.value))
            .collect(),
        falloff: falloff(keys)?,
        fire_mode: fire_mode(keys, fire_delay, charge.time > 0.0)?,
        fire_delay,
        charge,
        magazine: magazine.unwrap_or(u32::MAX),
        reserve: reserve(keys, magazine)?,
        reload_time: reload_time.unwrap_or(1.5),
        scatter: keys.number("scatter", 0.0..=750.0)?.unwrap_or(0.0) as f32,
        bloom: bloom.unwrap_or(0.0) as f32,
        max_scatter: max_scatter.unwrap_or(750.0) as f32,
        moving_scatter: keys.number("moving_scatter", 0.0..=750.0)?.unwrap_or(0.0) as f32,
        recoil_recovery: dependent(keys, "recoil_recovery", 0.0..=60.0, ("`recoil`", !recoil.is_empty()))?
            .unwrap_or(0.5),
        recoil,
        elevation: elevation(keys, &profile)?,
        server_side_rewind: keys.flag("server_side_rewind")?.unwrap_or(true),
    };
    mistakes::finish(keys, kind_name)?;
    if is_per_second && weapon.fire_mode != FireMode::Auto {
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

fn reserve(keys: &mut Keys, magazine: Option<u32>) -> Result<Option<u32>, FileError> {
    match (keys.count("reserve", 0..=1_000_000)?, magazine) {
        (Some(_), None) => Err(keys.error_here("`reserve` does nothing without `magazine`")),
        (reserve, _) => Ok(reserve),
    }
}

fn recoil(keys: &mut Keys) -> Result<Vec<[f32; 2]>, FileError> {
    let kicks = keys.pairs("recoil", ["up", "right"], 45.0)?.unwrap_or_default();
    if kicks.len() > MAX_KICKS {
        return Err(keys.error_here(format_args!("`recoil` takes up to {MAX_KICKS} shots")));
    }
    Ok(kicks)
}

fn charge(keys: &mut Keys, profile: &Profile) -> Result<Charge, FileError> {
    let time = keys.number("charge_time", 0.01..=60.0)?;
    let damage = dependent(keys, "uncharged_damage", 0.0..=1.0, ("`charge_time`", time.is_some()))?;
    let can_slow = ("`charge_time` and a projectile", time.is_some() && profile.speed.is_some());
    let speed = dependent(keys, "uncharged_speed", 0.01..=1.0, can_slow)?;
    Ok(Charge { time: time.unwrap_or(0.0), damage: damage.unwrap_or(0.25) as f32, speed: speed.unwrap_or(1.0) as f32 })
}

fn elevation(keys: &mut Keys, profile: &Profile) -> Result<f32, FileError> {
    let Some(distance) = centimetres(keys, "zero_distance", 1.0..=1e6, 1001.0)? else { return Ok(0.0) };
    // A missing `speed` is reported as that.
    if profile.speed == Some(0.0) {
        return Ok(0.0);
    }
    if profile.speed.is_none() || profile.gravity == 0.0 {
        return Err(keys.error_here("`zero_distance` does nothing without a projectile that falls"));
    }
    let arrives =
        |&pitch: &f32| profile.passing(pitch, distance as f32).is_some_and(|at| at.seconds <= profile.lifetime);
    let elevation = profile.elevation_for(distance as f32).filter(arrives);
    elevation.ok_or_else(|| keys.error_here("it cannot fly as far as `zero_distance`, with this speed and lifetime"))
}

fn falloff(keys: &mut Keys) -> Result<Option<Falloff>, FileError> {
    let least = keys.number("falloff_damage", 0.0..=1.0)?;
    let start = keys.number("falloff_start", 0.0..=1e6)?;
    let end = centimetres(keys, "falloff_end", start.unwrap_or(0.0)..=1e6, 100.0)?;
    let is_given = least.or(start).or(end).is_some();
    Ok(is_given.then(|| Falloff {
        start: start.unwrap_or(0.0) as f32,
        end: keys.required(end) as f32,
        least: least.unwrap_or(0.5) as f32,
    }))
}

fn fire_mode(keys: &mut Keys, fire_delay: f64, charges: bool) -> Result<FireMode, FileError> {
    let modes = [
        ("auto", FireMode::Auto),
        ("semi", FireMode::Semi),
        ("charge", FireMode::Charge),
        ("burst", FireMode::Burst { shots: 3, pause: 3.0 * fire_delay }),
    ];
    let mode = keys.choice("fire_mode", &modes)?.unwrap_or(if charges { FireMode::Charge } else { FireMode::Auto });
    if charges && mode != FireMode::Charge {
        return Err(keys.error_here("a weapon with `charge_time` has `fire_mode = \"charge\"`"));
    }
    let given_shots = keys.count("burst_shots", 2..=100)?;
    match (mode, keys.number("burst_pause", fire_delay..=180.0)?) {
        (FireMode::Burst { shots, pause }, given) => {
            Ok(FireMode::Burst { shots: given_shots.unwrap_or(shots), pause: given.unwrap_or(pause) })
        }
        (mode, None) if given_shots.is_none() => Ok(mode),
        _ => Err(keys.error_at(keys.offset(), "`burst_shots` and `burst_pause` need `fire_mode = \"burst\"`")),
    }
}
