//! `hitreg ttk`.

use std::path::PathBuf;

use hitreg::Hitbox;
use hitreg::rig::Rig;
use serde::Serialize;

use super::barrage::Barrage;
use super::flags::{add_weapons, chosen_weapons, up_to, within};
use super::{Outcome, output};
use crate::Rules;

/// Give the shots and time to kill, with every shot on target
#[derive(clap::Args)]
#[command(after_help = "A dash, or a null with --json, means that its direct hits do not kill there.")]
#[command(allow_negative_numbers = true)]
pub(super) struct Arguments {
    /// A TOML file of your own weapons
    #[arg(long, value_name = "FILE")]
    weapons: Option<PathBuf>,
    /// A weapon to show; may be repeated [default: each in the weapon file, or else each built-in one]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    weapon: Vec<String>,
    /// Metres to the target; may be a list
    #[arg(long, value_name = "M", value_delimiter = ',', default_value = "2,10,25,50", value_parser = up_to::<10_000>)]
    distance: Vec<f64>,
    /// The target's health
    #[arg(long, value_name = "N", default_value_t = 100.0, value_parser = within::<1, 1_000_000>)]
    health: f64,
    /// Count the time to raise the weapon
    #[arg(long)]
    equip: bool,
    /// Count the time to aim down its sights
    #[arg(long)]
    aim: bool,
    /// A TOML file of your own hitboxes, for their hit groups
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Print a line of JSON for each weapon, distance and hit group
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line {
    weapon: String,
    distance_m: f64,
    group: String,
    shots: Option<usize>,
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flight_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drop_cm: Option<f64>,
    /// Whether its lifetime or fuse is over before it has flown so far.
    #[serde(skip)]
    ends_short: bool,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut rules = Rules { health: arguments.health as f32, ..Rules::default() };
    if let Some(path) = &arguments.rig {
        rules.rig = Rig::load(path)?;
    }
    let from_file = arguments.weapons.as_ref().map(|path| add_weapons(&mut rules, path)).transpose()?;
    let usual = from_file.unwrap_or_else(|| rules.weapons.names().map(str::to_owned).collect());
    let names = chosen_weapons(&rules, ("--weapon", &arguments.weapon), usual)?;
    rules.check()?;

    let weapons: Vec<Vec<Line>> = names.iter().filter_map(|name| lines(&rules, name, arguments)).collect();
    if arguments.json {
        return Ok(weapons.iter().flatten().try_for_each(output::json_line)?);
    }
    output::line(&format!("Shots and seconds to take {} health, with every shot on target\n", rules.health))?;
    side_by_side(&weapons.iter().collect::<Vec<_>>(), true, |line| {
        Some(format!("{} in {:.2}", line.shots?, line.seconds?))
    })?;
    if weapons.iter().flatten().any(|line| line.shots.is_none()) {
        output::line(
            "\nA dash means that direct hits do not kill there. A blast is not counted; `hitreg range` measures it.",
        )?;
    }
    let projectiles: Vec<_> = weapons.iter().filter(|lines| lines.iter().any(|line| line.flight_s.is_some())).collect();
    if !projectiles.is_empty() {
        output::line("\nFlight and drop, fired level\n")?;
        side_by_side(&projectiles, false, |line| {
            let flight = format!("{:.3} s, {:.1} cm", line.flight_s?, line.drop_cm?);
            Some(if line.ends_short { "out of range".to_owned() } else { flight })
        })?;
    }
    Ok(())
}

fn lines(rules: &Rules, name: &str, arguments: &Arguments) -> Option<Vec<Line>> {
    let weapon = rules.weapons.get(name)?;
    let barrage = Barrage::new(rules, name)?;
    let equipping = if arguments.equip { weapon.equip_time } else { 0.0 };
    let aiming = if arguments.aim { weapon.sights.map_or(0.0, |sights| sights.time) } else { 0.0 };
    let rounded = |number: f64| (number * 1e5).round() / 1e5 + 0.0;
    let mut lines = Vec::new();
    for &distance_m in &arguments.distance {
        // A flight of no length has no steps to count.
        let distance = (distance_m as f32 * 100.0).max(0.001);
        let level = weapon.profile().passing(0.0, distance);
        for hitbox in one_of_each_group(rules) {
            let kill = barrage.kill(hitbox, distance);
            lines.push(Line {
                weapon: weapon.name.clone(),
                distance_m,
                group: hitbox.group().to_owned(),
                shots: kill.map(|kill| kill.shots),
                seconds: kill.map(|kill| rounded(equipping + aiming + kill.seconds)),
                flight_s: level.map(|level| rounded(level.seconds)),
                drop_cm: level.map(|level| rounded((-level.height).into())),
                ends_short: level.is_some_and(|level| level.seconds > weapon.profile().lifetime()),
            });
        }
    }
    Some(lines)
}

/// The head comes first.
fn one_of_each_group(rules: &Rules) -> Vec<&Hitbox> {
    let mut hitboxes: Vec<&Hitbox> = rules.rig.layout().hitboxes().iter().collect();
    hitboxes.sort_by_key(|hitbox| (!hitbox.is_head(), hitbox.group().to_ascii_lowercase()));
    hitboxes.dedup_by(|a, b| a.group().eq_ignore_ascii_case(b.group()));
    hitboxes
}

/// A column for each weapon. Unless it is `by_group`, a distance has one row.
fn side_by_side(weapons: &[&Vec<Line>], by_group: bool, cell: impl Fn(&Line) -> Option<String>) -> Outcome {
    let Some(first) = weapons.first() else { return Ok(()) };
    let mut header = vec!["metres"];
    header.extend(by_group.then_some("group"));
    header.extend(weapons.iter().map(|lines| lines[0].weapon.as_str()));
    let shown = first.iter().enumerate().filter(|(_, line)| by_group || line.group == first[0].group);
    let rows = shown.map(|(index, line)| {
        let cells = weapons.iter().map(|lines| cell(&lines[index]).unwrap_or_else(|| "-".to_owned()));
        [line.distance_m.to_string()].into_iter().chain(by_group.then(|| line.group.clone())).chain(cells).collect()
    });
    Ok(output::table(&header, &rows.collect::<Vec<_>>())?)
}
