//! hitreg and lightyear on one workload, in turn. `docs/performance.md` has the method.

mod peer;
mod rays;
#[path = "../../support/workload.rs"]
#[expect(dead_code, reason = "other benchmarks share it")]
mod workload;

use hitreg::{Level, Trace};
use peer::{Peer};
use rays::{PastRay, Timed};
use workload::{Match, Shot, median, timed};

const TURNS: usize = 5;
const TICKS_A_TURN: usize = 64;
const SHOTS_A_TICK: usize = 250;
/// Metres. The two blend rotations differently.
const SAME_DISTANCE: f32 = 0.005;

/// Nanoseconds for a tick's recording and for a ray, and each ray's answer.
#[derive(Default)]
struct Turn {
    record: f64,
    ray: f64,
    distances: Vec<Option<f32>>,
}

impl Turn {
    fn add(&mut self, record: f64, (rays, distances): Timed) {
        self.record += record / TICKS_A_TURN as f64;
        self.ray += rays / (TICKS_A_TURN * SHOTS_A_TICK) as f64;
        self.distances.extend(distances);
    }
}

fn our_turn(game: &mut Match) -> Turn {
    let mut turn = Turn::default();
    for _ in 0..TICKS_A_TURN {
        let poses = game.next_poses();
        let record = timed(|| game.set_poses(&poses)).0 + timed(|| game.record()).0;
        let shots = game.shots(SHOTS_A_TICK, true);
        let distance = |shot: &Shot| {
            let past = game.timeline.past(shot.time, Level::EMPTY).unwrap();
            let impact = past.trace(&Trace::ray(shot.start, shot.end).unwrap());
            impact.map(|impact| (impact.location() - shot.start).norm())
        };
        turn.add(record, timed(|| shots.iter().map(distance).collect()));
    }
    turn
}

/// `script` only gives poses and shots.
fn their_turn(script: &mut Match, peer: &mut Peer, shortens: bool) -> Turn {
    let mut turn = Turn::default();
    for _ in 0..TICKS_A_TURN {
        let record = peer.record(&script.next_poses());
        let shots = script.shots(SHOTS_A_TICK, true);
        let rays = shots.iter().map(|shot| PastRay::new(shot, script.now())).collect();
        let world = peer.app.world_mut();
        let answers = if shortens {
            world.run_system_cached_with(rays::by_shortening, rays).unwrap()
        } else {
            world.run_system_cached_with(rays::by_declining, rays).unwrap()
        };
        turn.add(record, answers);
    }
    turn
}

fn percent_alike(ours: &Turn, theirs: &Turn) -> f64 {
    let is_alike = |pair: &(&Option<f32>, &Option<f32>)| match pair {
        (Some(our), Some(their)) => (our - their).abs() < SAME_DISTANCE,
        (our, their) => our == their,
    };
    100.0 * ours.distances.iter().zip(&theirs.distances).filter(is_alike).count() as f64 / ours.distances.len() as f64
}

fn measure(count: usize, shortens: bool) {
    let mut game = Match::new(count);
    let mut script = Match::new(count);
    let mut peer = Peer::new(&script.next_poses());
    script.tick = 0;
    while script.tick < game.tick {
        peer.record(&script.next_poses());
    }
    let turns: Vec<[Turn; 2]> =
        (0..TURNS).map(|_| [our_turn(&mut game), their_turn(&mut script, &mut peer, shortens)]).collect();
    let compare = |nanos: fn(&Turn) -> f64| {
        let [ours, theirs] = [0, 1].map(|side| median(turns.iter().map(|turn| nanos(&turn[side])).collect()) / 1e3);
        format!("{theirs:.2} µs against our {ours:.2} ({:.1} times)", theirs / ours)
    };
    println!("{count} characters, by {}:", if shortens { "shortening" } else { "declining" });
    println!("  the nearest box: {}", compare(|turn| turn.ray));
    println!("  recording a tick: {}", compare(|turn| turn.record));
    println!("  {:.2}% of rays have the same answer", percent_alike(&turns[0][0], &turns[0][1]));
}

fn main() {
    for count in [10, 100, 1000] {
        measure(count, true);
        measure(count, false);
    }
}
