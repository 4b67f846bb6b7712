//! `hitreg explain`.

use std::error::Error;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use hitreg::files::printable;
use hitreg::record::{Agreement, Cause, Diagnosis, RecordReader, ShotRecord, Units, VerdictKind};
use serde_json::json;

use super::files::Files;
use super::filters::{Filters, Names};
use super::keeping::{Page, ReportFlags};
use super::scores::percent;
use super::{Outcome, output};

/// List the shots of a record, or say why one hit or did not
#[derive(clap::Args)]
#[command(after_long_help = "\
With --json, each shot has shot, id, weapon, shooter, time, rewound, damage, unit, disputed and causes, its verdict as
`check` prints that, and its counts as agreement. kills names those that it killed. behind_cover_ms is the longest that
a victim had been hidden, or null if the shot hurt nobody or the record cannot say.

With --engine as well, there is one line, with the counts drawings and differing, and faults. Each fault has its cause,
drawings, shift_ms and advice. A cause is named if it has a fifth of the drawings that differ, by over 5 mm:
  late, early   The drawn boxes are those of another moment, or would be with the root shifted in time
  animation     They differ relative to the root, and by another amount in each shot
  root          The pose is right, on a root that was never there
  shape, axis   A box has another size, place or turn, or the engine's ray does not end on its surface
  colliders     The boxes coincide, but the engine's ray meets them where they have just been
  walls         The boxes coincide, but only one end has a wall on the ray")]
pub(super) struct Arguments {
    /// A file from `range --record`, `serve --record` or a server of your own
    record: PathBuf,
    /// Explain this shot
    #[arg(long, value_name = "N", conflicts_with = "Filters")]
    shot: Option<usize>,
    /// Print that shot as a scene for `hitreg check`
    #[arg(long, requires = "shot")]
    scene: bool,
    #[command(flatten)]
    filters: Filters,
    /// Say only why an engine disagrees, from its clients' reports of what they drew
    #[arg(long, conflicts_with_all = ["shot", "report"])]
    engine: bool,
    #[command(flatten)]
    report: ReportFlags,
    /// Print a line of JSON for each shot
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut reader = RecordReader::open(&arguments.record)?;
    let mut page = arguments.report.start(&mut Files::new(arguments.report.force, [arguments.record.as_path()]))?;
    let mut title = arguments.record.file_name().unwrap_or_default().to_string_lossy();
    if arguments.filters.are_by_outcome() || arguments.shot.is_some() {
        title += ", with only some of its shots, so the figures are not those of the match";
    }
    let Some(number) = arguments.shot else {
        list(arguments, &mut reader, page.as_mut())?;
        return page.map_or(Ok(()), |page| page.save(&title));
    };
    let missing = || format!("{}: there is no shot {number}; they are counted from 0", arguments.record.display());
    let shot = reader.nth(number).ok_or_else(missing)??;
    let lines = explain(arguments, number, &shot)?;
    // Before the lines, whose reader may leave early.
    if let Some(mut page) = page {
        page.report.add(number, &shot);
        page.save(&title)?;
    }
    Ok(lines.iter().try_for_each(|line| output::line(line))?)
}

/// Adds the wanted shots to the page, or else prints them.
fn list(arguments: &Arguments, reader: &mut RecordReader, mut page: Option<&mut Page>) -> Outcome {
    let mut rows = Vec::new();
    let mut names = Names::default();
    let mut lost: Vec<RangeInclusive<usize>> = Vec::new();
    let mut first_error = None;
    let mut lacks_kills = false;
    let mut units = None::<Units>;
    let mut agreement = Agreement::default();
    let mut diagnosis = Diagnosis::default();
    for number in 0.. {
        let shot = match reader.next() {
            None => break,
            Some(Ok(shot)) => shot,
            Some(Err(error)) if reader.has_failed() => return Err(error.into()),
            Some(Err(error)) => {
                first_error.get_or_insert(error);
                match lost.last_mut() {
                    Some(run) if run.end() + 1 == number => *run = *run.start()..=number,
                    _ => lost.push(number..=number),
                }
                continue;
            }
        };
        names.add(&shot);
        lacks_kills |= shot.behind_cover_ms().is_none() && !shot.hurt().is_empty();
        let units = units.get_or_insert_with(|| shot.units().clone());
        match &mut page {
            _ if !arguments.filters.pass(&shot) => {}
            _ if arguments.engine => diagnosis.add(&shot),
            Some(page) => page.report.add(number, &shot),
            None if arguments.json => output::json_line(&summary(number, &shot)?)?,
            None => {
                agreement += shot.agreement();
                diagnosis.add(&shot);
                rows.push(row(number, &shot, units));
            }
        }
    }
    match first_error {
        Some(error) if units.is_none() => return Err(error.into()),
        Some(error) => output::aside("warning", &format!("{error}. Left out: {}.", numbers(&lost))),
        None => {}
    }
    arguments.filters.check(&names).map_err(|cause| format!("{}: {cause}", arguments.record.display()))?;
    if arguments.filters.kills && lacks_kills {
        output::aside("note", "this record has hits that do not say whether they killed; those of 0.3's server end do");
    }
    if !arguments.json && !arguments.engine && page.is_none() {
        let detail = format!("detail ({})", printable(units.unwrap_or_default().name()));
        output::table(&["shot", "time (s)", "shooter", "weapon", "ms back", "verdict", &detail], &rows)?;
        let share = format!(" Agreement: {}.", percent(agreement));
        let share = if arguments.filters.are_by_outcome() { "" } else { &share };
        output::line(&format!("\n{}{share}", totals(rows.len(), agreement)))?;
    }
    if arguments.engine || diagnosis.drawings() > 0 {
        print_diagnosis(&diagnosis, arguments.json)?;
    }
    if reader.is_cut_short() {
        output::aside("note", "a record in the file ends in the middle of a shot, which is left out");
    }
    Ok(())
}

/// As in `shot 7, shots 71 to 119`.
fn numbers(runs: &[RangeInclusive<usize>]) -> String {
    let words = runs.iter().map(|run| match (run.start(), run.end()) {
        (first, last) if first == last => format!("shot {first}"),
        (first, last) => format!("shots {first} to {last}"),
    });
    Vec::from_iter(words).join(", ")
}

fn print_diagnosis(diagnosis: &Diagnosis, as_json: bool) -> Outcome {
    let (drawings, differing, faults) = (diagnosis.drawings(), diagnosis.differing(), diagnosis.faults());
    if as_json {
        return Ok(output::json_line(&json!({"drawings": drawings, "differing": differing, "faults": faults}))?);
    }
    output::line(&format!(
        "Clients reported what they drew for {drawings} shots, and {differing} differ from what was judged."
    ))?;
    for fault in faults {
        output::line(&printable(&format!("{} ({} shots): {}", fault.cause, fault.drawings, fault.advice)))?;
    }
    Ok(())
}

fn explain(arguments: &Arguments, number: usize, shot: &ShotRecord) -> Result<Vec<String>, Box<dyn Error>> {
    if arguments.scene {
        return Ok(vec![shot.to_scene().map_err(|error| format!("shot {number}: {error}"))?]);
    }
    if arguments.json {
        let mut line = summary(number, shot)?;
        line["explanation"] = json!(shot.explain());
        line["closest"] = json!(shot.evidence().map(|evidence| &evidence.closest));
        return Ok(vec![line.to_string()]);
    }
    Ok(shot.explain().iter().map(|line| printable(line)).collect())
}

fn summary(number: usize, shot: &ShotRecord) -> serde_json::Result<serde_json::Value> {
    // Through text, which keeps each `f32` as short as `check` prints it.
    let mut line: serde_json::Value = serde_json::to_string(shot.verdict())?.parse()?;
    (line["shot"], line["weapon"], line["shooter"]) = (json!(number), json!(shot.weapon()), json!(shot.shooter()));
    (line["time"], line["rewound"], line["disputed"]) =
        (json!(shot.arrived()), json!(shot.rewound()), json!(shot.is_disputed()));
    line["id"] = json!(shot.id());
    line["damage"] = json!(shot.damage());
    line["kills"] = json!(shot.kills());
    line["behind_cover_ms"] = json!(shot.behind_cover_ms());
    line["causes"] = json!(shot.causes());
    line["agreement"] = json!(shot.agreement());
    line["unit"] = json!(shot.units().name());
    Ok(line)
}

fn totals(shots: usize, agreement: Agreement) -> String {
    let Agreement { seen_hits, confirmed, wrong_box, gone, lost, ruled_out, phantom, .. } = agreement;
    format!(
        "Shots listed: {shots}. Seen hits: {seen_hits}, of which {confirmed} confirmed, {wrong_box} wrong box, {gone} gone \
         and {lost} lost ({ruled_out} ruled out). Phantom: {phantom}."
    )
}

/// `usual` are the units that the table's header names.
fn row(number: usize, shot: &ShotRecord, usual: &Units) -> Vec<String> {
    let verdict = shot.verdict();
    let units = shot.units();
    let closest = shot.evidence().and_then(|evidence| evidence.closest.as_ref()).zip(shot.victims().first());
    let mut detail = match (verdict.kind, closest) {
        (VerdictKind::Miss, Some((closest, name))) => {
            format!("{} from {name} {}", units.format(closest.distance), closest.hitbox)
        }
        (VerdictKind::Splash, _) if shot.damage_by_victim().is_empty() => "on a life that had ended".to_owned(),
        (VerdictKind::Splash, _) => {
            let shares =
                shot.damage_by_victim().into_iter().map(|(victim, amount)| format!("{amount} damage to {victim}"));
            Vec::from_iter(shares).join(", ")
        }
        _ => output::detail(verdict, units),
    };
    if !shot.kills().is_empty() {
        detail += &format!("; killed {}", shot.kills().join(", "));
    }
    if let Some(millis @ 1..) = shot.behind_cover_ms() {
        detail += &format!("; {millis} ms behind cover");
    }
    let causes: Vec<&str> = shot.causes().into_iter().map(Cause::code).collect();
    let dispute = if causes.is_empty() { String::new() } else { format!(", disputed ({})", causes.join(", ")) };
    vec![
        number.to_string(),
        format!("{:.3}", shot.arrived().0),
        shot.shooter().unwrap_or_default().to_owned(),
        shot.weapon().to_owned(),
        shot.rewound().map_or("-".to_owned(), |rewound| format!("{:.0}", rewound * 1000.0)),
        format!("{}{dispute}", verdict.kind),
        if units.name() == usual.name() { detail } else { format!("{detail} ({})", units.name()) },
    ]
}
