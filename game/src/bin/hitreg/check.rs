//! `hitreg check`.

use std::path::PathBuf;

use hitreg_game::scene::{Ruling, RulingHit, Scene};

use crate::{Outcome, output};

/// Judge the score requests of a recorded scene
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A JSON file of frames and requests, as Unreal writes them
    scene: PathBuf,
    /// Judge as Unreal's component does: head first, no walls, and only the named victim
    #[arg(long)]
    original: bool,
    /// Print a line of JSON for each request
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let scene = Scene::load(&arguments.scene)?;
    let rulings: Vec<Ruling> =
        if arguments.original { scene.judge_as_original().collect() } else { scene.judge().collect() };
    if arguments.json {
        return Ok(rulings.iter().try_for_each(output::json_line)?);
    }
    let rows = rulings
        .iter()
        .enumerate()
        .map(|(index, ruling)| vec![index.to_string(), ruling.verdict.to_owned(), detail(ruling)]);
    output::table(&["request", "verdict", "detail (cm)"], &rows.collect::<Vec<_>>())?;
    let count =
        |verdict: &str| format!("{} {verdict}", rulings.iter().filter(|ruling| ruling.verdict == verdict).count());
    Ok(output::line(&format!("\n{}", ["hit", "blocked", "miss", "refused"].map(count).join(", ")))?)
}

fn detail(ruling: &Ruling) -> String {
    let hit = |RulingHit { character, hitbox, location: [x, y, z], .. }: &RulingHit| {
        format!("{character} {hitbox} at {x:.1}, {y:.1}, {z:.1}")
    };
    let blocker = ruling.blocked_by.iter().map(|blocker| format!("by {blocker}"));
    ruling.hits.iter().map(hit).chain(blocker).chain(ruling.reason.map(str::to_owned)).collect::<Vec<_>>().join("; ")
}
