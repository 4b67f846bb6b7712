//! Memory, allocations, pellets, projectiles, threads and whole server ticks. `docs/performance.md` has the method.

#[path = "support/allocator.rs"]
mod allocator;
#[path = "support/spans.rs"]
mod spans;
#[path = "support/ticks.rs"]
mod ticks;
#[path = "support/workload.rs"]
mod workload;

use std::sync::atomic::Ordering::Relaxed;

use allocator::{ALLOCATIONS, LIVE_BYTES};
use hitreg::hecs::{Entity, World};
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::rig::{Animation, Rig};
use hitreg::{Ballistics, LagCompensation, Layout, Level, ServerTime, Settings, Tick, Timeline, Trace, View, Window};
use hitreg_game::range::Range;
use hitreg_game::{Arena, Rules};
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
    let mut counts = [0, 0];
    let mut posing = Vec::new();
    for tick in 0..256 {
        let poses = game.next_poses();
        let shots = game.shots(250, true);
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

/// The most KiB that a character takes. Each is shot at ten times a second, 13 ticks in the past, if `is_shot_at`.
fn history_on_rig(rig: &Rig, is_shot_at: bool) -> f64 {
    let before = LIVE_BYTES.load(Relaxed);
    let mut world = World::new();
    let mut timeline = Timeline::default();
    let characters: Vec<Entity> = (0..100).map(|_| world.spawn((LagCompensation::new(rig.layout()),))).collect();
    let feet = |index: usize| Point3::new(index as f32 * 500.0, 0.0, 0.0);
    let mut most = 0;
    for tick in 0..256 {
        let time = f64::from(tick) / 64.0;
        let animation = Animation::playing(rig.clip("run").unwrap(), time);
        for (index, &character) in characters.iter().enumerate() {
            rig.animate(world.query_one_mut::<&mut LagCompensation>(character).unwrap(), feet(index), &animation)
                .unwrap();
        }
        timeline.record(&mut world, Tick(tick), ServerTime(time)).unwrap();
        for index in (0..100).filter(|index| is_shot_at && tick > 14 && (index + tick) % 6 == 0) {
            let chest = feet(index as usize) + Vector3::z() * 130.0;
            let past = timeline.past(View::between(Tick(tick - 14), Tick(tick - 12), 0.5), Level::EMPTY).unwrap();
            assert!(past.trace(&Trace::ray(chest + Vector3::y() * 1000.0, chest).unwrap()).is_some());
        }
        most = most.max(LIVE_BYTES.load(Relaxed) - before);
    }
    most as f64 / 100.0 / 1024.0
}

fn memory_on_rig() {
    let rig = Rules::default().rig;
    let [calm, shot_at] = [false, true].map(|is_shot_at| history_on_rig(&rig, is_shot_at));
    println!("history on a rig: {calm:.1} KiB a character, and {shot_at:.1} under fire");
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
    let ray = cost(game, |_| (), |game, shot, ()| is_hit(game, shot));
    let claim = cost(game, |_| (), |game, shot, ()| is_confirmed(game, shot));
    // A sunflower out to the built-in shotgun's 75 cm at 8 m.
    let pellets = |shot: &Shot| -> [Point3<f32>; 10] {
        let line = shot.aim - shot.start;
        let across = (shot.aim - shot.start).cross(&Vector3::z());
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
    let shots = game.shots(100_000, true);
    let game = &*game;
    let other = &Match::new(100);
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

const PARTS: [&str; 6] = ["receiving", "movement", "claims", "posing", "recording", "sending"];

fn mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    numbers.sum::<f64>() / count
}

/// The parts come from a second run, since timing them slows the whole.
fn server_tick(range: &Range) {
    let (spans, score) = ticks::time(range, |name| name == "tick");
    let tick = spans.micros("tick", "tick");
    let (spans, _) = ticks::time(range, |_| true);
    let parts = PARTS.map(|name| format!("{name} {:.0}", spans.micros(name, "tick"))).join(", ");
    let [up, down] = [score.bytes_up, score.bytes_down].map(|rates| mean(rates.iter().map(|&rate| rate as f64)));
    print!("{} players at {} Hz: ", range.players, range.rules.tick_rate);
    println!("{tick:.0} µs a tick ({parts}), {up:.0} B/s up and {down:.0} down");
}

/// A run is the same every time, so each tick's least time in three runs leaves out the machine's own pauses.
fn slowest_ticks() {
    let range = ticks::range(64, 64, 600);
    let runs = [(); 3].map(|()| ticks::time(&range, |name| name == "tick").0.each("tick"));
    let least = (0..runs[0].len()).map(|tick| runs.iter().map(|run| run[tick]).fold(f64::MAX, f64::min)).collect();
    let [once, least] = [runs[0].clone(), least].map(|mut micros: Vec<f64>| {
        micros.sort_by(f64::total_cmp);
        micros[micros.len() * 999 / 1000] / micros[micros.len() / 2]
    });
    println!("the slowest tick in a thousand: {once:.1} times the median, or {least:.1} without the machine's pauses");
}

/// On the yard, and on the level that `HITREG_LEVEL` names.
fn server_ticks() {
    for (players, tick_rate) in [(16, 64), (64, 64), (160, 64), (64, 128)] {
        server_tick(&ticks::range(players, tick_rate, 100));
    }
    if let Some(path) = std::env::var_os("HITREG_LEVEL") {
        let mut range = ticks::range(64, 128, 100);
        range.rules.arena = Arena::load(path, None).unwrap();
        print!("on that level, ");
        server_tick(&range);
    }
}

/// Runs the parts that the arguments name, or else all.
fn main() {
    let parts: [(&str, fn()); 7] = [
        ("memory", memory),
        ("memory", memory_on_rig),
        ("spawning", spawning),
        ("volleys", || volleys(&mut Match::new(100))),
        ("threads", || threads(&mut Match::new(100))),
        ("ticks", server_ticks),
        ("slowest", slowest_ticks),
    ];
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in parts {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            run();
        }
    }
}
