//! `hitreg range`.

use std::error::Error;
use std::path::PathBuf;

use clap::{ValueEnum, value_parser};
use hitreg_game::range::{Range, Score};
use hitreg_game::{Link, RewindBy, Weapons};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{Outcome, output};

/// Have bots shoot at each other over a simulated network, and count how often the server agrees
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// The weapon to fire; may be repeated [default: each in the weapon file, or each built-in one]
    #[arg(long, value_name = "NAME")]
    weapon: Vec<String>,
    /// A TOML file of your own weapons
    #[arg(long, value_name = "FILE")]
    weapons: Option<PathBuf>,
    /// Trigger pulls for each weapon, of all players together
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(1..=100_000_000))]
    shots: u64,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(2..=256))]
    players: u32,
    /// The same seed gives the same output
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The round trip
    #[arg(long, value_name = "MS", default_value_t = 120.0, value_parser = up_to::<10_000>)]
    ping: f64,
    /// Plus or minus, each way
    #[arg(long, value_name = "MS", default_value_t = 20.0, value_parser = up_to::<10_000>)]
    jitter: f64,
    /// Datagrams lost, each way
    #[arg(long, value_name = "PERCENT", default_value_t = 5.0, value_parser = up_to::<100>)]
    loss: f64,
    /// How the server chooses the time of a shot [default: snapshots, and in the table also none]
    #[arg(long, value_name = "METHOD", ignore_case = true)]
    rewind_by: Option<RewindBy>,
    /// Print a line of JSON for each weapon
    #[arg(long)]
    json: bool,
}

fn up_to<const LIMIT: u32>(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (0.0..=f64::from(LIMIT)).contains(number));
    number.ok_or_else(|| format!("must be a number from 0 to {LIMIT}, without a unit"))
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let mut range = Range::default();
    range.link = Link::with_ping_ms(arguments.ping).jitter_ms(arguments.jitter).loss_percent(arguments.loss);
    (range.players, range.shots, range.seed) = (arguments.players, arguments.shots, arguments.seed);
    let weapons = choose_weapons(arguments, &mut range.rules.weapons)?;
    let methods = match arguments.rewind_by {
        None if !arguments.json => vec![RewindBy::Snapshots, RewindBy::None],
        method => vec![method.unwrap_or_default()],
    };

    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} shots, {eta} left")?;
    let bar = ProgressBar::new(range.shots * (weapons.len() * methods.len()) as u64).with_style(style);
    let mut rows = Vec::new();
    for weapon in &weapons {
        for &method in &methods {
            range.rules.rewind_by = method;
            let before = bar.position();
            let score =
                range.run(weapon, |fired| bar.set_position(before + fired)).inspect_err(|_| bar.finish_and_clear())?;
            if arguments.json {
                bar.suspend(|| output::json_line(&score))?;
            }
            rows.push(row(&score, method));
        }
    }
    bar.finish_and_clear();
    if !arguments.json {
        let Arguments { players, ping, jitter, loss, .. } = arguments;
        output::line(&format!("{players} players, {ping} ms ping, {jitter} ms jitter, {loss}% loss\n"))?;
        let header = [
            "weapon",
            "rewind by",
            "shots",
            "seen hits",
            "confirmed",
            "wrong box",
            "lost",
            "phantom",
            "agreement",
            "refused",
        ];
        output::table(&header, &rows)?;
    }
    Ok(())
}

fn choose_weapons(arguments: &Arguments, table: &mut Weapons) -> Result<Vec<String>, Box<dyn Error>> {
    let from_file = arguments.weapons.as_ref().map(|path| table.add_file(path)).transpose()?;
    let all: Vec<String> = table.iter().map(|weapon| weapon.name().to_owned()).collect();
    if let Some(unknown) = arguments.weapon.iter().find(|name| table.get(name).is_none()) {
        return Err(format!("--weapon: there is no weapon named {unknown:?}; choose from {}", all.join(", ")).into());
    }
    Ok(if arguments.weapon.is_empty() { from_file.unwrap_or(all) } else { arguments.weapon.clone() })
}

fn row(score: &Score, method: RewindBy) -> Vec<String> {
    let method = method.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    let counts = [score.shots, score.seen_hits, score.confirmed, score.wrong_box, score.lost, score.phantom];
    // Rounded down, so that 100.0% means all.
    let permille = ((score.confirmed + score.gone) * 1000).checked_div(score.seen_hits);
    let agreement = permille.map_or("-".to_owned(), |permille| format!("{}.{}%", permille / 10, permille % 10));
    let refused: Vec<String> = score.refused.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    [score.weapon.clone(), method]
        .into_iter()
        .chain(counts.map(|count| count.to_string()))
        .chain([agreement, refused.join(", ")])
        .collect()
}
