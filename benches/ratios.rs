//! Our time over a baseline's, measured in turn. `docs/performance.md` has the method.

#[path = "support/baselines.rs"]
mod baselines;
#[path = "support/levels.rs"]
mod levels;
#[path = "support/spans.rs"]
#[expect(dead_code, reason = "another benchmark shares it")]
mod spans;
#[path = "support/workload.rs"]
mod workload;

use baselines::Live;
use hitreg::rapier3d::prelude::QueryFilter;
use hitreg::{Level, Trace};
use hitreg_game::Arena;
use levels::Walkers;
use workload::{Match, Shot, median, timed};

/// A turn is long enough for the index to be sorted once.
const TICKS_A_TURN: usize = 64;
const TURNS: usize = 5;
const SHOTS_A_TICK: usize = 250;

/// Mean nanoseconds, and the share of shots that hit.
#[derive(Clone, Copy, Default)]
struct Timing(f64, f64);

impl Timing {
    fn add_shots(&mut self, shots: &[Shot], mut is_hit: impl FnMut(&Shot) -> bool) {
        let (nanos, hits) = timed(|| shots.iter().filter(|shot| is_hit(shot)).count());
        let in_all = (shots.len() * TICKS_A_TURN) as f64;
        *self = Self(self.0 + nanos / in_all, self.1 + hits as f64 / in_all);
    }

    fn add_tick(&mut self, work: impl FnOnce()) {
        self.0 += timed(work).0 / TICKS_A_TURN as f64;
    }
}

fn our_turn(game: &mut Match) -> [Timing; 4] {
    let [mut ray, mut claim, mut record] = [Timing::default(); 3];
    for _ in 0..TICKS_A_TURN {
        let poses = game.next_poses();
        game.set_poses(&poses);
        record.add_tick(|| game.record());
        ray.add_shots(&game.shots(SHOTS_A_TICK, true), |shot| {
            game.timeline
                .past(shot.time, Level::EMPTY)
                .unwrap()
                .trace(&Trace::ray(shot.start, shot.end).unwrap())
                .is_some()
        });
        claim.add_shots(&game.shots(SHOTS_A_TICK, true), |shot| {
            let mut rewind = game.timeline.rewind(shot.time, Level::EMPTY).unwrap();
            rewind.confirm_hit(game.characters[shot.target], shot.start, shot.aim).unwrap().hit().is_some()
        });
    }
    [ray, claim, claim, record]
}

/// `script` only gives poses and shots.
fn baselines_turn(script: &mut Match, live: &mut Live) -> [Timing; 4] {
    let [mut ray, mut claim, mut direct, mut step] = [Timing::default(); 4];
    for _ in 0..TICKS_A_TURN {
        live.set_poses(&script.next_poses(), script.now());
        step.add_tick(|| live.physics.step());
        ray.add_shots(&script.shots(SHOTS_A_TICK, false), |shot| live.ray(shot, QueryFilter::new()));
    }
    // Apart, so that moving boxes does not spoil the tree that the ray and the step are timed on.
    for _ in 0..TICKS_A_TURN {
        direct.add_shots(&script.shots(SHOTS_A_TICK, true), |shot| live.direct_claim(shot));
        claim.add_shots(&script.shots(SHOTS_A_TICK / 5, true), |shot| live.moving_claim(shot));
    }
    [ray, claim, direct, step]
}

fn measure(count: usize) {
    let mut game = Match::new(count);
    let mut script = Match::new(count);
    let mut live = Live::new(&script.next_poses());
    let turns: Vec<_> = (0..TURNS).map(|_| [our_turn(&mut game), baselines_turn(&mut script, &mut live)]).collect();
    for (index, name) in ["ray", "claim", "claim-direct", "record"].into_iter().enumerate() {
        report(name, count, turns.iter().map(|turn| turn.map(|side| side[index])).collect());
    }
}

/// On a generated mesh, or on the one that `HITREG_LEVEL` names.
fn measure_level() {
    let named = std::env::var_os("HITREG_LEVEL").map(|path| Arena::load(path, None).unwrap());
    let mut walkers = Walkers::on(named.unwrap_or_else(levels::generated));
    let timing = |(nanos, hits): (f64, f64)| Timing(nanos, hits);
    report("level-ray", 100, (0..TURNS).map(|_| walkers.rays().map(timing)).collect());
    report("move", 100, (0..TURNS).map(|_| walkers.moves().map(timing)).collect());
}

/// Each turn has our timing, and then the baseline's.
fn report(name: &str, count: usize, turns: Vec<[Timing; 2]>) {
    let [ours, baseline] = [0, 1].map(|side| median(turns.iter().map(|turn| turn[side].0).collect()));
    let (ratio, [our_hits, their_hits]) = (ours / baseline, turns[0].map(|side| side.1));
    let details =
        format!(r#""ours_ns": {ours:.0}, "baseline_ns": {baseline:.0}, "hit_rates": [{our_hits:.2}, {their_hits:.2}]"#);
    println!(r#"{{"name": "{name}", "characters": {count}, "ratio": {ratio:.4}, {details}}}"#);
}

/// A number among the arguments chooses one count of characters.
fn main() {
    if let Some(count) = std::env::args().find_map(|argument| argument.parse().ok()) {
        return measure(count);
    }
    if std::env::var_os("HITREG_LEVEL").is_none() {
        [10, 100, 1000].into_iter().for_each(measure);
    }
    measure_level();
}
