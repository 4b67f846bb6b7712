//! The part of a server end that all of its players act on.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use hitreg_net::DecodeError;

use super::events::Counts;
use super::reports::Reports;
use super::settling::Settlements;
use super::watched::Watched;
use crate::protocol::{Launch, Missile, PlayerId, Reply, ShotId};
use crate::record::ShotRecord;
use crate::referee::Rulebook;
use crate::scene::{Scene, Scenery};
use crate::stage::Stage;
use crate::time::{ServerTime, Tick};

pub(super) struct Context {
    pub(super) rulebook: Arc<Rulebook>,
    pub(super) stage: Stage,
    /// The tick being run, or the next to run. It is not recorded yet.
    pub(super) tick: Tick,
    /// The tick's time, as the channels take it.
    pub(super) clock: Duration,
    pub(super) settlements: Settlements,
    pub(super) news: News,
    pub(super) reports: Reports,
    /// The projectiles that can be shot, as this tick's snapshot has them.
    pub(super) missiles: Vec<Missile>,
    /// Counts those, and each that has been reflected.
    pub(super) missiles_made: u32,
    pub(super) keeps_records: bool,
    pub(super) watched: Watched,
    pub(super) counts: Counts,
}

/// What waits to be polled, or to be sent at the end of the tick.
#[derive(Default)]
pub(super) struct News {
    pub(super) malformed: VecDeque<(PlayerId, DecodeError)>,
    pub(super) fired: VecDeque<(PlayerId, ShotId, usize)>,
    pub(super) judged: VecDeque<(PlayerId, ShotId, Reply, Option<f64>)>,
    pub(super) records: VecDeque<Box<ShotRecord>>,
    pub(super) datagrams: VecDeque<(PlayerId, Vec<u8>)>,
    pub(super) left: VecDeque<(PlayerId, &'static str)>,
    pub(super) launched: Vec<Launch>,
    pub(super) landed: Vec<(PlayerId, ShotId)>,
}

impl Context {
    pub(super) fn advance(&mut self, ticks: u32) {
        self.tick = Tick(self.tick.0.saturating_add(ticks));
        self.clock = self.rulebook.clock_at(self.tick);
    }

    pub(super) fn count_missile(&mut self) -> u32 {
        self.missiles_made = self.missiles_made.wrapping_add(1);
        self.missiles_made
    }

    pub(super) fn now(&self) -> ServerTime {
        self.rulebook.time_of(self.tick)
    }

    pub(super) fn scene<'a>(&'a self, scenery: &'a dyn Scenery) -> Scene<'a> {
        Scene { rulebook: &self.rulebook, stage: &self.stage, scenery, now: self.now() }
    }
}
