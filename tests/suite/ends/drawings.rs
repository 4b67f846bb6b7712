//! Reports of what a client drew. The C interface's tests have an engine that makes each slip.

use hitreg::BoxInformation;
use hitreg::evidence::{Drawing, Stop};
use hitreg::nalgebra::Isometry3;
use hitreg::record::Diagnosis;

use super::*;

/// Alice fires at Bob on a bad link for five seconds, and reports `draw` of where she sees him.
fn reported(draw: impl Fn(Point3<f32>) -> Drawing) -> Bout {
    let mut bout = Bout::with(Space::godot(), &[GUN], |rulebook| rulebook.keeps_records = true).duel(bad_link(), 10.0);
    bout.strafer = Some(BOB);
    bout.run(1.0);
    bout.seat(ALICE).trigger = Some("gun");
    for _ in 0..5 * 144 {
        bout.run(1.0 / 144.0);
        let seat = bout.seats.get_mut(&ALICE).unwrap();
        let polled = std::iter::from_fn(|| seat.client.poll_event());
        for event in Vec::from_iter(seat.events.drain(..).chain(polled)) {
            let client::Event::Fired(shot) = event else { continue };
            let (past, stage) = seat.client.past(&bout.game).unwrap();
            let seen = past.sample(stage.entity(BOB).unwrap()).unwrap().root().translation.vector;
            seat.client.report_drawing(shot.id, BOB, &draw(seen.into())).unwrap();
        }
    }
    bout
}

fn ball(centre: Point3<f32>, count: usize) -> Drawing {
    let root = Isometry3::from(centre);
    Drawing { root, boxes: vec![BoxInformation::new(root, Vector3::repeat(0.3)); count], stop: None }
}

fn diagnosis(bout: &Bout) -> (u64, Vec<&'static str>) {
    let mut diagnosis = Diagnosis::default();
    bout.records.iter().for_each(|record| diagnosis.add(record));
    (diagnosis.drawings(), diagnosis.faults().iter().map(|fault| fault.cause).collect())
}

#[test]
fn drawings_reach_the_record_over_a_bad_link_even_in_several_datagrams() {
    for (count, least, causes) in [(1, 30, &[][..]), (128, 15, &["shape"])] {
        let (drawings, found) = diagnosis(&reported(|centre| ball(centre, count)));
        assert!(drawings > least && found == causes, "{drawings} {found:?}");
    }
}

#[test]
fn a_drawing_that_no_shift_in_time_explains_is_not_blamed_on_time_and_changes_no_verdict() {
    let bout = reported(|centre| ball(centre + Vector3::y(), 1));
    assert_eq!(diagnosis(&bout).1, ["root"]);
    let words = Vec::from_iter(bout.records.iter().flat_map(|record| record.explain())).concat();
    assert!(words.contains("1.000 m off") && !words.contains("would have"), "{words}");
    assert_eq!(bout.damage_to(BOB), reported(|centre| ball(centre, 1)).damage_to(BOB));
}

#[test]
fn a_drawing_that_is_unsound_is_an_error() {
    let mut bout = Bout::new(&[GUN]).duel(ping(0.0), 10.0);
    let beyond = Drawing { stop: Some(Stop::Hitbox(1, Point3::origin())), ..ball(Point3::origin(), 1) };
    for drawing in [beyond, ball([f32::NAN; 3].into(), 1)] {
        assert_eq!(bout.seat(ALICE).client.report_drawing(ShotId(0), BOB, &drawing), Err(EndError::BadDrawing));
    }
}
