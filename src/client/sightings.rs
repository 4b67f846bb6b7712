//! The shots of others, which wait until the picture has reached their tick.

use std::collections::VecDeque;

use crate::protocol::{PlayerId, Report, Sighted};
use crate::referee::Rulebook;
use crate::time::{ServerTime, Tick};

const MAX_WAITING: usize = 4096;
/// The latest calls, of which a second copy may still come.
const CALLS_REMEMBERED: usize = 256;
/// Seconds behind the picture, after which a report is not worth drawing.
const STALE_AFTER: f64 = 1.0;

#[derive(Default)]
pub(super) struct Sightings {
    waiting: Vec<(Tick, Report)>,
    calls: VecDeque<u32>,
}

impl Sightings {
    pub(super) fn is_first_copy(&mut self, call: u32) -> bool {
        let is_first = !self.calls.contains(&call);
        if is_first {
            self.calls.truncate(CALLS_REMEMBERED - 1);
            self.calls.push_front(call);
        }
        is_first
    }

    pub(super) fn add(&mut self, player: Option<PlayerId>, tick: Tick, reports: Vec<Report>) {
        let of_others = reports.into_iter().filter(|report| Some(report.shooter) != player || !report.is_predicted);
        let room = MAX_WAITING - self.waiting.len();
        self.waiting.extend(of_others.take(room).map(|report| (tick, report)));
    }

    /// Takes those that a picture of `drawn` has reached.
    pub(super) fn take_due<'a>(
        &'a mut self,
        rulebook: &'a Rulebook,
        drawn: ServerTime,
    ) -> impl Iterator<Item = Sighted> + 'a {
        let due = self.waiting.extract_if(.., move |&mut (tick, _)| rulebook.time_of(tick) <= drawn);
        let fresh = due.filter(move |&(tick, _)| drawn.0 - rulebook.time_of(tick).0 <= STALE_AFTER);
        fresh.filter_map(|(_, report)| {
            Some(report.read(&rulebook.weapons.get(usize::from(report.weapon))?.name, rulebook.units()))
        })
    }
}
