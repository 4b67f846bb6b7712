//! The weapon file's format.

use std::collections::HashSet;

use hitreg::FileError;
use hitreg::internal::Keys;

use super::kind::AnyKind;
use super::kinds::{BUILT_IN, ReadKind};
use super::weapon::{Falloff, FireMode, Weapon};

const VERSION: u32 = 1;
pub(super) const MAX_DAMAGE: f64 = 1e6;

#[derive(Clone, Copy)]
enum Source<'a> {
    BuiltIn(ReadKind),
    Registered(&'a AnyKind),
}

/// A kind that is `registered` comes before a built-in one of the same name.
pub(super) fn parse(text: &str, registered: &[(String, AnyKind)]) -> Result<Vec<Weapon>, FileError> {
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
    let mut names = HashSet::new();
    let read = |mut keys: Keys| {
        let weapon = weapon(&mut keys, &kinds)?;
        if !names.insert(weapon.name.to_ascii_lowercase()) {
            return Err(keys.error(format_args!("two weapons are named {:?} (names ignore case)", weapon.name)));
        }
        Ok(weapon)
    };
    tables.into_iter().map(read).collect()
}

fn weapon(keys: &mut Keys, kinds: &[(&str, (&str, Source))]) -> Result<Weapon, FileError> {
    let name = keys.name("name")?;
    let name = keys.required(name);
    let (kind_name, source) = keys.choice("kind", kinds)?.ok_or_else(|| {
        let names: Vec<&str> = kinds.iter().map(|&(name, _)| name).collect();
        keys.error(format_args!("a weapon needs `kind`, one of {}", names.join(", ")))
    })?;
    let damage = keys.number("damage", 0.0..=MAX_DAMAGE)?;
    let damage = keys.required(damage);
    let fire_delay = keys.number("fire_delay", 0.0..=60.0)?;
    let fire_delay = keys.required(fire_delay);
    let kind = match source {
        Source::BuiltIn(read) => read(keys, damage as f32)?,
        Source::Registered(kind) => kind.clone(),
    };
    let weapon = Weapon {
        name,
        profile: kind.get().profile(),
        kind,
        damage: damage as f32,
        head_damage: keys.number("head_damage", 0.0..=MAX_DAMAGE)?.unwrap_or(damage) as f32,
        multipliers: keys
            .numbers_by_name("multipliers", 0.0..=1000.0)?
            .into_iter()
            .map(|entry| (entry.name.to_ascii_lowercase(), entry.value))
            .collect(),
        falloff: falloff(keys)?,
        fire_mode: fire_mode(keys, fire_delay)?,
        fire_delay,
        magazine: keys.count("magazine", 1..=1_000_000)?.unwrap_or(u32::MAX),
        reload_time: keys.number("reload_time", 0.0..=60.0)?.unwrap_or(1.5),
        scatter: keys.number("scatter", 0.0..=750.0)?.unwrap_or(0.0) as f32,
        bloom: keys.number("bloom", 0.0..=750.0)?.unwrap_or(0.0) as f32,
        max_scatter: keys.number("max_scatter", 0.0..=750.0)?.unwrap_or(750.0) as f32,
        server_side_rewind: keys.flag("server_side_rewind")?.unwrap_or(true),
    };
    keys.finish(&format!("a {kind_name} weapon"))?;
    Ok(weapon)
}

fn falloff(keys: &mut Keys) -> Result<Option<Falloff>, FileError> {
    let least = keys.number("falloff_damage", 0.0..=1.0)?;
    let start = keys.number("falloff_start", 0.0..=1e6)?;
    let end = keys.number("falloff_end", start.unwrap_or(0.0)..=1e6)?;
    let is_given = least.or(start).or(end).is_some();
    Ok(is_given.then(|| Falloff {
        start: start.unwrap_or(0.0) as f32,
        end: keys.required(end) as f32,
        least: least.unwrap_or(0.5) as f32,
    }))
}

fn fire_mode(keys: &mut Keys, fire_delay: f64) -> Result<FireMode, FileError> {
    let modes = [
        ("auto", FireMode::Auto),
        ("semi", FireMode::Semi),
        ("charge", FireMode::Charge),
        ("burst", FireMode::Burst { shots: 3, pause: 3.0 * fire_delay }),
    ];
    let (mode, given_shots) = (keys.choice("fire_mode", &modes)?, keys.count("burst_shots", 2..=100)?);
    match (mode.unwrap_or(FireMode::Auto), keys.number("burst_pause", fire_delay..=60.0)?) {
        (FireMode::Burst { shots, pause }, given) => {
            Ok(FireMode::Burst { shots: given_shots.unwrap_or(shots), pause: given.unwrap_or(pause) })
        }
        (mode, None) if given_shots.is_none() => Ok(mode),
        _ => Err(keys.error_at(keys.offset(), "`burst_shots` and `burst_pause` need `fire_mode = \"burst\"`")),
    }
}
