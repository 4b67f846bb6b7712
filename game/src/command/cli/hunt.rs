//! `hitreg hunt`.

use std::error::Error;
use std::process::ExitCode;

use clap::value_parser;
use hitreg::files::printable;
use hitreg_net::Link;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::flags::{LinkFlags, MatchFlags, ServerFlags};
use super::output;
use crate::lab::range::Hunt;

/// Search for a client that gains within the protocol
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(after_long_help = "\
A finding is cut down to the fewest lies, and makes the exit code 1. With --json it has seed, invariant, effect, weapon,
tricks and happenings, and the last line has runs and findings.")]
pub(super) struct Arguments {
    /// How many matches to play, of 9 s each in virtual time
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(1..=100_000_000))]
    runs: u64,
    /// The seed of the first match. Each later one has the next number
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    link: LinkFlags,
    #[command(flatten)]
    shared: MatchFlags,
    #[command(flatten)]
    server: ServerFlags,
    /// Print a line of JSON for each finding, and the totals as another
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Totals {
    runs: u64,
    findings: u64,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode, Box<dyn Error>> {
    let mut hunt = Hunt::default();
    let course = arguments.link.course([120.0, 20.0, 5.0])?;
    arguments.server.apply(&mut hunt.rules);
    hunt.rules.lethal = true;
    arguments.shared.apply(&mut hunt.rules)?;

    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} runs, {eta} left")?;
    let bar = ProgressBar::new(arguments.runs).with_style(style);
    let mut totals = Totals { runs: arguments.runs, findings: 0 };
    for seed in (0..arguments.runs).map(|run| arguments.seed.wrapping_add(run)) {
        hunt.link = match &course.round_trips {
            Some(trips) => Link::replaying(trips, trips.period() / 1000 * (seed % 1000) as u32),
            None => course.links[(seed % course.links.len() as u64) as usize].clone(),
        };
        if let Some(finding) = hunt.run(seed)? {
            totals.findings += 1;
            bar.suspend(|| match arguments.json {
                true => output::json_line(&finding),
                false => output::line(&printable(&finding.to_string())),
            })?;
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    match totals {
        _ if arguments.json => output::json_line(&totals)?,
        Totals { runs, findings: 0 } => output::line(&format!("Runs: {runs}, at {}. No client gained.", course.title))?,
        Totals { runs, findings } => {
            let advice = "To repeat one, give the same flags with its --seed and --runs 1";
            output::line(&format!("Runs: {runs}, at {}. Findings: {findings}. {advice}.", course.title))?;
        }
    }
    Ok(if totals.findings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
