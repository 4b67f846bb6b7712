//! `hitreg check`.

use std::path::PathBuf;

use hitreg::FileError;
use hitreg::record::{NamedVerdict, Units};

use super::files::Files;
use super::keeping::{Page, ReportFlags};
use super::{Outcome, output};
use crate::lab::record::Scene;

const MAX_NOTED_KEYS: usize = 20;
const MAX_NAMES_MIB: usize = 128;

/// Judge the score requests of a recorded scene
#[derive(clap::Args)]
pub(super) struct Arguments {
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

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let scene = Scene::load(&arguments.scene)?;
    let inputs = scene.sources.iter().chain([&arguments.scene]).map(PathBuf::as_path);
    let mut page = arguments.report.start(&mut Files::new(arguments.report.force, inputs))?;
    if let keys @ [_, ..] = &scene.ignored_keys[..] {
        let more = if keys.len() > MAX_NOTED_KEYS { " and more" } else { "" };
        output::aside("note", &format!("ignored keys: {}{more}", keys[..keys.len().min(MAX_NOTED_KEYS)].join(", ")));
    }
    let is_likely_shooter = scene.likely_shooters();
    let verdicts = match &mut page {
        Some(Page { report, .. }) => {
            let shots = scene.records().enumerate().inspect(|(number, shot)| report.add(*number, shot));
            gather(shots.map(|(_, shot)| shot.verdict().clone()))
        }
        None if arguments.original => gather(scene.judge_as_original()),
        None => gather(scene.judge()),
    };
    let verdicts = verdicts.map_err(|error| error.in_file(&arguments.scene))?;
    let mut blockers =
        verdicts.iter().enumerate().filter_map(|(index, verdict)| Some((index, verdict.blocked_by.as_ref()?)));
    if let Some((index, name)) = blockers.find(|&(index, name)| is_likely_shooter(index, name)) {
        let advice = "if they fired it, name them in the request's `shooter`";
        output::aside("note", &format!("request {index} starts beside {name}, who blocks it; {advice}"));
    }
    if let Some(page) = page {
        page.save(&arguments.scene.file_name().unwrap_or_default().to_string_lossy())?;
    }
    if arguments.json {
        return Ok(verdicts.iter().try_for_each(output::json_line)?);
    }
    let rows = verdicts.iter().enumerate().map(|(index, verdict)| {
        vec![index.to_string(), verdict.kind.to_string(), output::detail(verdict, &Units::UNREAL)]
    });
    output::table(&["request", "verdict", "detail (cm)"], &rows.collect::<Vec<_>>())?;
    let count = |verdict: &str| {
        format!("{} {verdict}", verdicts.iter().filter(|named| named.kind.to_string() == verdict).count())
    };
    Ok(output::line(&format!("\n{}", ["hit", "blocked", "miss", "refused"].map(count).join(", ")))?)
}

/// Many hits on long names can take far more room than the scene that they came from.
fn gather(verdicts: impl Iterator<Item = NamedVerdict>) -> Result<Vec<NamedVerdict>, FileError> {
    let mut bytes = 0;
    let counted = verdicts.map(|verdict| {
        bytes += verdict.hits.iter().map(|hit| hit.character.len() + hit.hitbox.len()).sum::<usize>();
        bytes += verdict.blocked_by.as_ref().map_or(0, String::len);
        let too_much =
            || FileError::new(format_args!("its verdicts name over {MAX_NAMES_MIB} MiB; split its requests"));
        if bytes > MAX_NAMES_MIB << 20 { Err(too_much()) } else { Ok(verdict) }
    });
    counted.collect()
}
