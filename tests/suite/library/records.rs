//! Records from a server that has only the library.

use std::io::Write;

use base64::prelude::*;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use hitreg::evidence::Mark;
use hitreg::nalgebra::{Isometry3, UnitQuaternion, Vector3};
use hitreg::record::{Cause, RecordReader, RecordWriter, Report, ShotNotes, ShotRecord, Units, VerdictKind};
use hitreg::referee::{Claim, Foul, Trigger, Volley};
use hitreg::{Level, Trace, WallHit, Walls};
use hitreg_game::record::Scene;
use proptest::prelude::*;

use super::*;
use crate::{saved, seeded};

fn bob(_: Entity) -> String {
    "bob".to_owned()
}

/// As a server without a referee would note a hitscan claim at tick 1.
fn judged(fixture: &mut Fixture, units: Units, victim: Entity, [start, end]: [Point3<f32>; 2]) -> ShotRecord {
    let mut notes = ShotNotes::new("pistol", Some("alice"), fixture.at(2.0), units);
    notes.claim(&Claim::hitscan(victim, start, end), &bob);
    notes.hit_time(Tick(1), None);
    match fixture.timeline.rewind(Tick(1), &fixture.physics).unwrap().confirm_hit(victim, start, end) {
        Ok(verdict) => notes.verdicts(&[verdict], &bob),
        Err(refusal) => notes.foul(refusal),
    }
    notes.gather_evidence(|hit_time| fixture.timeline.past(hit_time, &fixture.physics), &bob);
    notes.finish()
}

/// In metres with Y up: a capsule that lies along X at a height of 1, and a box above it that leans 30 degrees.
fn metric() -> (Fixture, Entity) {
    let lean = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), 30_f32.to_radians());
    let layout = Layout::new([
        Hitbox::capsule_between("arm", point(-0.5, 1.0, 0.0), point(0.5, 1.0, 0.0), 0.1),
        Hitbox::cuboid("blade", [0.5, 0.02, 0.1]).at(Isometry3::from_parts([0.0, 2.0, 0.0].into(), lean)),
    ]);
    let mut fixture = Fixture::default();
    let victim = fixture.spawn(&layout.unwrap(), [0.0, 0.0, -10.0]);
    fixture.idle_to(2);
    (fixture, victim)
}

fn straight(x: f32, y: f32) -> [Point3<f32>; 2] {
    [point(x, y, 0.0), point(x, y, -10.0)]
}

fn written(shots: &[ShotRecord]) -> String {
    let mut bytes = Vec::new();
    let mut writer = RecordWriter::new(&mut bytes).unwrap();
    shots.iter().for_each(|shot| writer.write(shot).unwrap());
    String::from_utf8(bytes).unwrap()
}

fn read(name: &str, text: &str) -> Result<Vec<ShotRecord>, String> {
    RecordReader::open(saved(name, text)).and_then(Iterator::collect).map_err(|error| error.to_string())
}

/// With its boxes rounded, as in a file of its own.
pub(crate) fn stored(shot: &ShotRecord) -> ShotRecord {
    let name = format!("stored-{:?}.jsonl", std::thread::current().id());
    read(&name, &written(std::slice::from_ref(shot))).unwrap().remove(0)
}

#[test]
fn a_record_in_metres_speaks_in_metres_and_exports_a_scene_in_centimetres_with_z_up() {
    let (mut fixture, victim) = metric();
    let miss = judged(&mut fixture, Units::METRES_Y_UP, victim, straight(0.4, 1.25));
    let words = miss.explain().join(" ");
    assert!(words.contains("Its client claimed a hit on bob.") && miss.causes() == [Cause::Missed], "{words}");
    assert!(words.contains("passed 0.150 m from the arm") && words.contains("at (0.00, 0.00, -10.00) then"), "{words}");

    // The blade rises by 0.4 tan 30 over 0.4 m, so a scene that was mirrored or turned would miss.
    for (units, depth) in [(Units::METRES_Y_UP, -990.0), (Units::METRES_Y_UP.left_handed(), 990.0)] {
        for (height, hitbox) in [(1.0, "arm"), (2.231, "blade")] {
            let hit = judged(&mut fixture, units.clone(), victim, straight(0.4, height));
            let verdict = Scene::from_json(&hit.to_scene().unwrap()).unwrap().judge().next().unwrap();
            let off = Point3::from(verdict.hits[0].location) - point(40.0, depth, height * 100.0);
            assert!(verdict.hits[0].hitbox == hitbox && off.norm() < 0.01 && !hit.is_disputed(), "{verdict:?}");
        }
    }
    let inches = Units::new("in", 2.54, [0.0, 1.0, 0.0]).unwrap();
    assert!(judged(&mut fixture, inches, victim, straight(0.4, 1.25)).explain().concat().contains("0.2 in from"));
    assert_eq!([Units::new("m", 0.0, [0.0, 1.0, 0.0]), Units::new("m", 1.0, [0.0; 3])], [None, None]);
}

#[test]
fn a_capsule_on_any_axis_of_a_rig_is_hit_at_its_end_and_is_the_same_in_a_scene() {
    let ends = [point(55.0, 0.0, 0.0), point(0.0, 55.0, 0.0), point(0.0, 0.0, 55.0)];
    for (index, axis) in ["x", "Y", "z"].into_iter().enumerate() {
        let text = format!("[[hitbox]]\nbone = 'arm'\nshape = 'capsule'\nradius = 10\nlength = 100\naxis = '{axis}'");
        let mut fixture = Fixture::default();
        let victim = fixture.spawn(hitreg::rig::Rig::from_toml(&text).unwrap().layout(), [0.0; 3]);
        fixture.idle_to(2);
        let hits = ends.map(|end| {
            let record = judged(&mut fixture, Units::UNREAL, victim, [end + Vector3::repeat(300.0), end]);
            let in_scene = Scene::from_json(&record.to_scene().unwrap()).unwrap().judge().next().unwrap();
            [record.verdict().kind, in_scene.kind].map(|kind| kind == VerdictKind::Hit)
        });
        assert_eq!(hits, [0, 1, 2].map(|end| [end == index; 2]), "{axis}");
    }
}

#[test]
fn a_claim_with_numbers_that_are_not_finite_is_recorded_and_spoils_no_file_or_report() {
    let (mut fixture, victim) = metric();
    let shots =
        [f32::NAN, 1.0, f32::INFINITY].map(|y| judged(&mut fixture, Units::METRES_Y_UP, victim, straight(0.0, y)));
    assert_eq!(shots.each_ref().map(ShotRecord::causes), [vec![Cause::Refused], vec![], vec![Cause::Refused]]);
    assert_eq!(read("nan.jsonl", &written(&shots)).unwrap(), shots.each_ref().map(stored));
    let mut report = Report::default();
    shots.iter().enumerate().for_each(|(number, shot)| report.add(number, shot));
    assert!(report.into_html("</script>").contains(r#""title":"\u003c/script>""#));
}

#[test]
fn a_record_can_be_added_to_and_one_that_has_lost_a_line_says_so() {
    let (mut fixture, victim) = metric();
    let shots = [1.0, 1.25, 1.5].map(|y| stored(&judged(&mut fixture, Units::METRES_Y_UP, victim, straight(0.0, y))));
    let text = written(&shots);
    assert_eq!(read("joined.jsonl", &(written(&shots[..1]) + &written(&shots[1..]))).unwrap(), shots);
    assert_eq!(read("joined.jsonl", &format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))).unwrap(), shots);

    let cut_and_added_to = text[..text.len() - 20].to_owned() + &written(&shots[..1]);
    assert_eq!(read("joined.jsonl", &cut_and_added_to).unwrap(), [0, 1, 0].map(|index| shots[index].clone()));

    let mut lines: Vec<&str> = text.lines().collect();
    lines.remove(2);
    let error = read("joined.jsonl", &lines.join("\n")).unwrap_err();
    assert!(error.contains("line 3: its shot is damaged, or a line before it is missing"), "{error}");
}

#[test]
fn a_shot_that_failed_to_be_written_costs_no_later_one() {
    /// It refuses its third line.
    struct Flaky(Vec<u8>, u32);
    impl std::io::Write for Flaky {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.1 += 1;
            if self.1 == 3 { Err(std::io::ErrorKind::StorageFull.into()) } else { self.0.write(bytes) }
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let (mut fixture, victim) = metric();
    let shots = [1.0, 1.25, 1.5].map(|y| judged(&mut fixture, Units::METRES_Y_UP, victim, straight(0.0, y)));
    let mut disk = Flaky(Vec::new(), 0);
    let mut writer = RecordWriter::new(&mut disk).unwrap();
    assert_eq!(shots.each_ref().map(|shot| writer.write(shot).is_ok()), [true, false, true]);
    let kept = read("flaky.jsonl", &String::from_utf8(disk.0).unwrap()).unwrap();
    assert_eq!(kept, [stored(&shots[0]), stored(&shots[2])]);
}

#[test]
fn a_small_file_cannot_unpack_to_a_vast_one_or_hold_endless_pellets() {
    let json = format!(r#"{{"shot":{{"verdict":"miss","hits":[]}},"step":1,"lists":[]}}{}"#, " ".repeat(30 << 20));
    let (mut stream, mut crc) = (DeflateEncoder::new(Vec::new(), Compression::default()), Crc::new());
    stream.write_all(json.as_bytes()).and_then(|()| stream.flush()).unwrap();
    crc.update(json.as_bytes());
    let rest = BASE64_STANDARD.encode(stream.get_ref());
    let line = serde_json::json!({"weapon": "", "arrived": 0, "verdict": "miss", "rest": rest, "check": crc.sum()});
    let error = read("vast.jsonl", &format!("{{\"format\":\"hitreg-record\",\"version\":2}}\n{line}\n").repeat(3));
    let error = error.unwrap_err();
    assert!(error.contains("line 6: it unpacks to over 100 times its size"), "{error}");

    let pellets = ["[1,0,0]"; 2000].join(",");
    let shot = format!(
        r#"{{"verdict":"miss","hits":[],"request":{{"trace_start":[0,0,0],"kind":{{"shotgun":[{pellets}]}}}}}}"#
    );
    let error = read("vast.jsonl", &format!("{{\"format\":\"hitreg-record\",\"version\":1}}\n{shot}\n")).unwrap_err();
    assert!(error.contains("line 2: its shot has over 1024 pellets"), "{error}");
}

#[test]
fn a_hit_that_the_servers_own_rules_refuse_after_its_verdict_is_ruled_out() {
    let (mut fixture, victim) = metric();
    let [start, end] = straight(0.0, 1.0);
    let verdict = fixture.timeline.rewind(Tick(1), Level::EMPTY).unwrap().confirm_hit(victim, start, end).unwrap();
    for (code, cause) in [("overruled", Cause::Overruled), ("dead-shooter", Cause::DeadShooter)] {
        let mut notes = ShotNotes::new("pistol", Some("alice"), fixture.at(2.0), Units::METRES_Y_UP);
        notes.claim(&Claim::hitscan(victim, start, end), &bob);
        notes.verdicts(std::slice::from_ref(&verdict), &bob);
        notes.refusal(code, "they are friends");
        let shot = notes.finish();
        assert_eq!((shot.verdict().kind, shot.causes()), (VerdictKind::Refused, vec![cause]));
        assert_eq!((shot.agreement().ruled_out, shot.agreement().phantom), (1, 0));
    }
}

#[test]
fn of_the_boxes_on_a_line_the_first_is_the_closest() {
    let mut fixture = Fixture::default();
    let layout = Layout::new([Hitbox::sphere("far", 10.0).at([50.0, 0.0, 0.0]), Hitbox::sphere("near", 10.0)]);
    let victim = fixture.spawn(&layout.unwrap(), [1000.0, 0.0, 0.0]);
    fixture.idle_to(2);
    let shot = judged(&mut fixture, Units::UNREAL, victim, [Point3::origin(), point(1000.0, 0.0, 0.0)]);
    assert_eq!(shot.evidence().unwrap().closest.as_ref().unwrap().hitbox, "near");
}

#[test]
fn a_step_that_is_looked_at_later_shows_its_target_only_until_it_arrived() {
    let mut fixture = Fixture::default();
    let victim = fixture.spawn(&head(), [0.0; 3]);
    fixture.run_to(20, |fixture, tick| fixture.move_to_x(victim, 10.0 * tick as f32));
    let shot = judged(&mut fixture, Units::UNREAL, victim, [-1000.0, 0.0].map(|y| point(10.0, y, 0.0)));
    assert!(shot.explain().concat().contains("at (20, 0, 0) on arrival"), "{:?}", shot.explain());
}

#[test]
fn a_claim_on_someone_who_was_dead_shows_them_and_says_so() {
    let mut fixture = Fixture::default();
    let victim = fixture.spawn(&head(), [1000.0, 0.0, 0.0]);
    fixture.component(victim).die();
    fixture.idle_to(2);
    let shot = judged(&mut fixture, Units::UNREAL, victim, [Point3::origin(), point(1000.0, 0.0, 0.0)]);
    assert!(shot.causes() == [Cause::VictimDead] && shot.evidence().unwrap().bodies[0].is_dead);
    assert_eq!(shot.explain().last().unwrap(), "bob was dead at that time, and could not be hit.");
}

#[test]
fn a_wall_that_the_host_answers_for_is_named_and_blocks_the_scene_too() {
    struct Pane;
    impl Walls for Pane {
        fn trace(&self, trace: &Trace) -> Option<WallHit> {
            (trace.start().x < 300.0).then(|| WallHit::new(7, 300.0 - trace.start().x, [-1.0, 0.0, 0.0]))
        }
    }
    let mut fixture = Fixture::default();
    fixture.spawn(&head(), [1000.0, 0.0, 0.0]);
    fixture.idle_to(1);
    let mut notes = ShotNotes::new("pistol", Some("alice"), fixture.at(2.0), Units::UNREAL);
    notes.volley(Point3::origin(), &Volley::Rays(vec![point(1000.0, 0.0, 0.0)]), None);
    notes.hit_time(Tick(1), None);
    notes.gather_evidence(|hit_time| fixture.timeline.past(hit_time, Level::hosted(&Pane)), &bob);
    let shot = notes.finish();
    assert_eq!(shot.explain()[0], "The pistol shot of alice was blocked by wall 7.");
    assert_eq!(Scene::from_json(&shot.to_scene().unwrap()).unwrap().judge().next().unwrap().kind, VerdictKind::Blocked);
}

/// From marks at the origin, along X, to a ball of radius 10.
fn gap_to_ball(mark: Mark, centre: Point3<f32>) -> f32 {
    let mut fixture = Fixture::default();
    fixture.spawn(&Layout::new([Hitbox::sphere("head", 10.0)]).unwrap(), centre.into());
    fixture.idle_to(0);
    fixture.timeline.past(Tick(0), Level::EMPTY).unwrap().gap(&[], &[mark], None).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    /// In its own plane an arc is a slice of the cone, and both gaps follow from the angle off the nearest side.
    #[test]
    fn a_cone_an_arc_and_a_blast_are_measured_from_their_edges(degrees in -179.0..179.0_f32, away in 20.0..500.0_f32) {
        let at = |degrees: f32, away: f32| point(degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0) * away;
        let off = (degrees.abs() - 50.0).max(0.0).to_radians();
        let along = (away * off.cos()).clamp(0.0, 250.0);
        let to_centre = (away * off.cos() - along).hypot(away * off.sin());
        let origin = Point3::origin();
        for (mark, expected) in [
            (Mark::Cone { apex: origin, tip: at(0.0, 250.0), degrees: 100.0 }, to_centre - 10.0),
            (Mark::Arc { pivot: origin, from: at(-50.0, 250.0), to: at(50.0, 250.0), hilt: 0.0, radius: 5.0 }, to_centre - 15.0),
            (Mark::Blast { centre: origin, radius: 200.0 }, away - 210.0),
        ] {
            let gap = gap_to_ball(mark, at(degrees, away));
            prop_assert!((gap - expected.max(0.0)).abs() < 0.05, "{mark:?}: {gap}, not {expected}");
        }
    }

    #[test]
    fn rounding_keeps_the_verdict_of_a_shot_that_grazes_and_moves_no_box_far(off in -0.05..0.05_f32, yaw in 0.0..6.0_f32) {
        let layout = Layout::new([
            Hitbox::sphere("head", 12.0),
            Hitbox::cuboid("leg", [9.0, 8.0, 22.0]).at(Isometry3::new(Vector3::z() * -80.03, Vector3::new(0.3, 0.2, yaw))),
        ]);
        let mut fixture = Fixture::default();
        let victim = fixture.spawn(&layout.unwrap(), [1000.01, 0.06, 0.0]);
        fixture.idle_to(2);
        let shot = judged(&mut fixture, Units::UNREAL, victim, [0.0, 1000.0].map(|x| point(x, 12.06 + off, 0.0)));
        let shot = stored(&shot);
        let scene = Scene::from_json(&shot.to_scene().unwrap()).unwrap();
        prop_assert_eq!(scene.judge().next().unwrap().kind, if off < 0.0 { VerdictKind::Hit } else { VerdictKind::Miss });

        let exact = fixture.timeline.past(Tick(1), Level::EMPTY).unwrap().sample(victim).unwrap().hitbox("leg").unwrap();
        let rounded = shot.evidence().unwrap().bodies[0].blended()[1];
        let corner = Point3::from(exact.extent);
        prop_assert!(rounded != exact && (rounded.pose() * corner - exact.pose() * corner).norm() < 0.3);
    }
}

#[test]
fn a_pull_that_is_refused_before_it_is_a_shot_is_shown_in_its_own_frame() {
    let (fixture, _) = metric();
    let mut notes = ShotNotes::new("pistol", Some("alice"), fixture.at(2.0), Units::METRES_Y_UP);
    notes.trigger(&Trigger::new(0, [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]).in_frame(hitreg::View::holding(Tick(1))));
    notes.foul(Foul::RateOfFire);
    notes.gather_evidence(|hit_time| fixture.timeline.past(hit_time, &fixture.physics), &bob);
    assert_eq!(notes.finish().evidence().unwrap().time, fixture.at(1.0));
}

#[test]
fn a_flight_whose_legs_do_not_join_has_no_pellets() {
    let (fixture, _) = metric();
    let mut notes = ShotNotes::new("grenade", Some("alice"), fixture.at(2.0), Units::METRES_Y_UP);
    notes.hit_time(Tick(1), None);
    let legs =
        [(0.0, -4.0), (-5.0, -20.0)].map(|(from, to)| Trace::ray(point(0.0, 0.5, from), point(0.0, 0.5, to)).unwrap());
    notes.traces(&legs[..1], &legs[1..]);
    notes.gather_evidence(|hit_time| fixture.timeline.past(hit_time, &fixture.physics), &bob);
    let record = notes.finish();
    let words = record.explain().join(" ");
    assert!(record.paths().len() == 2 && words.contains("It passed 0.400 m from the arm of bob"), "{words}");
}
