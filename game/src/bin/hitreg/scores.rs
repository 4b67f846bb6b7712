//! The table of scores.

use std::io;

use hitreg_game::range::Score;

use crate::output;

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
const WITH_BLASTS: [(&str, Count); 1] = [("splash", |score| score.splash)];

pub(crate) fn table(scores: &[Score]) -> io::Result<()> {
    let mut counts = ALWAYS.to_vec();
    if scores.iter().any(|score| score.splash > 0) {
        counts.extend(WITH_BLASTS);
    }
    if scores.iter().any(|score| score.deaths > 0) {
        counts.extend(IN_DEATHMATCH);
    }
    let titles = counts.iter().map(|&(title, _)| title);
    let header: Vec<&str> = ["weapon", "rewind by"].into_iter().chain(titles).chain(["agreement", "refused"]).collect();
    let row = |score: &Score| {
        let refused: Vec<String> = score.refused.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        [score.weapon.clone(), score.rewind_by.to_string()]
            .into_iter()
            .chain(counts.iter().map(|(_, count)| count(score).to_string()))
            .chain([agreement(score), refused.join(", ")])
            .collect()
    };
    output::table(&header, &scores.iter().map(row).collect::<Vec<_>>())
}

/// Rounded down, so that 100.0% means all.
fn agreement(score: &Score) -> String {
    let permille = ((score.confirmed + score.gone) * 1000).checked_div(score.seen_hits);
    permille.map_or("-".to_owned(), |permille| format!("{}.{}%", permille / 10, permille % 10))
}
