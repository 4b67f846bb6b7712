//! Progress through runs, and their scores.

use std::error::Error;
use std::io;

use hitreg::files::printable;
use hitreg::record::Agreement;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Outcome, output};
use crate::lab::range::{Score, TraceSummary};

type Count = fn(&Score) -> u64;

const ALWAYS: [(&str, Count); 6] = [
    ("shots", |score| score.shots),
    ("seen hits", |score| score.seen_hits),
    ("confirmed", |score| score.confirmed),
    ("wrong box", |score| score.wrong_box),
    ("lost", |score| score.lost),
    ("phantom", |score| score.phantom),
];
const IN_DEATHMATCH: [(&str, Count); 4] = [
    ("gone", |score| score.gone),
    ("deaths", |score| score.deaths),
    ("trades", |score| score.trades),
    ("behind cover", |score| score.behind_cover),
];
const WITH_LOADOUT: [(&str, Count); 3] = [
    ("switches", |score| score.loadout.unwrap_or_default().switches),
    ("dashes", |score| score.loadout.unwrap_or_default().dashes),
    ("corrections", |score| score.loadout.unwrap_or_default().corrections),
];
const WITH_BLASTS: [(&str, Count); 1] = [("splash", |score| score.splash)];

pub(super) struct Scoreboard {
    bar: ProgressBar,
    json: bool,
    scores: Vec<Score>,
    pub(super) trace: Option<TraceSummary>,
    /// There are files to finish, so a failure to print waits for [`finish`](Self::finish).
    pub(super) outlasts_its_reader: bool,
    print_error: Option<io::Error>,
}

impl Scoreboard {
    pub(super) fn new(shots: u64, json: bool) -> Result<Self, Box<dyn Error>> {
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} shots, {eta} left")?;
        Ok(Self {
            bar: ProgressBar::new(shots).with_style(style),
            json,
            scores: Vec::new(),
            trace: None,
            outlasts_its_reader: false,
            print_error: None,
        })
    }

    /// `run` is given where to report how many shots it has fired.
    pub(super) fn add<E: Into<Box<dyn Error>>>(
        &mut self,
        run: impl FnOnce(&mut dyn FnMut(u64)) -> Result<Score, E>,
    ) -> Outcome {
        let before = self.bar.position();
        let mut score = run(&mut |fired| self.bar.set_position(before + fired)).map_err(Into::into)?;
        score.trace = self.trace;
        if self.json
            && let Err(error) = self.bar.suspend(|| output::json_line(&score))
        {
            if !self.outlasts_its_reader {
                return Err(error.into());
            }
            self.print_error = Some(error);
        }
        self.scores.push(score);
        Ok(())
    }

    pub(super) fn finish(self, title: &str) -> Outcome {
        self.bar.finish_and_clear();
        self.print_error.map_or(Ok(()), Err)?;
        if !self.json {
            output::line(&format!("{title}\n"))?;
            table(&self.scores)?;
        }
        Ok(())
    }
}

fn table(scores: &[Score]) -> io::Result<()> {
    let mut counts = ALWAYS.to_vec();
    if scores.iter().any(|score| score.ping_ms != scores[0].ping_ms) {
        counts.insert(0, ("ping (ms)", |score| score.ping_ms.unwrap_or(0.0).round() as u64));
    }
    if scores.iter().any(|score| score.ruled_out > 0) {
        counts.push(("ruled out", |score| score.ruled_out));
    }
    if scores.iter().any(|score| score.splash > 0) {
        counts.extend(WITH_BLASTS);
    }
    if scores.iter().any(|score| score.deaths > 0) {
        counts.extend(IN_DEATHMATCH);
    }
    if scores.iter().any(|score| score.loadout.is_some()) {
        counts.extend(WITH_LOADOUT);
    }
    if scores.iter().any(|score| score.riding > 0) {
        counts.push(("riding", |score| score.riding));
    }
    if scores.iter().any(|score| score.fell_out > 0) {
        counts.push(("fell out", |score| score.fell_out));
    }
    if scores.iter().any(|score| score.recovered_ms.is_some()) {
        counts.push(("recovered (ms)", |score| score.recovered_ms.unwrap_or(0)));
    }
    let titles = counts.iter().map(|&(title, _)| title);
    let header: Vec<&str> = ["weapon", "rewind by"]
        .into_iter()
        .chain(titles)
        .chain(["agreement", "kills", "to kill (s)", "refused"])
        .collect();
    let row = |score: &Score| {
        let refused: Vec<String> = score.refused.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        let to_kill = score.time_to_kill_s.map_or("-".to_owned(), |seconds| format!("{seconds:.2}"));
        [score.weapon.clone(), score.rewind_by.to_string()]
            .into_iter()
            .chain(counts.iter().map(|(_, count)| count(score).to_string()))
            .chain([percent(score.agreement()), score.kills.to_string(), to_kill, refused.join(", ")])
            .collect()
    };
    output::table(&header, &scores.iter().map(row).collect::<Vec<_>>())?;
    if scores.iter().any(|score| score.ruled_out > 0) {
        output::line(
            "\nRuled out are lost hits that the rules refuse rightly, as a dead shooter's. Agreement leaves them out.",
        )?;
    }
    if scores.iter().any(|score| score.kills == 0 && score.time_to_kill_s.is_some()) {
        output::line("\nWith no kill, the time to kill is projected from the pace of the damage.")?;
    }
    let most = |bytes: fn(&Score) -> &Vec<u64>| scores.iter().flat_map(bytes).max().copied().unwrap_or(0);
    let (down, up) = (most(|score| &score.bytes_down), most(|score| &score.bytes_up));
    output::line(&format!("\nEach client received up to {down} bytes a second, and sent up to {up}."))?;
    for (score, cheat) in scores.iter().filter_map(|score| Some((score, score.cheat.as_ref()?))) {
        let gains = [(cheat.gained_cm, "cm"), (cheat.gained_ms, "ms")].into_iter().filter(|&(gain, _)| gain > 0.0);
        let gained: String = gains.map(|(gain, unit)| format!(", {gain} {unit} gained")).collect();
        let run = format!("{} by {}", printable(&score.weapon), score.rewind_by);
        output::line(&format!("Cheat, {run}: {} attempts, {} succeeded{gained}.", cheat.attempts, cheat.succeeded))?;
    }
    Ok(())
}

pub(super) fn percent(agreement: Agreement) -> String {
    agreement.percent().map_or("-".to_owned(), |percent| format!("{percent:.1}%"))
}
