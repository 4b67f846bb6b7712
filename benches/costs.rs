//! Memory, allocations, pellets, projectiles, threads and whole server ticks. `docs/performance.md` has the method.

#[path = "support/allocator.rs"]
mod allocator;
#[path = "support/spans.rs"]
mod spans;
#[path = "support/workload.rs"]
mod workload;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use allocator::{ALLOCATIONS, LIVE_BYTES};
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::{Ballistics, LagCompensation, Layout, Level, Settings, Timeline, Trace, Window};
use hitreg_game::range::Range;
use spans::Spans;
use workload::{Match, Shot, median, timed};

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Relaxed);
    work();
    ALLOCATIONS.load(Relaxed) - before
}

fn is_confirmed(game: &mut Match, shot: &Shot) -> bool {
    let mut rewind = game.timeline.rewind(shot.time, Level::EMPTY).unwrap();
    rewind.confirm_hit(game.characters[shot.target], shot.start, shot.aim).unwrap().hit().is_some()
}

fn is_hit(game: &Match, shot: &Shot) -> bool {
    game.timeline.past(shot.time, Level::EMPTY).unwrap().trace(&Trace::ray(shot.start, shot.end).unwrap()).is_some()
}

fn memory() {
    let before = LIVE_BYTES.load(Relaxed);
    let mut game = Match::new(100);
    println!("history: {:.1} KiB a character", (LIVE_BYTES.load(Relaxed) - before) as f64 / 100.0 / 1024.0);
    let (mut counts, mut posing) = ([0, 0], Vec::new());
    for tick in 0..256 {
        let (poses, shots) = (game.next_poses(), game.shots(250, true));
        posing.push(timed(|| game.set_poses(&poses)).0);
        let recording = allocations(|| (game.set_poses(&poses), game.record()).1);
        let confirming = allocations(|| shots.iter().for_each(|shot| _ = is_confirmed(&mut game, shot)));
        counts = if tick < 128 { [0, 0] } else { [counts[0] + recording, counts[1] + confirming] };
    }
    println!(
        "allocations: {} in 128 ticks of posing and recording, {} in 32,000 hitscan confirmations",
        counts[0], counts[1]
    );
    println!("handing over the poses of 100 characters: {:.0} ns", median(posing));
}

fn spawning() {
    let mut game = Match::new(100);
    let mut settings = Settings::default();
    settings.max_record_time = Window::Seconds(60.0);
    game.timeline = Timeline::new(settings).unwrap();
    let mut tick = |spawns: bool| {
        let poses = game.next_poses();
        game.set_poses(&poses);
        if spawns {
            game.world.spawn((LagCompensation::new(&Layout::new([]).unwrap()),));
        }
        timed(|| game.record()).0
    };
    let steady = median((0..4200).map(|_| tick(false)).collect::<Vec<_>>().split_off(4000));
    let with_spawn = median((0..9).map(|_| tick(true)).collect());
    println!("recording with a 60 s window: {steady:.0} ns, and {:.1} times that with a spawn", with_spawn / steady);
}

/// The median nanoseconds for a shot.
fn cost<T>(game: &mut Match, prepare: impl Fn(&Shot) -> T, mut work: impl FnMut(&mut Match, &Shot, &T) -> bool) -> f64 {
    let batch = |_| {
        let shots: Vec<(Shot, T)> = game.shots(250, true).into_iter().map(|shot| (shot, prepare(&shot))).collect();
        timed(|| shots.iter().filter(|(shot, prepared)| work(game, shot, prepared)).count()).0 / 250.0
    };
    median((0..100).map(batch).collect())
}

fn volleys(game: &mut Match) {
    let (ray, claim) = (
        cost(game, |_| (), |game, shot, ()| is_hit(game, shot)),
        cost(game, |_| (), |game, shot, ()| is_confirmed(game, shot)),
    );
    // A sunflower out to the built-in shotgun's 75 cm at 8 m.
    let pellets = |shot: &Shot| -> [Point3<f32>; 10] {
        let (line, across) = (shot.aim - shot.start, (shot.aim - shot.start).cross(&Vector3::z()));
        std::array::from_fn(|pellet| {
            let (sin, cos) = (pellet as f32 * 2.4).sin_cos();
            shot.aim + (across * cos + Vector3::z() * line.norm() * sin) * (pellet as f32 / 9.0 * 75.0 / 800.0)
        })
    };
    let shotgun = cost(game, pellets, |game, shot, locations| {
        let mut rewind = game.timeline.rewind(shot.time, Level::EMPTY).unwrap();
        rewind.confirm_shotgun(&game.characters[shot.target..=shot.target], shot.start, locations).is_ok()
    });
    println!(
        "ten pellets: {shotgun:.0} ns, or {:.1} confirmed rays of {claim:.0} ns, or {:.1} read-only ones of {ray:.0} ns",
        shotgun / claim,
        shotgun / ray
    );

    let mut ballistics = Ballistics::new(Vector3::zeros(), 0.05, 64.0);
    for (label, height, seconds) in
        [("among characters", 0.0, 2.0), ("above them", 50.0, 2.0), ("above them", 50.0, 20.0)]
    {
        ballistics.max_sim_time = seconds;
        let path =
            |shot: &Shot| ballistics.path(shot.start + Vector3::z() * height, (shot.aim - shot.start) / 1.5).unwrap();
        let nanos = cost(game, path, |game, shot, path| {
            game.timeline
                .rewind(shot.time, Level::EMPTY)
                .unwrap()
                .confirm_projectile(game.characters[shot.target], path, None)
                .is_ok()
        });
        println!("a projectile of {} chords, {label}: {nanos:.0} ns", seconds * 64.0);
    }
}

fn threads(game: &mut Match) {
    let (shots, game, other) = (game.shots(100_000, true), &*game, &Match::new(100));
    let batch = |game: &Match, shots: &[Shot]| shots.iter().filter(|shot| is_hit(game, shot)).count();
    let speed_up = |second_game: &Match| {
        let (first, second) = shots.split_at(shots.len() / 2);
        let both = || {
            std::thread::scope(|scope| {
                (scope.spawn(|| batch(second_game, first)), batch(game, second)).0.join().unwrap()
            })
        };
        median((0..15).map(|_| timed(|| batch(game, &shots)).0 / timed(both).0).collect())
    };
    println!("two threads: {:.2} times as fast, and {:.2} if they share nothing", speed_up(game), speed_up(other));
}

fn server_ticks() {
    let spans = Arc::new(Spans::default());
    tracing::subscriber::set_global_default(Arc::clone(&spans)).unwrap();
    for (players, tick_rate) in [(16, 64), (64, 64), (160, 64), (64, 128)] {
        let mut range = Range::default();
        (range.players, range.shots, range.rules.audit_shots) = (players, u64::from(players) * 100, false);
        (range.rules.tick_rate, range.rules.snapshot_rate) = (tick_rate, tick_rate / 2);
        let mut line = String::new();
        // Only while everyone is firing.
        let progress = |fired: u64| {
            if fired < u64::from(players) * 10 {
                spans.reset();
            } else if fired == range.shots {
                let micros = |name: &str| spans.micros(name, "tick");
                let parts = ["receiving", "movement", "claims", "posing", "physics", "recording", "sending"]
                    .map(|name| format!("{name} {:.0}", micros(name)));
                let (tick, each) = (micros("tick"), micros("tick") / f64::from(players));
                line = format!(
                    "{tick:.0} µs a tick, {each:.1} a player, {:.0} matches a core ({})",
                    (1e6 / f64::from(tick_rate) / tick).floor(),
                    parts.join(", ")
                );
            }
        };
        range.run("smg", progress).unwrap();
        println!("{players} players at {tick_rate} Hz: {line}");
    }
}

fn main() {
    memory();
    spawning();
    let mut game = Match::new(100);
    volleys(&mut game);
    threads(&mut game);
    server_ticks();
}
