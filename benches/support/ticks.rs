//! Timing the server's tick while every player fires the smg.

use std::sync::Arc;

use hitreg_game::range::{Range, Score};

use crate::spans::Spans;

/// Shots of each player before the timing starts, by when everyone has joined and the history is full.
const WARM_UP: u64 = 10;

/// On the default link, with snapshots at half the tick rate.
pub(crate) fn range(players: u32, tick_rate: u32, shots_each: u64) -> Range {
    let mut range = Range::default();
    range.players = players;
    range.shots = u64::from(players) * shots_each;
    range.rules.audit_shots = false;
    range.rules.tick_rate = tick_rate;
    range.rules.snapshot_rate = tick_rate / 2;
    range
}

/// Runs `range`, and returns the spans that `is_timed` chooses by their names.
pub(crate) fn time(range: &Range, is_timed: fn(&str) -> bool) -> (Arc<Spans>, Score) {
    let spans = Arc::new(Spans::of(is_timed));
    let progress = |fired: u64| {
        if fired < u64::from(range.players) * WARM_UP {
            spans.reset();
        } else if fired == range.shots {
            spans.stop();
        }
    };
    let score = tracing::subscriber::with_default(Arc::clone(&spans), || range.run("smg", progress)).unwrap();
    (spans, score)
}
