//! The recorded ticks, and which times they can answer.

use std::collections::VecDeque;

use hecs::Entity;
use nalgebra::Isometry3;

use crate::refusal::Refusal;
use crate::settings::{OutsideWindow, Sampling, Settings, Window};
use crate::time::{HitTime, ServerTime, Tick, View};

/// Times that differ by less than this are equal: a tick's time and `now - window` round differently.
const ROUNDING: f64 = 1e-9;
/// Seconds by which a view's `f32` fraction can overshoot the limit on extrapolation.
const FRACTION_ROUNDING: f64 = 1e-5;

/// A [`HitTime`] that has been checked against the window.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub(crate) time: ServerTime,
    pub(crate) clamped: bool,
    pub(super) is_view: bool,
    /// The two ticks that it lies between. A loaded history can reach back before any.
    pub(super) span: Option<Span>,
    pub(super) sampling: Sampling,
    /// Set if it lies past its span, which then holds one tick.
    pub(super) extrapolation: Option<Extrapolation>,
    pub(crate) carry: Option<Carry>,
}

/// A vehicle and its riders are drawn elsewhere than they were.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carry {
    pub(crate) vehicle: Entity,
    pub(crate) shift: Isometry3<f32>,
}

/// Each entity goes on by `share` of the way that it has come since an earlier tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extrapolation {
    pub(super) since_row: usize,
    pub(super) share: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    /// Positions among the recorded ticks.
    pub(super) rows: [usize; 2],
    pub(super) fraction: f32,
}

impl Moment {
    /// The index holds what lies between two ticks, and nothing that is drawn elsewhere.
    #[inline]
    pub(super) fn is_indexed(&self) -> bool {
        self.extrapolation.is_none() && self.carry.is_none()
    }

    /// For a view: the frames of one tick, unblended.
    pub(super) fn holding(&self, row: usize) -> Self {
        Self { span: Some(Span { rows: [row; 2], fraction: 0.0 }), extrapolation: None, ..*self }
    }
}

#[derive(Debug, Default)]
pub(super) struct Ticks {
    pub(super) settings: Settings,
    /// Oldest first.
    recorded: VecDeque<(Tick, ServerTime)>,
    /// The time of the first frame of anything.
    first_frame: Option<ServerTime>,
}

impl Ticks {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    #[inline]
    pub(super) fn newest(&self) -> Option<(Tick, ServerTime)> {
        self.recorded.back().copied()
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = (Tick, ServerTime)> {
        self.recorded.iter().copied()
    }

    pub(super) fn note_frame(&mut self, time: ServerTime) {
        if self.first_frame.is_none_or(|first| time < first) {
            self.first_frame = Some(time);
        }
    }

    /// Adds a tick, and returns the time of the oldest frame that any allowed view can need.
    pub(super) fn push(&mut self, tick: Tick, time: ServerTime) -> ServerTime {
        self.recorded.push_back((tick, time));
        self.note_frame(time);
        let horizon = ServerTime(self.window_start(tick, time) - self.settings.view_reach());
        while self.recorded.get(1).is_some_and(|&(_, next)| next <= horizon) {
            self.recorded.pop_front();
        }
        horizon
    }

    #[inline]
    fn window_start(&self, newest: Tick, now: ServerTime) -> f64 {
        match self.settings.max_record_time {
            Window::Seconds(seconds) => now.0 - seconds,
            Window::Ticks(ticks) => {
                let oldest = Tick(newest.0.saturating_sub(ticks));
                self.recorded[self.recorded.partition_point(|&(tick, _)| tick < oldest)].1.0
            }
        }
    }

    #[inline]
    pub(super) fn resolve(&self, hit_time: HitTime) -> Result<Moment, Refusal> {
        let ((newest, now), first_frame) = self.newest().zip(self.first_frame).ok_or(Refusal::NoHistory)?;
        let window_start = self.window_start(newest, now);
        let check = |time: ServerTime| match time {
            _ if time.0 < window_start - ROUNDING => Err(Refusal::TooOld),
            _ if time < first_frame => Err(Refusal::NoHistory),
            _ => Ok(()),
        };
        let refusal = match hit_time {
            HitTime::Time(time) if time.0.is_nan() => Refusal::BadTime,
            HitTime::Time(time) if time.0 > now.0 + self.settings.future_tolerance + ROUNDING => Refusal::Future,
            HitTime::Present => return Ok(self.plain(now, false)),
            HitTime::Time(time) if time > now => return Ok(self.plain(now, true)),
            HitTime::Time(time) => match check(time) {
                Ok(()) => return Ok(self.plain(time, false)),
                Err(refusal) => refusal,
            },
            HitTime::View(view) => {
                match self.resolve_view(view, newest).and_then(|moment| check(moment.time).map(|()| moment)) {
                    Ok(moment) => return Ok(moment),
                    Err(refusal) => refusal,
                }
            }
        };
        match (refusal, self.settings.outside_window) {
            (Refusal::Future, OutsideWindow::Clamp) => Ok(self.plain(now, true)),
            (Refusal::TooOld | Refusal::NoHistory, OutsideWindow::Clamp) => {
                Ok(self.plain(ServerTime(window_start.max(first_frame.0)), true))
            }
            _ => Err(refusal),
        }
    }

    /// The moment in which a step that ends in `now` began. It may be just outside the window, so that a client and
    /// its server do not differ at the edge. `None` if the two are not neighbours.
    pub(super) fn resolve_earlier(&self, hit_time: HitTime, now: &Moment) -> Option<Moment> {
        let earlier = match hit_time {
            HitTime::View(view) => self.resolve_view(view, self.newest()?.0),
            _ => self.resolve(hit_time),
        };
        let is_neighbour = |earlier: &Moment| {
            earlier.time < now.time && now.time.0 - earlier.time.0 <= self.settings.max_view_gap + ROUNDING
        };
        earlier.ok().filter(is_neighbour).map(|earlier| Moment { carry: now.carry, ..earlier })
    }

    #[inline]
    fn plain(&self, time: ServerTime, clamped: bool) -> Moment {
        let span = self.row_at(time).map(|row| match self.recorded.get(row + 1) {
            Some(&(_, newer)) => {
                Span { rows: [row, row + 1], fraction: time.fraction_between(self.time_at(row), newer) }
            }
            None => Span { rows: [row; 2], fraction: 0.0 },
        });
        Moment {
            time,
            clamped,
            is_view: false,
            span,
            sampling: self.settings.sampling,
            extrapolation: None,
            carry: None,
        }
    }

    /// The last tick that is not after `time`.
    #[inline]
    fn row_at(&self, time: ServerTime) -> Option<usize> {
        // Where ticks are even, there is no need to search.
        let oldest = self.time_at(0);
        let last = self.len() - 1;
        let guess = ((time.0 - oldest.0) / (self.time_at(last).0 - oldest.0) * last as f64) as usize;
        if guess < last && self.time_at(guess) <= time && time < self.time_at(guess + 1) {
            return Some(guess);
        }
        self.recorded.partition_point(|&(_, recorded)| recorded <= time).checked_sub(1)
    }

    #[inline]
    pub(super) fn time_at(&self, row: usize) -> ServerTime {
        self.recorded[row].1
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.recorded.len()
    }

    fn resolve_view(&self, view: View, newest: Tick) -> Result<Moment, Refusal> {
        if view.older() > view.newer() {
            return Err(Refusal::BadTime);
        }
        if view.newer() > newest {
            return Err(Refusal::Future);
        }
        let rows = [self.row_of(view.older())?, self.row_of(view.newer())?];
        let [older, newer] = rows.map(|row| self.time_at(row));
        if newer.0 - older.0 > self.settings.max_view_gap + ROUNDING {
            return Err(Refusal::BadTime);
        }
        let time = view.time(older, newer);
        let span = Some(Span { rows, fraction: view.fraction() });
        let blended = Moment {
            time,
            clamped: false,
            is_view: true,
            span,
            sampling: self.settings.sampling,
            extrapolation: None,
            carry: None,
        };
        if !view.is_extrapolating() {
            return Ok(blended);
        }
        if time.0 - newer.0 > self.settings.max_extrapolation + FRACTION_ROUNDING {
            return Err(Refusal::BadTime);
        }
        let extrapolation = Some(Extrapolation { since_row: rows[0], share: view.fraction() - 1.0 });
        Ok(Moment { extrapolation, ..blended.holding(rows[1]) })
    }

    fn row_of(&self, tick: Tick) -> Result<usize, Refusal> {
        // Where no number was skipped, there is no need to search.
        let guess = tick.0.wrapping_sub(self.recorded[0].0.0) as usize;
        if self.recorded.get(guess).is_some_and(|&(recorded, _)| recorded == tick) {
            return Ok(guess);
        }
        match self.recorded.binary_search_by_key(&tick, |&(tick, _)| tick) {
            Ok(index) => Ok(index),
            Err(0) if Some(self.recorded[0].1) == self.first_frame => Err(Refusal::NoHistory),
            Err(0) => Err(Refusal::TooOld),
            Err(_) => Err(Refusal::BadTime),
        }
    }
}
