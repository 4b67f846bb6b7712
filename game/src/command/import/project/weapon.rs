//! A weapon's Blueprint as the keys of a weapon file.

use hitreg::FileError;
use hitreg::limits::SCATTER_DISTANCE;

use super::damage::{DAMAGE, HEAD_DAMAGE, HEAD_MULTIPLIER, usual_head_damage};
use super::folder::Project;
use super::projectile;
use super::sheet::{Names, Sheet, Sourced, Usual};
use crate::command::import::class::{Class, Fact};

/// The course's name for each property, and then those that authors have given it.
const DELAY: Names = &["FireDelay", "FireInterval", "TimeBetweenShots", "ShotDelay"];
const AUTOMATIC: Names = &["bAutomatic", "bAutomaticFireMode", "bIsAutomatic", "bAutomaticFire"];
const FIRE_TYPE: Names = &["FireType", "FireMode"];
const BURST_SHOTS: Names = &["BurstFireCount", "BurstCount", "ShotsPerBurst"];
const BURST_DELAY: Names = &["BurstFireInterval", "BurstFireDelay", "BurstDelay"];
const MAGAZINE: Names = &["MagCapacity", "MagazineCapacity", "MagazineSize", "MagSize", "ClipSize"];
const RELOAD: Names = &["ReloadTime", "ReloadDuration"];
const PELLETS: Names = &["NumberOfPellets", "NumPellets", "PelletCount", "NumOfPellets", "ProjectileCount"];
const SCATTERS: Names = &["bUseScatter", "bUseSpread", "bScatter"];
const SCATTER: Names = &["SphereRadius", "SpreadRadius", "ScatterRadius", "ScatterSphereRadius"];
const SCATTER_AT: Names = &["DistanceToSphere", "SpreadTraceDistance", "ScatterDistance", "DistanceToScatterSphere"];
const REWINDS: Names = &["bUseServerSideRewind", "bUseLagCompensation", "bUseSSR"];
const PROJECTILE: Names = &["ProjectileClass"];

pub(super) fn is_weapon(class: &Class) -> bool {
    let parents = class.lineage.iter().skip(1).map(|name| name.to_ascii_lowercase());
    let names_one = |name: String| ["weapon", "weaponbase", "shotgun"].iter().any(|word| name.ends_with(word));
    parents.into_iter().any(names_one)
}

pub(super) fn read(project: &Project, class: &Class) -> Result<Sheet, FileError> {
    let mut sheet = Sheet::new(class.name());
    let own = &class.defaults;
    let fire_type = sheet.find(own, FIRE_TYPE);
    let says = |word: &str| fire_type.and_then(Fact::text).is_some_and(|text| text.to_ascii_lowercase().contains(word));
    let parent_with = |word: &str| class.lineage.iter().skip(1).find(|name| name.to_ascii_lowercase().contains(word));
    let by_parent = |parent: &String| format!("it derives from {parent}");
    let is_shotgun = parent_with("shotgun").is_some();
    let bullet = sheet.find(own, PROJECTILE).and_then(|fact| Some((fact.object()?, fact)));
    if let Some((bullet, fact)) = bullet {
        sheet.put("kind", "\"projectile\"", &format!("{} is {}", fact.source(), bullet.name.trim_end_matches("_C")));
        projectile::read(&mut sheet, &project.class(bullet)?, Some(class))?;
    } else if let Some(parent) = parent_with("shotgun").or(parent_with("hitscan")) {
        sheet.put("kind", if is_shotgun { "\"shotgun\"" } else { "\"hitscan\"" }, &by_parent(parent));
        rays(&mut sheet, project, class, is_shotgun);
    } else {
        return Err(FileError::new("it has no ProjectileClass, and derives from no hitscan weapon or shotgun"));
    }
    pace(&mut sheet, class, fire_type.filter(|_| says("burst")));
    scatter(&mut sheet, class, is_shotgun);
    if let Some(fact) = sheet.find(own, REWINDS).filter(|fact| fact.flag() == Some(false)) {
        sheet.remark(&format!(
            "{} is false. Here it is rewound, unless you add server_side_rewind = false.",
            fact.source()
        ));
    }
    sheet.remark_on_unused(class);
    Ok(sheet)
}

fn rays(sheet: &mut Sheet, project: &Project, class: &Class, is_shotgun: bool) {
    let mut number = |names: Names, usual: Usual| sheet.number(class, &class.defaults, names, usual);
    let damage = number(DAMAGE, Usual::Course(20.0));
    let multiplier = number(HEAD_MULTIPLIER, Usual::Nothing);
    let head_damage = number(HEAD_DAMAGE, usual_head_damage(multiplier.as_ref()));
    let pellets = is_shotgun.then(|| number(PELLETS, Usual::Course(10.0)));
    let pellets = pellets.map(|found| found.unwrap_or(Sourced::assumed(10.0, "no count of pellets was found")));
    sheet.put_damage(damage, head_damage, multiplier);
    sheet.put_number("pellets", pellets);
    let range = sheet.find(&project.sources.defines, &["TRACE_LENGTH"]).and_then(Sourced::of);
    sheet.put_number("range", range.or(Some(Sourced::assumed(80_000.0, "the course's TRACE_LENGTH"))));
}

/// `burst` says that it fires in bursts.
fn pace(sheet: &mut Sheet, class: &Class, burst: Option<&Fact>) {
    let own = &class.defaults;
    let delay = sheet.number(class, own, DELAY, Usual::Course(0.15));
    let delay = delay.or(Some(Sourced::assumed(0.15, "no delay between shots was found")));
    let automatic = sheet.find(own, AUTOMATIC);
    if let Some(burst) = burst {
        sheet.put("fire_mode", "\"burst\"", &burst.source());
        let [shots, within] = [BURST_SHOTS, BURST_DELAY].map(|names| sheet.number(class, own, names, Usual::Nothing));
        let within = within.or(delay.clone());
        let pause = delay.zip(within.as_ref()).map(|(delay, within)| burst_pause(&delay, within, shots.as_ref()));
        sheet.put_number("fire_delay", within);
        sheet.put_number("burst_shots", shots);
        sheet.put_number("burst_pause", pause);
    } else {
        sheet.put_number("fire_delay", delay);
        let mode = if automatic.and_then(Fact::flag) == Some(false) { "\"semi\"" } else { "\"auto\"" };
        sheet.put("fire_mode", mode, &automatic.map_or("assumed: the course's bAutomatic".to_owned(), Fact::source));
    }
    let Some(magazine) = sheet.number(class, own, MAGAZINE, Usual::Nothing).filter(|size| size.number > 0.0) else {
        return sheet.remark("It has no MagCapacity above 0, so its magazine is endless.");
    };
    sheet.put_number("magazine", Some(magazine));
    let reload = sheet.number(class, own, RELOAD, Usual::Nothing);
    sheet.put_number("reload_time", reload.or(Some(Sourced::assumed(1.5, "it is the length of an animation"))));
}

/// The course starts its timer at the trigger pull, and our pause starts at a burst's last shot.
fn burst_pause(delay: &Sourced, within: &Sourced, shots: Option<&Sourced>) -> Sourced {
    let length = within.number * (shots.map_or(3.0, |shots| shots.number) - 1.0);
    let why = format!("{} ({}) runs from a burst's first shot", delay.number, delay.source);
    Sourced::assumed((delay.number - length).max(within.number), &why)
}

/// The course's shotgun scatters whatever its flag says.
fn scatter(sheet: &mut Sheet, class: &Class, is_shotgun: bool) {
    let own = &class.defaults;
    let scatters = sheet.find(own, SCATTERS).and_then(Fact::flag) == Some(true);
    let radius = sheet.number(class, own, SCATTER, Usual::Course(75.0));
    let distance = sheet.number(class, own, SCATTER_AT, Usual::Course(800.0)).filter(|distance| distance.number > 0.0);
    match radius.zip(distance) {
        _ if !scatters && !is_shotgun => {}
        Some((radius, distance)) => {
            let source = format!("{} ({}) at {} ({})", radius.number, radius.source, distance.number, distance.source);
            let number = radius.number * f64::from(SCATTER_DISTANCE) / distance.number;
            sheet.put_number("scatter", Some(Sourced { number, source }));
        }
        None => {
            sheet.notes.push("its scatter was not found, so it gets the usual 75".to_owned());
            sheet.put_number("scatter", Some(Sourced::assumed(75.0, "its radius or distance was not found")));
        }
    }
}

/// What a character throws, which no weapon fires.
pub(super) fn read_thrown(grenade: &Class, given_by: &Fact) -> Result<Sheet, FileError> {
    let mut sheet = Sheet::new(grenade.name());
    sheet.put("kind", "\"projectile\"", &given_by.source());
    projectile::read(&mut sheet, grenade, None)?;
    sheet.put_number("fire_delay", Some(Sourced::assumed(1.0, "it is the length of the throw's animation")));
    Ok(sheet)
}
