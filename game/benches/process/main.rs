//! The cost of the whole `hitreg serve` process, with bots over loopback. `docs/performance.md` has the method.
//!
//! Arguments are counts of players. `HITREG_BASELINE` may name another build of the command, to run in turn with ours.

mod bare;
mod serving;

use std::error::Error;

use serde_json::json;

use crate::serving::{Cost, serve};

const ROUNDS: usize = 3;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Seconds of processor time, from a `schedstat` file of Linux.
fn processor_seconds(schedstat: impl AsRef<std::path::Path>) -> Outcome<f64> {
    let text = std::fs::read_to_string(schedstat).map_err(|error| format!("this needs Linux's /proc: {error}"))?;
    Ok(text.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e9)
}

fn median_round(mut rounds: Vec<Cost>) -> Option<Cost> {
    rounds.sort_by(|one, other| one.core_percent.total_cmp(&other.core_percent));
    let middle = rounds.len() / 2;
    rounds.into_iter().nth(middle)
}

fn main() -> Outcome<()> {
    let ours = env!("CARGO_BIN_EXE_hitreg");
    let baseline = std::env::var("HITREG_BASELINE").ok();
    let counts: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    for players in if counts.is_empty() { vec![0, 16, 64, 160] } else { counts } {
        let [mut plain, mut recording, mut other]: [Vec<Cost>; 3] = Default::default();
        for _ in 0..ROUNDS {
            let mut cost = serve(ours, players, false)?;
            cost.bare_percent = Some(bare::core_percent(players, &cost.udp)?);
            plain.push(cost);
            if players > 0 {
                recording.push(serve(ours, players, true)?);
            }
            if let Some(baseline) = &baseline {
                other.push(serve(baseline, players, false)?);
            }
        }
        for (name, rounds) in [("serve", plain), ("serve --record", recording), ("baseline", other)] {
            let all: Vec<f64> = rounds.iter().map(|cost| cost.core_percent).collect();
            if let Some(median) = median_round(rounds) {
                println!(
                    "{}",
                    json!({"name": name, "players": players, "core_percent_of_each": all, "median": median})
                );
            }
        }
    }
    Ok(())
}
