//! Records live in the library, and cargo-semver-checks cannot follow their re-exports. This uses all that version
//! 0.1.0 had of them, by its paths and with its types.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use hitreg::evidence::Evidence;
use hitreg::nalgebra::Point3;
use hitreg::{BoxInformation, FileError, ServerTime};
use hitreg_game::record::{ExportError, NamedHit, NamedVerdict, RecordReader, RecordWriter, ShotRecord, VerdictKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn is_plain<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(_: &T) {}

fn is_data<T: Clone + PartialEq + Serialize + DeserializeOwned + Debug + Send + Sync + UnwindSafe + RefUnwindSafe>(
    _: &T,
) {
}

#[test]
fn records_are_used_as_they_were_released() {
    let mut reader = RecordReader::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/record-1.jsonl")).unwrap();
    let shot: Result<ShotRecord, FileError> = reader.nth(4).unwrap();
    let shot = shot.unwrap();
    let _: (&str, Option<&str>, &[String]) = (shot.weapon(), shot.shooter(), shot.victims());
    let _: (ServerTime, Option<f64>, bool) = (shot.arrived(), shot.rewound(), shot.is_disputed());
    let _: (Option<&Evidence>, Option<&[BoxInformation]>) = (shot.evidence(), shot.seen_boxes());
    let _: (Vec<Vec<Point3<f32>>>, Vec<String>) = (shot.paths(), shot.explain());
    let NamedVerdict { kind, reason, blocked_by, hits, .. } = shot.verdict().clone();
    let NamedHit { character, hitbox, location, .. } = hits[0].clone();
    let _: (Option<String>, Option<String>, [f32; 3]) = (reason, blocked_by, location);
    assert_eq!([kind.to_string(), character, hitbox], ["hit", "player1", "body"]);
    let kinds = [VerdictKind::Hit, VerdictKind::Splash, VerdictKind::Blocked, VerdictKind::Miss, VerdictKind::Refused];
    assert_eq!((kinds.map(|kind| kind as u8), VerdictKind::default()), ([0, 1, 2, 3, 4], NamedVerdict::default().kind));

    let error: ExportError = ShotRecord::default().to_scene().unwrap_err();
    let mut writer: RecordWriter<Vec<u8>> = RecordWriter::new(Vec::new()).unwrap();
    assert!(writer.write(&shot).is_ok() && !reader.is_cut_short() && std::error::Error::source(&{ error }).is_none());
    is_plain(&(reader, writer, error));
    is_data(&(shot.verdict().clone(), shot, hits, kind));
}
