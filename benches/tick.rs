//! Prints the mean microseconds of a tick with 64 players. `benches/beside-release` runs this in two releases.

#[path = "support/spans.rs"]
mod spans;
#[path = "support/ticks.rs"]
mod ticks;

fn main() {
    let (spans, _) = ticks::time(&ticks::range(64, 64, 100), |name| name == "tick");
    println!("{:.0}", spans.micros("tick", "tick"));
}
