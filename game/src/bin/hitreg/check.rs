//! `hitreg check`.

use std::path::PathBuf;

use hitreg_game::record::{Ruling, Scene};

use crate::keeping::ReportFlags;
use crate::{Outcome, output};

/// Judge the score requests of a recorded scene
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A JSON file of frames and requests, as Unreal writes them
    scene: PathBuf,
    /// Judge as Unreal's component does: head first, no walls, and only the named victim
    #[arg(long, conflicts_with = "report")]
    original: bool,
    #[command(flatten)]
    report: ReportFlags,
    /// Print a line of JSON for each request
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let scene = Scene::load(&arguments.scene)?;
    let mut report = arguments.report.start()?;
    let rulings: Vec<Ruling> = match &mut report {
        Some(report) => {
            let shots = scene.records().enumerate().inspect(|(number, shot)| report.add_shot(*number, shot));
            shots.map(|(_, shot)| shot.ruling().clone()).collect()
        }
        None if arguments.original => scene.judge_as_original().collect(),
        None => scene.judge().collect(),
    };
    arguments.report.save(report, &arguments.scene.file_name().unwrap_or_default().to_string_lossy())?;
    if arguments.json {
        return Ok(rulings.iter().try_for_each(output::json_line)?);
    }
    let rows = rulings
        .iter()
        .enumerate()
        .map(|(index, ruling)| vec![index.to_string(), ruling.verdict.to_string(), ruling.detail()]);
    output::table(&["request", "verdict", "detail (cm)"], &rows.collect::<Vec<_>>())?;
    let count = |verdict: &str| {
        format!("{} {verdict}", rulings.iter().filter(|ruling| ruling.verdict.to_string() == verdict).count())
    };
    Ok(output::line(&format!("\n{}", ["hit", "blocked", "miss", "refused"].map(count).join(", ")))?)
}
