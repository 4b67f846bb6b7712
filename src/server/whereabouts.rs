//! Where a player's muzzle can have been in one command.

use std::collections::VecDeque;

use nalgebra::Point3;

use crate::protocol::Ride;
use crate::referee::{MuzzleZone, Rulebook};
use crate::time::{ServerTime, Tick};

/// Centimetres by which a muzzle may differ from the server's, for machines that round movement differently.
const TOLERANCE: f32 = 10.0;
/// Centimetres by which the way between two snapshots may miss the place of a shot.
const SHOWN_NEAR: f32 = 15.0;
/// Centimetres up or down, beyond which a muzzle is in another stance than the last snapshot showed.
const OTHER_STANCE: f32 = 25.0;

/// Where a player can have been in the command that is being [played](super::ServerEnd::play_with), for a game that has
/// a third-person gun or vehicles, or that follows its clients' predictions itself.
pub trait Whereabouts {
    /// Where the muzzle can have been, if the client drew itself on `ride`. The true place comes first.
    fn muzzles(&self, ride: Option<Ride>) -> Vec<MuzzleZone>;

    /// Returns `ride` if the client can have drawn that, and otherwise what the player truly rides.
    fn checked_ride(&self, _ride: Option<Ride>) -> Option<Ride> {
        None
    }

    /// How far the player's eye is above their feet, for their own blast. By default it is 155 cm.
    fn eye_height(&self) -> Option<f32> {
        None
    }

    /// Whether an honest client may be somewhere else, which makes a shot from there too old and not a cheat.
    fn has_lost_track(&self) -> bool {
        false
    }
}

/// The whereabouts of a player whose game gives only their muzzle after each command.
#[derive(Clone, Default)]
pub(super) struct Trail {
    /// The muzzle after the last three commands, newest first. A frame shows the last step, or the one before.
    points: Option<[Point3<f32>; 3]>,
    has_jumped: bool,
    tolerance: f32,
    surprises: VecDeque<Surprise>,
    /// The muzzle in the last snapshot, and at each shot since.
    shown: Option<Point3<f32>>,
    unseen: Vec<Point3<f32>>,
    /// When a late command last lost its movement or an idle turn moved them, until the client has heard.
    pub(super) lost_at: Option<Tick>,
}

/// A teleport or a push that the client has not acknowledged, so that it still predicts itself from where it was.
#[derive(Clone)]
struct Surprise {
    tick: Tick,
    from: Point3<f32>,
    /// How far it can have gone since, and the longest step that it has been seen to take.
    reach: f32,
    step: f32,
}

impl Trail {
    pub(super) fn note_surprise(&mut self, tick: Tick, is_jump: bool) {
        let Some([last, before, _]) = self.points else { return };
        // The first of a tick covers the others, so the window bounds their number.
        let is_first_of_tick = self.surprises.back().is_none_or(|latest| latest.tick != tick);
        if !self.has_jumped && is_first_of_tick {
            let step = (last - before).norm();
            self.surprises.push_back(Surprise { tick, from: last, reach: step, step });
        }
        if is_jump {
            self.has_jumped = true;
            self.shown = None;
        }
    }

    /// Returns whether the muzzle has moved.
    pub(super) fn advance(&mut self, muzzle: Point3<f32>, now: ServerTime, rulebook: &Rulebook) -> bool {
        let earlier = if std::mem::take(&mut self.has_jumped) { None } else { self.points };
        let [last, before, _] = earlier.unwrap_or([muzzle; 3]);
        self.points = Some([muzzle, last, before]);
        self.tolerance = rulebook.units().of_centimetres(TOLERANCE);
        // Silence extends nothing: by now the news has reached any client that can still hit.
        self.surprises.retain(|surprise| now.0 - rulebook.time_of(surprise.tick).0 <= rulebook.window_seconds());
        for surprise in &mut self.surprises {
            surprise.step = surprise.step.max((muzzle - last).norm());
            surprise.reach += surprise.step;
        }
        muzzle != last
    }

    pub(super) fn note_shot(&mut self) {
        self.unseen.extend(self.muzzle());
    }

    pub(super) fn note_shown(&mut self) {
        self.shown = if self.has_jumped { None } else { self.muzzle() };
        self.unseen.clear();
    }

    /// Whether one more turn could keep the place or the stance of a shot out of every snapshot.
    pub(super) fn hides_a_shot(&self, rulebook: &Rulebook) -> bool {
        let Some((shown, muzzle)) = self.shown.zip(self.muzzle()) else { return false };
        let units = rulebook.units();
        let way = MuzzleZone::along(shown, muzzle, 0.0);
        self.unseen.iter().any(|&shot| {
            let has_turned_back = (way.nearest_to(shot) - shot).norm() > units.of_centimetres(SHOWN_NEAR);
            has_turned_back || (shot - shown).dot(&units.up()).abs() > units.of_centimetres(OTHER_STANCE)
        })
    }

    fn muzzle(&self) -> Option<Point3<f32>> {
        self.points.map(|[newest, ..]| newest)
    }

    pub(super) fn acknowledge(&mut self, snapshot: Tick) {
        self.surprises.retain(|surprise| surprise.tick > snapshot);
        self.lost_at.take_if(|&mut tick| tick <= snapshot);
    }
}

impl Whereabouts for Trail {
    fn muzzles(&self, ride: Option<Ride>) -> Vec<MuzzleZone> {
        let (None, Some([newest, last, before])) = (ride, self.points) else { return Vec::new() };
        let walked = [(last, newest), (before, last)].map(|(from, to)| MuzzleZone::along(from, to, self.tolerance));
        let predicted = |surprise: &Surprise| MuzzleZone::around(surprise.from, surprise.reach + self.tolerance);
        walked.into_iter().chain(self.surprises.iter().map(predicted)).collect()
    }

    fn has_lost_track(&self) -> bool {
        self.lost_at.is_some()
    }
}
