//! Telling every client of the shots of others.

use hitreg_net::{Call, MAX_CALL_BYTES, encoded_len};
use nalgebra::Point3;

use crate::evidence::Mark;
use crate::protocol::{ClientStub, MAX_REPORTED_MARKS, PlayerId, Report, ShotId};
use crate::referee::Shot;
use crate::time::Tick;
use crate::units::Units;

/// Reports in one tick. More are only drawn, so they are dropped.
const MAX_REPORTS: usize = 512;
/// Reports in one tick, beyond which none is repeated. Among so many, one that is lost is not missed.
const MAX_REPEATED: usize = 4;
/// Bytes that a call has besides its reports.
const OVERHEAD: usize = 32;

/// A blast is sent until it has arrived. All else is sent with two snapshots, since a tracer that comes late is of no use.
#[derive(Default)]
pub(super) struct Reports {
    waiting: Vec<Report>,
    calls_made: u32,
    /// This tick's calls for every client.
    pub(super) calls: Vec<Call>,
    /// Those that go with the next snapshot.
    next: Vec<Call>,
    /// Those of them that go with the one after that too.
    repeated: Vec<Call>,
}

impl Reports {
    /// `muzzle` is given for the trigger pull itself.
    pub(super) fn add(
        &mut self,
        owner: PlayerId,
        shot: &Shot,
        mut muzzle: Option<Point3<f32>>,
        marks: &[Mark],
        units: &Units,
    ) {
        let whose = (owner, shot.weapon as u8, !ShotId(shot.command).is_reflected());
        let only_muzzle = (muzzle.is_some() && marks.is_empty()).then_some(marks);
        for marks in marks.chunks(MAX_REPORTED_MARKS).chain(only_muzzle) {
            if self.waiting.len() < MAX_REPORTS {
                self.waiting.push(Report::new(whose, muzzle.take(), marks, units));
            }
        }
    }

    /// Makes the calls of `tick`.
    pub(super) fn end_tick(&mut self, tick: Tick, has_snapshot: bool) {
        self.calls.clear();
        let (blasts, others): (Vec<Report>, Vec<Report>) = self.waiting.drain(..).partition(Report::has_blast);
        let is_crowded = others.len() > MAX_REPEATED;
        for batch in batches(blasts) {
            ClientStub(&mut self.calls).blasts(tick, batch).expect("a batch fits a call");
        }
        let first = self.next.len();
        for batch in batches(others) {
            self.calls_made = self.calls_made.wrapping_add(1);
            ClientStub(&mut self.next).shots(self.calls_made, tick, batch).expect("a batch fits a call");
        }
        if !is_crowded {
            self.repeated.extend_from_slice(&self.next[first..]);
        }
        if has_snapshot {
            self.calls.append(&mut self.next);
            self.next.append(&mut self.repeated);
        }
    }
}

fn batches(reports: Vec<Report>) -> Vec<Vec<Report>> {
    let mut batches: Vec<Vec<Report>> = Vec::new();
    let mut room = 0;
    for report in reports {
        let size = encoded_len(&report).expect("it is plain data");
        if size > room {
            batches.push(Vec::new());
            room = MAX_CALL_BYTES - OVERHEAD;
        }
        room = room.saturating_sub(size);
        batches.last_mut().expect("the first report has made one").push(report);
    }
    batches
}
