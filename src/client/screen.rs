//! The snapshots that a client has, and what it draws of them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::game::Game;
use crate::limits::MAX_ACKNOWLEDGED;
use crate::playback::Playback;
use crate::protocol::{Header, Missile, PlayerId, Status, Statuses};
use crate::referee::Rulebook;
use crate::settings::{Sampling, Settings, SettingsError, Window};
use crate::stage::Stage;
use crate::time::{Tick, View};
use crate::timeline::Timeline;

/// More characters than one header can tell of. Any beyond are ignored.
const MAX_STATUSES: usize = 16_384;

/// One snapshot that a client has taken in.
#[non_exhaustive]
pub struct Received<G: Game> {
    /// The server's tick.
    pub tick: Tick,
    /// What every client was told.
    pub snapshot: G::Snapshot,
    /// What this client alone was told.
    pub own: G::Own,
    /// How many of this client's commands the server had run. To correct a prediction, replay the later ones.
    pub commands_run: u32,
    pub(super) ahead_by: u16,
    pub(super) resupplies: u8,
    pub(super) loadout: Option<Vec<u8>>,
    pub(super) missiles: Vec<Missile>,
    statuses: Arc<Statuses>,
}

/// What to draw: two snapshots, and how far to blend between them.
#[non_exhaustive]
pub struct Frame<'a, G: Game> {
    /// The snapshot to blend from.
    pub older: &'a Received<G>,
    /// The snapshot to blend towards, which is the same while the view holds.
    pub newer: &'a Received<G>,
    /// The newest snapshot, for correcting the player's own prediction.
    pub newest: &'a Received<G>,
    /// How far the blend has gone, from 0 to 1. It is more if the rulebook allows extrapolation.
    pub fraction: f32,
    /// The name of this frame in a shot.
    pub view: View,
}

impl<G: Game> fmt::Debug for Received<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Received").field("tick", &self.tick).finish_non_exhaustive()
    }
}

impl<G: Game> fmt::Debug for Frame<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Frame").field("view", &self.view).finish_non_exhaustive()
    }
}

impl<G: Game> Received<G> {
    /// Whether a character was dead.
    pub fn is_dead(&self, character: PlayerId) -> bool {
        self.status(character).is_dead
    }

    /// The team that a character was on.
    pub fn team(&self, character: PlayerId) -> Option<u8> {
        self.status(character).team
    }

    pub(super) fn status(&self, character: PlayerId) -> Status {
        self.statuses.get(&character).copied().unwrap_or_default()
    }
}

impl<G: Game> Frame<'_, G> {
    /// How far to blend one character. That is 0 if they have teleported or respawned between the two snapshots, since
    /// shots then meet them where they were in the older.
    pub fn fraction_of(&self, character: PlayerId) -> f32 {
        let [older, newer] = [self.older, self.newer].map(|received| received.status(character));
        if (older.teleports, older.respawns) == (newer.teleports, newer.respawns) { self.fraction } else { 0.0 }
    }
}

pub(super) struct Screen<G: Game> {
    pub(super) playback: Playback<Received<G>>,
    pub(super) stage: Stage,
    /// The snapshots that the next command acknowledges, oldest first.
    pub(super) to_acknowledge: Vec<Tick>,
    /// The statuses of the snapshots that can still be drawn, since a header holds only changes.
    statuses: BTreeMap<Tick, Arc<Statuses>>,
    posed: Option<Tick>,
}

impl<G: Game> Screen<G> {
    pub(super) fn new(rulebook: &Rulebook) -> Result<Self, SettingsError> {
        let Settings { max_view_gap, max_extrapolation, sampling, .. } = rulebook.history;
        let history = Settings {
            // Only the view's own two frames are ever needed, and for a projectile those of the view before.
            max_record_time: Window::Seconds(2.0 * max_view_gap),
            max_view_gap,
            max_extrapolation,
            sampling: if sampling == Sampling::InRootFrame { sampling } else { Sampling::default() },
            ..Settings::default()
        };
        Ok(Self {
            playback: Playback::new(&rulebook.history, rulebook.interpolation_delay.clone()),
            stage: Stage::new(Timeline::new(history)?),
            to_acknowledge: Vec::new(),
            statuses: BTreeMap::new(),
            posed: None,
        })
    }

    pub(super) fn insert(&mut self, rulebook: &Rulebook, tick: Tick, header: Header<G::Own>, snapshot: G::Snapshot) {
        let Header { commands_run, ahead_by, resupplies, loadout, changes, missiles, own } = header;
        // The changes reach back to a snapshot that was acknowledged, so they bring any later one up to date too.
        let before = self.statuses.range(..tick).next_back();
        let mut statuses = before.map(|(_, statuses)| Arc::clone(statuses)).unwrap_or_default();
        for (id, status) in changes {
            match status {
                _ if statuses.get(&id) == status.as_ref() => {}
                Some(_) if statuses.len() >= MAX_STATUSES && !statuses.contains_key(&id) => {}
                Some(status) => _ = Arc::make_mut(&mut statuses).insert(id, status),
                None => _ = Arc::make_mut(&mut statuses).remove(&id),
            }
        }
        let received = Received {
            tick,
            snapshot,
            own,
            commands_run,
            ahead_by,
            resupplies,
            loadout,
            missiles,
            statuses: Arc::clone(&statuses),
        };
        if !self.playback.insert(tick, rulebook.time_of(tick), received) {
            return;
        }
        self.statuses.insert(tick, statuses);
        let drawn_from = self.playback.view().map(View::older);
        while let Some(oldest) = self.statuses.first_entry().filter(|oldest| Some(*oldest.key()) < drawn_from) {
            oldest.remove();
        }
        if self.to_acknowledge.len() == MAX_ACKNOWLEDGED {
            self.to_acknowledge.remove(0);
        }
        self.to_acknowledge.insert(self.to_acknowledge.partition_point(|&earlier| earlier < tick), tick);
    }

    pub(super) fn frame(&self) -> Option<Frame<'_, G>> {
        let view = self.playback.view()?;
        let [older, newer] = self.playback.drawn()?;
        Some(Frame { older, newer, newest: self.playback.newest()?, fraction: view.fraction(), view })
    }

    /// Puts the view's snapshots on the stage. That waits until something is traced, since most frames trace nothing.
    pub(super) fn pose(&mut self, rulebook: &Rulebook, game: &G) {
        for received in self.playback.drawn().into_iter().flatten() {
            if self.posed < Some(received.tick) {
                self.posed = Some(received.tick);
                self.stage.start_posing(received.tick);
                // The server sends only what it has posed by the same code.
                game.pose(&received.snapshot, &mut self.stage).ok();
                self.stage.pose_missiles(&received.missiles, rulebook);
                self.stage.record(rulebook.time_of(received.tick), &received.statuses);
            }
        }
    }
}
