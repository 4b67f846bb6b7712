//! The weapon file's format.

use std::collections::HashSet;

use hitreg::FileError;
use hitreg::internal::Keys;

use super::weapon::{Blast, Falloff, FireMode, Flown, Kind, Projectile, Weapon};

const VERSION: u32 = 1;
/// So that a request with a location and a victim for every pellet fits one call.
const MAX_PELLETS: u32 = 48;
const MAX_DAMAGE: f64 = 1e6;
/// So that a flight stays within `MAX_PROJECTILE_STEPS` at the highest tick rate.
const MAX_LIFETIME: f64 = 15.0;

type ReadKind = fn(&mut Keys) -> Result<Kind, FileError>;
const KINDS: [(&str, ReadKind); 4] =
    [("hitscan", hitscan), ("shotgun", shotgun), ("projectile", projectile), ("melee", melee)];
const FLIGHTS: [(&str, Flown); 3] =
    [("claimed", Flown::Claimed), ("owner-view", Flown::InOwnersView), ("present", Flown::InPresent)];

pub(super) fn parse(text: &str) -> Result<Vec<Weapon>, FileError> {
    let mut file = Keys::parse(text)?;
    file.version(VERSION)?;
    let tables = file.tables("weapon")?;
    file.finish("a weapon file")?;
    if tables.is_empty() {
        return Err(FileError::new("there is no [[weapon]] in it"));
    }
    let mut names = HashSet::new();
    let read = |mut keys: Keys| {
        let weapon = weapon(&mut keys)?;
        if !names.insert(weapon.name.to_ascii_lowercase()) {
            return Err(keys.error(format_args!("two weapons are named {:?} (names ignore case)", weapon.name)));
        }
        Ok(weapon)
    };
    tables.into_iter().map(read).collect()
}

fn weapon(keys: &mut Keys) -> Result<Weapon, FileError> {
    let name = keys.name("name")?;
    let name = keys.required(name);
    let kinds = KINDS.map(|(name, read)| (name, (name, read)));
    let (kind_name, read_kind) = keys.choice("kind", &kinds)?.ok_or_else(|| {
        keys.error(format_args!("a weapon needs `kind`, one of {}", KINDS.map(|(name, _)| name).join(", ")))
    })?;
    let damage = keys.number("damage", 0.0..=MAX_DAMAGE)?;
    let damage = keys.required(damage);
    let fire_delay = keys.number("fire_delay", 0.0..=60.0)?;
    let fire_delay = keys.required(fire_delay);
    let weapon = Weapon {
        name,
        kind: read_kind(keys)?,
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

fn range(keys: &mut Keys) -> Result<f32, FileError> {
    Ok(keys.number("range", 100.0..=1e6)?.unwrap_or(30_000.0) as f32)
}

fn hitscan(keys: &mut Keys) -> Result<Kind, FileError> {
    let penetration = keys.count("penetration", 0..=16)?.unwrap_or(0) as u8;
    let kept = keys.number("penetration_damage", 0.0..=1.0)?.unwrap_or(0.5) as f32;
    Ok(Kind::Hitscan { range: range(keys)?, penetration, kept })
}

fn shotgun(keys: &mut Keys) -> Result<Kind, FileError> {
    let pellets = keys.count("pellets", 1..=MAX_PELLETS)?;
    Ok(Kind::Shotgun { pellets: keys.required(pellets) as u8, range: range(keys)? })
}

fn projectile(keys: &mut Keys) -> Result<Kind, FileError> {
    let speed = keys.number("speed", 1.0..=1e6)?;
    let projectile = Projectile {
        speed: keys.required(speed) as f32,
        gravity: keys.number("gravity", -1e5..=1e5)?.unwrap_or(980.0) as f32,
        radius: keys.number("radius", 0.0..=30.0)?.unwrap_or(5.0) as f32,
        lifetime: keys.number("lifetime", 0.01..=MAX_LIFETIME)?.unwrap_or(2.0),
        flown: keys.choice("flight", &FLIGHTS)?.unwrap_or(Flown::Claimed),
        blast: blast(keys)?,
    };
    if projectile.blast.is_some() && projectile.flown == Flown::Claimed {
        return Err(keys
            .error("a blast needs a projectile that the server flies: set `flight` to \"owner-view\" or \"present\""));
    }
    Ok(Kind::Projectile(projectile))
}

fn blast(keys: &mut Keys) -> Result<Option<Blast>, FileError> {
    let damage = keys.number("blast_damage", 0.0..=MAX_DAMAGE)?.map(|damage| damage as f32);
    let inner = keys.number("blast_inner", 0.0..=1e5)?;
    let outer = keys.number("blast_outer", inner.unwrap_or(0.0)..=1e5)?;
    if outer.is_none() && inner.is_none() && damage.is_none() {
        return Ok(None);
    }
    Ok(Some(Blast {
        damage,
        falloff: Falloff { start: inner.unwrap_or(0.0) as f32, end: keys.required(outer) as f32, least: 0.0 },
    }))
}

fn melee(keys: &mut Keys) -> Result<Kind, FileError> {
    let range = keys.number("range", 1.0..=10_000.0)?.unwrap_or(250.0) as f32;
    Ok(Kind::Melee { range, degrees: keys.number("angle", 0.0..=180.0)?.unwrap_or(100.0) as f32 })
}
