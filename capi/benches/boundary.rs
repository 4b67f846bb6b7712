//! A confirmation through C over the same one in Rust. `docs/performance.md` has the method.

#[path = "../../benches/support/workload.rs"]
#[expect(dead_code, reason = "other benchmarks share it")]
mod workload;

use std::ffi::CString;
use std::hint::black_box;
use std::mem::MaybeUninit;

use hitreg::nalgebra::Point3;
use hitreg::{BoxInformation, Level, ServerTime};
use hitreg_c::characters::{HitregBox, hitreg_character_add, hitreg_character_pose};
use hitreg_c::confirm::hitreg_confirm_hit;
use hitreg_c::impact::HitregVerdictKind;
use hitreg_c::layout::{HitregHitbox, HitregLayout, hitreg_default_hitbox, hitreg_layout_create};
use hitreg_c::space::{HitregQuat, HitregTransform, HitregVec3};
use hitreg_c::status::HitregStatus;
use hitreg_c::time::hitreg_time_of_seconds;
use hitreg_c::viewpoint::hitreg_default_viewpoint;
use hitreg_c::world::{HitregWorld, hitreg_default_settings, hitreg_world_create, hitreg_world_record};
use workload::{Match, RATE, Shot, median, pose, timed};

const TURNS: usize = 101;
const SHOTS_A_TURN: usize = 10_000;

fn check(status: HitregStatus) {
    assert_eq!(status, HitregStatus::Ok);
}

/// The object is never destroyed.
fn create<T>(call: impl FnOnce(Option<&mut MaybeUninit<*mut T>>) -> HitregStatus) -> Option<&'static T> {
    let mut object = MaybeUninit::uninit();
    check(call(Some(&mut object)));
    // SAFETY: a create call that succeeds writes a pointer to a live object.
    unsafe { object.assume_init().as_ref() }
}

fn c_point(point: Point3<f32>) -> HitregVec3 {
    point.coords.into()
}

fn c_box(placed: &BoxInformation) -> HitregBox {
    let [x, y, z, w] = placed.rotation.coords.cast::<f64>().into();
    let transform = HitregTransform { location: c_point(placed.location), rotation: HitregQuat { x, y, z, w } };
    HitregBox { transform, extent: placed.extent.into() }
}

fn c_layout() -> Option<&'static HitregLayout> {
    let boxes = pose(1, 0, ServerTime(0.0));
    let names: Vec<CString> = (0..boxes.len()).map(|index| CString::new(format!("box{index}")).unwrap()).collect();
    let hitbox = |(placed, name): (&BoxInformation, &CString)| HitregHitbox {
        name: name.as_ptr(),
        extent: placed.extent.into(),
        ..hitreg_default_hitbox()
    };
    let hitboxes: Vec<HitregHitbox> = boxes.iter().zip(&names).map(hitbox).collect();
    // SAFETY: the array and its names outlive the call.
    create(|layout| unsafe { hitreg_layout_create(hitboxes.as_ptr(), hitboxes.len(), layout) })
}

/// The same history as `game` has.
fn c_world(game: &Match) -> Option<&'static HitregWorld> {
    let count = game.characters.len();
    let world = create(|world| hitreg_world_create(Some(&hitreg_default_settings()), world));
    let layout = c_layout();
    (0..count).for_each(|id| check(hitreg_character_add(world, id as u64, layout)));
    for tick in 1..=game.tick {
        let time = f64::from(tick) / RATE;
        for id in 0..count {
            let boxes: Vec<HitregBox> = pose(count, id, ServerTime(time)).iter().map(c_box).collect();
            let root = Some(&boxes[0].transform);
            // SAFETY: the array has that many boxes.
            check(unsafe { hitreg_character_pose(world, id as u64, root, boxes.as_ptr(), boxes.len()) });
        }
        check(hitreg_world_record(world, tick, time));
    }
    world
}

fn hits_in_rust(game: &mut Match, shots: &[Shot]) -> usize {
    let is_hit = |shot: &&Shot| {
        let mut rewind = game.timeline.rewind(shot.time, Level::EMPTY).unwrap();
        let verdict = rewind.confirm_hit(game.characters[shot.target], shot.start, shot.aim).unwrap();
        // C always gets this answer, and a Rust server must ask for it before any damage.
        verdict.hit().is_some_and(|hit| hit.is_on_current_life(&game.world))
    };
    shots.iter().filter(is_hit).count()
}

fn hits_in_c(world: Option<&HitregWorld>, shots: &[Shot]) -> usize {
    // Through a pointer, so that it is not inlined as no C caller's could be.
    let confirm: extern "C" fn(_, Option<&_>, _, _, _, Option<&mut _>) -> _ = black_box(hitreg_confirm_hit);
    let mut viewpoint = hitreg_default_viewpoint();
    let is_hit = |shot: &&Shot| {
        viewpoint.time = hitreg_time_of_seconds(shot.time.0);
        let mut verdict = MaybeUninit::uninit();
        let [start, aim] = [shot.start, shot.aim].map(c_point);
        check(confirm(world, Some(&viewpoint), shot.target as u64, start, aim, Some(&mut verdict)));
        // SAFETY: a confirmation that succeeds writes its verdict.
        let verdict = unsafe { verdict.assume_init_ref() };
        verdict.kind == HitregVerdictKind::Hit && verdict.impact.is_on_current_life
    };
    shots.iter().filter(is_hit).count()
}

fn main() {
    for count in [10, 100, 1000] {
        let mut game = Match::new(count);
        let world = c_world(&game);
        let mut turns: Vec<[f64; 2]> = Vec::new();
        for _ in 0..TURNS {
            let shots = game.shots(SHOTS_A_TURN, true);
            let (c_nanos, c_hits) = timed(|| hits_in_c(world, &shots));
            let (rust_nanos, rust_hits) = timed(|| hits_in_rust(&mut game, &shots));
            assert!(c_hits.abs_diff(rust_hits) <= 1, "the two worlds differ");
            turns.push([c_nanos, rust_nanos].map(|nanos| nanos / SHOTS_A_TURN as f64));
        }
        let [ours, baseline] = [0, 1].map(|side| median(turns.iter().map(|turn| turn[side]).collect()));
        let details = format!(r#""ours_ns": {ours:.0}, "baseline_ns": {baseline:.0}"#);
        println!(r#"{{"name": "c-claim", "characters": {count}, "ratio": {:.3}, {details}}}"#, ours / baseline);
    }
}
