//! What a client says that it drew, and the moment in which that is judged.

use super::foul::Foul;
use super::rewind_by::{Drawn, RewindBy};
use super::rulebook::Rulebook;
use super::views::{ROUNDING, ViewCheck, ViewError};
use crate::playback::MAX_DELAY_GROWTH;
use crate::time::{HitTime, ServerTime, Tick, View};

/// What a moment depends on, besides what the client says.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circumstances {
    pub(super) now: ServerTime,
    pub(super) round_trip: f64,
    /// False if nothing at all is corrected for this client.
    pub(super) is_rewound: bool,
}

/// Follows what one client says that it drew, from command to command.
#[derive(Clone, Debug)]
pub(super) struct Moments {
    views: ViewCheck,
    /// The snapshots that the latest command acknowledged, which its shot's frame may not have had yet.
    newly_acknowledged: Vec<Tick>,
    /// The interpolation delay that is granted to a client which sends no time.
    delay: f64,
    /// The times that the latest command and the one before it named, if those passed.
    latest: Option<f64>,
    previous: Option<f64>,
}

/// `seconds` before `now`, or the newest frame if that is earlier.
pub(super) fn ago(seconds: f64, now: ServerTime, rulebook: &Rulebook) -> HitTime {
    if seconds <= rulebook.tick_seconds() { HitTime::Present } else { ServerTime(now.0 - seconds).into() }
}

impl Moments {
    pub(super) fn new(rulebook: &Rulebook) -> Self {
        Self {
            views: ViewCheck::new(&rulebook.history, rulebook.max_delay() + rulebook.rounded_by()),
            newly_acknowledged: Vec::new(),
            delay: *rulebook.interpolation_delay.start(),
            latest: None,
            previous: None,
        }
    }

    /// Takes in the next command, and checks what it says that it drew.
    pub(super) fn advance(
        &mut self,
        acknowledged: impl Iterator<Item = (Tick, ServerTime)>,
        drawn: Drawn,
        rulebook: &Rulebook,
    ) -> Result<(), ViewError> {
        self.newly_acknowledged.clear();
        for (tick, time) in acknowledged {
            // Acknowledging a snapshot again must not make it new.
            if self.views.time_at(tick).is_err() {
                self.newly_acknowledged.push(tick);
                self.views.acknowledge(tick, time);
            }
        }
        self.views.advance(rulebook.tick_seconds());
        self.delay = match drawn {
            // Granted gradually, or a client could backtrack by reporting a long delay for one shot.
            Drawn::Delay(delay) | Drawn::OptedOut(delay) => {
                let most = (self.delay + MAX_DELAY_GROWTH * rulebook.tick_seconds()).min(rulebook.max_delay());
                delay.max(0.0).min(most)
            }
            _ => *rulebook.interpolation_delay.start(),
        };
        self.previous = self.latest.take();
        self.latest = match drawn {
            Drawn::View(view) => Some(self.views.accept(view)?),
            Drawn::Time(time) => {
                self.views.check_time(time)?;
                Some(time.0)
            }
            _ => None,
        };
        Ok(())
    }

    /// Checks that a frame lies between the latest command and the one before.
    pub(super) fn check_frame(&self, frame: Drawn, rulebook: &Rulebook) -> Result<(), ViewError> {
        match frame {
            Drawn::View(view) => {
                let time = self.views.time_of(view)?;
                let latest = self.latest.ok_or(ViewError::FrameOutOfPlace)?;
                // A command that named no view must not open a longer gap to choose a frame from.
                let earliest = self.previous.unwrap_or(latest - 1.05 * rulebook.tick_seconds());
                let is_between = (earliest - ROUNDING..=latest + ROUNDING).contains(&time);
                if is_between { Ok(()) } else { Err(ViewError::FrameOutOfPlace) }
            }
            Drawn::Time(time) if self.previous.is_some_and(|previous| time.0 >= previous) => Ok(()),
            Drawn::Time(time) => self.views.check_time(time),
            _ => Ok(()),
        }
    }

    /// Checks that `own` shows an entity at the time of `frame`, from the nearest snapshots that hold it.
    pub(super) fn check_entity(
        &self,
        frame: View,
        own: View,
        is_in: impl Fn(Tick) -> bool,
        rulebook: &Rulebook,
    ) -> Result<(), ViewError> {
        let (from, to) = (self.views.time_at(own.older())?, self.views.time_at(own.newer())?);
        if !(is_in(own.older()) && is_in(own.newer())) {
            return Err(ViewError::Unacknowledged);
        }
        let was_known = |tick: Tick| is_in(tick) && !self.newly_acknowledged.contains(&tick);
        let next = self.views.acknowledged().find(|&(tick, _)| tick > own.older() && was_known(tick));
        let max_gap = rulebook.history.max_view_gap;
        let skips_one = next.is_some_and(|(tick, _)| tick < own.newer());
        if skips_one || own.is_extrapolating() || !(0.0..=max_gap + ROUNDING).contains(&(to.0 - from.0)) {
            return Err(ViewError::Stretched);
        }
        let frame_time = self.views.time_of(frame)?;
        let behind = frame_time - own.time(from, to).0;
        let has_nothing_to_blend_to =
            next.is_none_or(|(_, next)| next.0 - from.0 > max_gap - ROUNDING && next.0 > frame_time - ROUNDING);
        let holds = own.older() == own.newer() && behind > 0.0 && has_nothing_to_blend_to;
        if holds || behind.abs() <= ROUNDING { Ok(()) } else { Err(ViewError::FrameOutOfPlace) }
    }

    /// The moment that `drawn` asks for, without any check of it.
    pub(super) fn choose(&self, drawn: Drawn, given: Circumstances, rulebook: &Rulebook) -> Result<HitTime, Foul> {
        match (rulebook.rewind_by, drawn) {
            _ if !given.is_rewound => Ok(HitTime::Present),
            (_, Drawn::OptedOut(_)) if rulebook.correct_opted_out => Ok(ago(self.delay, given.now, rulebook)),
            (_, Drawn::OptedOut(_)) => Ok(HitTime::Present),
            _ if rulebook.opt_out => Err(Foul::WrongTime),
            (RewindBy::Snapshots, Drawn::View(view)) => Ok(view.into()),
            (RewindBy::Timestamp | RewindBy::SingleTrip, Drawn::Time(time)) => Ok(time.into()),
            (RewindBy::Tick, Drawn::Time(time)) => Ok(rulebook.nearest_tick(time).into()),
            (RewindBy::Ping, Drawn::Delay(_)) => Ok(ago(given.round_trip + self.delay, given.now, rulebook)),
            _ => Err(Foul::WrongTime),
        }
    }
}
