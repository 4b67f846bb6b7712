//! `hitreg explain`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;

use hitreg::files::{printable, unknown};
use hitreg::record::{Agreement, Cause, Diagnosis, RecordReader, ShotRecord, Units, VerdictKind};
use serde_json::json;

use super::choices::{VERDICTS, causes, one_of};
use super::files::Files;
use super::keeping::{Page, ReportFlags};
use super::scores::percent;
use super::{Outcome, output};

/// List the shots of a record, or say why one hit or did not
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file from `range --record`, `serve --record` or a server of your own
    record: PathBuf,
    /// Explain this shot
    #[arg(long, value_name = "N", conflicts_with_all = ["weapon", "player", "verdict", "disputed", "cause"])]
    shot: Option<usize>,
    /// Print that shot as a scene for `hitreg check`
    #[arg(long, requires = "shot")]
    scene: bool,
    /// List only the shots of this weapon
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// List only the shots by or at this player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// List only the shots with this verdict
    #[arg(long, value_parser = one_of(VERDICTS), ignore_case = true)]
    verdict: Option<VerdictKind>,
    /// List only the shots on which the server and the shooter's screen disagree
    #[arg(long)]
    disputed: bool,
    /// List only the shots that are disputed for this cause; may be a list
    #[arg(long, value_parser = causes(), ignore_case = true, value_delimiter = ',')]
    cause: Vec<Cause>,
    /// Say only why an engine disagrees, from its clients' reports of what they drew
    #[arg(long, conflicts_with_all = ["shot", "report"])]
    engine: bool,
    #[command(flatten)]
    report: ReportFlags,
    /// Print a line of JSON for each shot
    #[arg(long)]
    json: bool,
}

impl Arguments {
    /// Whether shots are chosen by what became of them, so that their agreement would mean nothing.
    fn filters_by_outcome(&self) -> bool {
        self.verdict.is_some() || self.disputed || !self.cause.is_empty()
    }

    fn wants(&self, shot: &ShotRecord) -> bool {
        let involves = |player: &String| {
            let mut names = shot.shooter().into_iter().chain(shot.victims().iter().map(String::as_str));
            names.any(|name| name.eq_ignore_ascii_case(player) || name.strip_prefix("player") == Some(player))
        };
        self.weapon.as_ref().is_none_or(|weapon| weapon.eq_ignore_ascii_case(shot.weapon()))
            && self.player.as_ref().is_none_or(involves)
            && self.verdict.is_none_or(|verdict| verdict == shot.verdict().kind)
            && (!self.disputed || shot.is_disputed())
            && (self.cause.is_empty() || shot.causes().iter().any(|cause| self.cause.contains(cause)))
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut reader = RecordReader::open(&arguments.record)?;
    let mut page = arguments.report.start(&mut Files::new(arguments.report.force, [arguments.record.as_path()]))?;
    let mut title = arguments.record.file_name().unwrap_or_default().to_string_lossy();
    if arguments.filters_by_outcome() || arguments.shot.is_some() {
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
    let mut weapons = BTreeSet::new();
    let mut units = None::<Units>;
    let mut agreement = Agreement::default();
    let mut diagnosis = Diagnosis::default();
    for (number, shot) in reader.by_ref().enumerate() {
        let shot = shot?;
        weapons.insert(shot.weapon().to_ascii_lowercase());
        let units = units.get_or_insert_with(|| shot.units().clone());
        match &mut page {
            _ if !arguments.wants(&shot) => {}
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
    if let Some(weapon) = arguments.weapon.as_ref().filter(|weapon| !weapons.contains(&weapon.to_ascii_lowercase())) {
        let cause = unknown("weapon", weapon, weapons.iter().map(String::as_str));
        return Err(format!("{}: {cause}", arguments.record.display()).into());
    }
    if !arguments.json && !arguments.engine && page.is_none() {
        let detail = format!("detail ({})", printable(units.unwrap_or_default().name()));
        output::table(&["shot", "time (s)", "shooter", "weapon", "ms back", "verdict", &detail], &rows)?;
        let share = format!(" Agreement: {}.", percent(agreement));
        let share = if arguments.filters_by_outcome() { "" } else { &share };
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
    line["damage"] = json!(shot.damage());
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
    let detail = match (verdict.kind, closest) {
        (VerdictKind::Miss, Some((closest, name))) => {
            format!("{} from {name} {}", units.format(closest.distance), closest.hitbox)
        }
        (VerdictKind::Splash, _) => format!("{} damage", shot.damage()),
        _ => output::detail(verdict, units),
    };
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
