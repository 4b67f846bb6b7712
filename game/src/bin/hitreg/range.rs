//! `hitreg range`.

use std::error::Error;
use std::path::PathBuf;

use clap::value_parser;
use hitreg_game::range::{Cheat, Moves, Range, load_trace};
use hitreg_game::{Link, RewindBy, Weapons, printable};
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
    /// The round trip [default: 120]
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>)]
    ping: Option<f64>,
    /// Plus or minus, each way [default: 20]
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>)]
    jitter: Option<f64>,
    /// Datagrams lost, each way [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = up_to::<100>)]
    loss: Option<f64>,
    /// Datagrams lost in a row, on average
    #[arg(long, value_name = "N", value_parser = up_to::<1000>)]
    burst: Option<f64>,
    /// Replay measured round trips: the output of ping, a CSV of time,rtt_ms, or one number a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ping", "jitter", "loss", "burst"])]
    trace: Option<PathBuf>,
    /// Shoot at targets that replay a CSV of time,player,x,y,z,yaw,pitch
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// Have one client cheat
    #[arg(long, value_name = "NAME", ignore_case = true)]
    cheat: Option<Cheat>,
    /// How the server chooses the time of a shot; may be a list [default: snapshots, and in the table also none]
    #[arg(long, value_name = "METHOD", ignore_case = true, value_delimiter = ',')]
    rewind_by: Vec<RewindBy>,
    /// Opt everyone out of lag compensation, so that only the interpolation delay is corrected
    #[arg(long)]
    opt_out: bool,
    /// Trace in the present above this ping
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>)]
    max_ping: Option<f64>,
    /// Refuse a hit on a victim who has been behind cover for longer
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>)]
    cover_limit: Option<f64>,
    /// Let bots die and respawn
    #[arg(long)]
    deathmatch: bool,
    /// Refuse every shot that arrives after its shooter's death
    #[arg(long)]
    no_trades: bool,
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
    let (ping, jitter, loss) =
        (arguments.ping.unwrap_or(120.0), arguments.jitter.unwrap_or(20.0), arguments.loss.unwrap_or(5.0));
    range.link = Link::with_ping_ms(ping)
        .jitter_ms(jitter)
        .loss_percent(loss)
        .each_way(|way| way.burst = arguments.burst.unwrap_or(1.0));
    range.trace = arguments.trace.as_ref().map(load_trace).transpose()?;
    range.moves = arguments.moves.as_ref().map(Moves::load).transpose()?;
    range.cheat = arguments.cheat;
    (range.players, range.shots, range.seed) = (arguments.players, arguments.shots, arguments.seed);
    let weapons = choose_weapons(arguments, &mut range.rules.weapons)?;
    let rules = &mut range.rules;
    (rules.lethal, rules.trades, rules.opt_out) = (arguments.deathmatch, !arguments.no_trades, arguments.opt_out);
    [rules.max_ping, rules.cover_limit] = [arguments.max_ping, arguments.cover_limit].map(|ms| Some(ms? / 1000.0));
    let methods = match &arguments.rewind_by[..] {
        [] if arguments.json => vec![RewindBy::Snapshots],
        [] => vec![RewindBy::Snapshots, RewindBy::None],
        methods => methods.to_vec(),
    };

    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} shots, {eta} left")?;
    let bar = ProgressBar::new(range.shots * (weapons.len() * methods.len()) as u64).with_style(style);
    let mut scores = Vec::new();
    for weapon in &weapons {
        for &method in &methods {
            range.rules.rewind_by = method;
            let before = bar.position();
            let score =
                range.run(weapon, |fired| bar.set_position(before + fired)).inspect_err(|_| bar.finish_and_clear())?;
            if arguments.json {
                bar.suspend(|| output::json_line(&score))?;
            }
            scores.push(score);
        }
    }
    bar.finish_and_clear();
    if !arguments.json {
        let link = match &arguments.trace {
            Some(path) => format!("the round trips of {}", printable(&path.display().to_string())),
            None => format!("{ping} ms ping, {jitter} ms jitter, {loss}% loss"),
        };
        output::line(&format!("{} players, {link}\n", arguments.players))?;
        crate::scores::table(&scores)?;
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
