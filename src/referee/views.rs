//! Refusing a view that its client could not have drawn.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::recent;
use crate::limits::MAX_WINDOW_TICKS;
use crate::playback::TRAIL_TOLERANCE;
use crate::settings::Settings;
use crate::time::{ServerTime, Tick, View};

/// Seconds by which a rounded fraction can move a view.
pub(super) const ROUNDING: f64 = 2e-5;
/// The share by which a view may run slower than its client's commands. It may always jump forward.
const RATE_TOLERANCE: f64 = 0.05;

/// Follows one client's views from command to command, and refuses those that it could not have drawn.
///
/// The timeline answers any view in its window, so without this a client can pick the moment that suits its shot.
/// For each command, in order: [`acknowledge`](Self::acknowledge) what it acknowledges, [`advance`](Self::advance)
/// by the time that it covers, and [`accept`](Self::accept) its view, whether or not it fires.
#[derive(Clone, Debug)]
pub(super) struct ViewCheck {
    settings: Settings,
    max_trail: f64,
    /// Oldest first.
    acknowledged: VecDeque<(Tick, ServerTime)>,
    /// The newer snapshot and the time of the last view that passed.
    last: Option<(Tick, f64)>,
    /// How far the slowest honest client has played by now.
    slowest: f64,
}

/// Why a view is not one that its client could have drawn. If several apply, any one is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// The view names a snapshot that the client has not acknowledged.
    #[error("the view names a snapshot that the client has not acknowledged")]
    Unacknowledged,
    /// The view's two snapshots are not neighbours among the acknowledged ones, or are too far apart to blend, or it is
    /// extrapolated too far.
    #[error("the view's snapshots are not neighbours")]
    Stretched,
    /// The view is earlier than the client's last view.
    #[error("the view is earlier than the one before")]
    Backwards,
    /// The view trails the newest acknowledged snapshot by too much.
    #[error("the view trails the newest acknowledged snapshot by too much")]
    Trailing,
    /// The view has not kept up with the client's commands, although there were snapshots to draw.
    #[error("the view has not kept up with the client's commands")]
    Dragging,
    /// A shot's frame does not lie between its command's view and the one before, or an entity's view is not of that
    /// frame's time.
    #[error("the frame is not one that was drawn since the command before")]
    FrameOutOfPlace,
}

impl ViewError {
    /// A stable name for logs and counters, such as `view-backwards`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Unacknowledged => "view-unacknowledged",
            Self::Stretched => "view-stretched",
            Self::Backwards => "view-backwards",
            Self::Trailing => "view-trailing",
            Self::Dragging => "view-dragging",
            Self::FrameOutOfPlace => "view-frame",
        }
    }
}

impl ViewCheck {
    /// For a client that draws others at most `max_delay` seconds late.
    pub(super) fn new(settings: &Settings, max_delay: f64) -> Self {
        let max_trail = max_delay + TRAIL_TOLERANCE;
        Self { settings: *settings, max_trail, acknowledged: VecDeque::new(), last: None, slowest: f64::NEG_INFINITY }
    }

    /// Notes that the client has snapshot `tick`, which was taken at `time`. Pass only snapshots that you sent it.
    pub(super) fn acknowledge(&mut self, tick: Tick, time: ServerTime) {
        // A client drops a snapshot that is older than the one that it is blending towards.
        if let (Err(index), true) = (self.find(tick), self.last.is_none_or(|(newer, _)| tick > newer)) {
            self.acknowledged.insert(index, (tick, time));
        }
        // A shot can name any frame since the last view, however far the next view jumps.
        let earliest = self.last.map_or(f64::INFINITY, |(_, time)| time).min(self.newest() - self.max_trail);
        let horizon = earliest - self.settings.view_reach() - self.settings.max_entity_gap;
        while self.acknowledged.get(1).is_some_and(|(_, next)| next.0 < horizon)
            || self.acknowledged.len() > MAX_WINDOW_TICKS as usize
        {
            self.acknowledged.pop_front();
        }
    }

    /// Counts a command that covers `seconds` of the client's time.
    pub(super) fn advance(&mut self, seconds: f64) {
        self.slowest = (self.slowest + seconds * (1.0 - RATE_TOLERANCE)).min(self.newest());
    }

    /// Checks the latest command's view, and returns its time. One that is refused leaves no trace.
    pub(super) fn accept(&mut self, view: View) -> Result<f64, ViewError> {
        let time = self.time_of(view)?;
        if self.last.is_some_and(|(_, last)| time < last - ROUNDING) {
            return Err(ViewError::Backwards);
        }
        self.check_time(ServerTime(time))?;
        if self.waits_until(view).unwrap_or(time) < self.slowest - ROUNDING {
            return Err(ViewError::Dragging);
        }
        self.last = Some((view.newer(), time));
        self.slowest = self.slowest.max(time);
        Ok(time)
    }

    /// The time of a view whose snapshots are neighbours among the acknowledged ones.
    pub(super) fn time_of(&self, view: View) -> Result<f64, ViewError> {
        let (older, newer) = (self.position(view.older())?, self.position(view.newer())?);
        let (from, to) = (self.acknowledged[older].1, self.acknowledged[newer].1);
        let time = view.time(from, to).0;
        let is_stretched = !(older..=older + 1).contains(&newer)
            || to.0 - from.0 > self.settings.max_view_gap + ROUNDING
            || time - to.0 > self.settings.max_extrapolation + ROUNDING;
        if is_stretched { Err(ViewError::Stretched) } else { Ok(time) }
    }

    /// Before a gap that is too long to blend, a view may stand still until the far side is due.
    fn waits_until(&self, view: View) -> Option<f64> {
        if view.older() != view.newer() && !view.is_extrapolating() {
            return None;
        }
        let index = self.find(view.newer()).ok()?;
        let (from, to) = (self.acknowledged[index].1.0, self.acknowledged.get(index + 1)?.1.0);
        (to - from > self.settings.max_view_gap - ROUNDING).then_some(to - 2.0 * ROUNDING)
    }

    pub(super) fn time_at(&self, tick: Tick) -> Result<ServerTime, ViewError> {
        Ok(self.acknowledged[self.position(tick)?].1)
    }

    pub(super) fn acknowledged(&self) -> impl Iterator<Item = (Tick, ServerTime)> {
        self.acknowledged.iter().copied()
    }

    fn position(&self, tick: Tick) -> Result<usize, ViewError> {
        let is_forgotten = self.acknowledged.front().is_some_and(|&(oldest, _)| tick < oldest);
        self.find(tick).map_err(|_| if is_forgotten { ViewError::Trailing } else { ViewError::Unacknowledged })
    }

    /// The one check that a plain time allows: that it does not trail too far.
    pub(super) fn check_time(&self, time: ServerTime) -> Result<(), ViewError> {
        if self.newest() - time.0 <= self.max_trail + ROUNDING { Ok(()) } else { Err(ViewError::Trailing) }
    }

    fn newest(&self) -> f64 {
        self.acknowledged.back().map_or(f64::NEG_INFINITY, |(_, time)| time.0)
    }

    fn find(&self, tick: Tick) -> Result<usize, usize> {
        recent::find(&self.acknowledged, tick, |&(tick, _)| tick)
    }
}
