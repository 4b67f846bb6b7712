//! Which two snapshots a client draws, and how far between them.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::limits::MAX_WINDOW_SECONDS;
use crate::settings::Settings;
use crate::time::{ServerTime, Tick, View};

/// Seconds by which a view may trail the newest acknowledged snapshot, beyond the greatest interpolation delay.
pub(crate) const TRAIL_TOLERANCE: f64 = 0.032;
/// How much faster or slower than real time the view may run to reach its delay. Servers allow 5%.
const MAX_SLEW: f64 = 0.04;
/// A view that has fallen this many seconds behind jumps instead.
const JUMP_WHEN_BEHIND: f64 = 0.05;
const FIRST_DELAY: f64 = 0.1;
/// Seconds a second by which the delay grows while snapshots are late.
pub(crate) const MAX_DELAY_GROWTH: f64 = 0.25;
/// How fast the delay shrinks while snapshots are on time, in seconds a second. Against its growth, this makes it
/// settle where 2% of ticks find no newer snapshot.
const DELAY_DECAY: f64 = 0.005;
const MAX_BUFFERED: usize = 1024;

/// A client's buffer of snapshots, and the [`View`] that moves through them.
///
/// Call [`advance`](Self::advance) before each command, and [`frame`](Self::frame) before drawing between two. Given
/// the same settings and greatest delay, a server's [`Referee`](crate::referee::Referee) accepts every view of this, through
/// loss, reordering, stalls and a clock that jumps. `S` is your own snapshot.
///
/// ```
/// use hitreg::{Playback, ServerTime, Settings, Tick, View};
///
/// let mut playback = Playback::new(&Settings::default(), 0.1..=0.1);
/// for (tick, x) in [(0, 0.0), (3, 30.0), (6, 60.0), (9, 90.0)] {
///     if playback.insert(Tick(tick), ServerTime(f64::from(tick) / 60.0), x) {
///         // Acknowledge it in the next command.
///     }
/// }
/// playback.advance(1.0 / 60.0, ServerTime(0.175));
///
/// // Draw this, and send it in the command.
/// assert_eq!(playback.view(), Some(View::between(Tick(3), Tick(6), 0.5)));
/// assert_eq!(playback.drawn(), Some([&30.0, &60.0]));
///
/// // A frame that is drawn 12.5 ms after that command shows a later view.
/// assert_eq!(playback.frame(0.0125), Some(View::between(Tick(3), Tick(6), 0.75)));
/// ```
#[derive(Clone, Debug)]
pub struct Playback<S> {
    settings: Settings,
    min_delay: f64,
    max_delay: f64,
    /// Oldest first.
    snapshots: VecDeque<Buffered<S>>,
    /// The latest command's place on the server's clock, in seconds. It runs on through a gap in which the view holds.
    playhead: Option<f64>,
    /// The playhead of the latest command or frame, which no later one may precede.
    shown: f64,
    /// How fast the playhead runs until the next command. It is chosen ahead, so that frames lead up to that command.
    rate: f64,
    command_seconds: f64,
    view: Option<View>,
    delay: f64,
}

#[derive(Clone, Debug)]
struct Buffered<S> {
    tick: Tick,
    time: f64,
    snapshot: S,
}

impl<S> Playback<S> {
    /// The playback draws others late by the least of the seconds in `delay` that covers the link's jitter. Start that range
    /// above the time between two snapshots. Its ends are held to the range from 0 to 60, and in order.
    pub fn new(settings: &Settings, delay: RangeInclusive<f64>) -> Self {
        let held = |seconds: f64| if seconds > 0.0 { seconds.min(MAX_WINDOW_SECONDS) } else { 0.0 };
        let max_delay = held(*delay.end());
        let min_delay = held(*delay.start()).min(max_delay);
        // Any further, and the view would run backwards when it reaches a snapshot that comes after a long gap.
        let max_extrapolation = held(settings.max_extrapolation).min(held(settings.max_view_gap));
        Self {
            settings: Settings { max_extrapolation, ..*settings },
            min_delay,
            max_delay,
            snapshots: VecDeque::new(),
            playhead: None,
            shown: f64::NEG_INFINITY,
            rate: 1.0,
            command_seconds: 0.0,
            view: None,
            delay: FIRST_DELAY.clamp(min_delay, max_delay),
        }
    }

    /// Takes in the snapshot of `tick`, which the server took at `time`. Acknowledge it only if this returns true.
    ///
    /// It drops a copy, one that comes too late to be drawn, one whose time does not fit between its neighbours',
    /// and any beyond 1,024 that wait.
    #[must_use]
    pub fn insert(&mut self, tick: Tick, time: ServerTime, snapshot: S) -> bool {
        let Err(index) = self.snapshots.binary_search_by_key(&tick, |kept| kept.tick) else { return false };
        // One that is older than the one being blended towards would make the view's two no longer neighbours.
        let is_late = self.view.is_some_and(|view| tick <= view.newer());
        let after = index.checked_sub(1).map_or(f64::NEG_INFINITY, |before| self.snapshots[before].time);
        let before = self.snapshots.get(index).map_or(f64::INFINITY, |next| next.time);
        let is_kept = !is_late && after < time.0 && time.0 < before && self.snapshots.len() < MAX_BUFFERED;
        if is_kept {
            self.snapshots.insert(index, Buffered { tick, time: time.0, snapshot });
        }
        is_kept
    }

    /// Moves the view on by the `seconds` that one command covers. Call it once before each command.
    ///
    /// `arriving` is your estimate of the server's clock, less one trip: the time of a snapshot that would arrive
    /// now. If either is not finite, or `seconds` is negative, nothing moves.
    pub fn advance(&mut self, seconds: f64, arriving: ServerTime) {
        let Some((oldest, newest)) = self.snapshots.front().zip(self.snapshots.back()) else { return };
        let oldest = oldest.time;
        let newest = newest.time;
        if !(seconds >= 0.0 && (seconds + arriving.0).is_finite()) {
            return;
        }
        self.adapt(seconds, arriving.0 - newest);
        let wanted = arriving.0 - self.delay;
        let playhead = match self.playhead {
            _ if self.max_delay == 0.0 => newest,
            None if wanted.max(self.earliest()) < oldest => return,
            Some(last) if wanted - (last + seconds) < JUMP_WHEN_BEHIND => last + seconds * self.rate,
            _ => wanted,
        };
        self.seek(playhead.max(self.earliest()));
        self.playhead = Some(self.shown);
        self.command_seconds = seconds;
        if seconds > 0.0 {
            self.rate = 1.0 + ((wanted - self.shown) / seconds).clamp(-MAX_SLEW, MAX_SLEW);
        }
    }

    /// Moves the view on to a frame that is drawn `seconds` after the last [`advance`](Self::advance), and returns it.
    ///
    /// It runs ahead of the last command's view and never passes the next one's, so it adds no delay. A shot that is
    /// fired at this frame carries this view, in the next command.
    pub fn frame(&mut self, seconds: f64) -> Option<View> {
        let playhead = self.playhead?;
        if seconds > 0.0 {
            self.seek(playhead + seconds.min(self.command_seconds) * self.rate);
        }
        self.view
    }

    /// What to draw: the view of the latest command or frame. There is none until enough snapshots have come.
    pub fn view(&self) -> Option<View> {
        self.view
    }

    /// The view's older and newer snapshots, which are the same while it holds one.
    pub fn drawn(&self) -> Option<[&S; 2]> {
        Some(self.ends(self.view?).map(|end| &end.snapshot))
    }

    /// The view of an entity that only some snapshots hold, at the time of [`view`](Self::view), with its two
    /// snapshots. `is_in` says whether a snapshot holds it. Set [`Settings::max_entity_gap`] to use this.
    ///
    /// It blends the nearest two that hold the entity, so the delay must cover the time between them. Otherwise it
    /// holds the older.
    pub fn entity_view(&self, is_in: impl Fn(&S) -> bool) -> Option<(View, [&S; 2])> {
        let view = self.view?;
        let [from, to] = self.ends(view).map(|end| ServerTime(end.time));
        let time = view.time(from, to).0;
        let holding_it = || self.snapshots.iter().filter(|kept| is_in(&kept.snapshot));
        let older = holding_it().rfind(|kept| kept.time <= time)?;
        let blend = holding_it().find(|kept| kept.time > time).and_then(|newer| self.blend(older, newer, time));
        let own = blend.unwrap_or(View::holding(older.tick));
        Some((own, self.ends(own).map(|end| &end.snapshot)))
    }

    /// The newest snapshot, for correcting the player's own prediction.
    pub fn newest(&self) -> Option<&S> {
        self.snapshots.back().map(|newest| &newest.snapshot)
    }

    /// The interpolation delay that it is steering towards, in seconds.
    pub fn delay(&self) -> f64 {
        self.delay
    }

    /// `needed` is the delay at which the view would just reach the newest snapshot.
    fn adapt(&mut self, seconds: f64, needed: f64) {
        let rate = match needed {
            // No allowed delay would bridge a stall, so it says nothing about jitter.
            _ if needed > self.max_delay => 0.0,
            _ if needed > self.delay => MAX_DELAY_GROWTH,
            _ => -DELAY_DECAY,
        };
        self.delay = (self.delay + rate * seconds).clamp(self.min_delay, self.max_delay);
    }

    fn newest_time(&self) -> f64 {
        self.snapshots.back().map_or(f64::NEG_INFINITY, |newest| newest.time)
    }

    /// The earliest time that a server accepts, and a little more, which a rounded fraction must not cross.
    fn earliest(&self) -> f64 {
        self.newest_time() - (self.max_delay + TRAIL_TOLERANCE) + 1e-4
    }

    fn ends(&self, view: View) -> [&Buffered<S>; 2] {
        let find = |tick: Tick| &self.snapshots[self.snapshots.partition_point(|kept| kept.tick < tick)];
        [find(view.older()), find(view.newer())]
    }

    /// `None` if the two are too far apart.
    fn blend(&self, older: &Buffered<S>, newer: &Buffered<S>, time: f64) -> Option<View> {
        let gap = newer.time - older.time;
        let fraction = ((time - older.time) / gap) as f32;
        (gap <= self.settings.max_view_gap).then(|| View::between(older.tick, newer.tick, fraction))
    }

    /// The view past the snapshot at `index`, when there is no later one to blend towards.
    fn beyond(&self, index: usize, playhead: f64) -> View {
        let newer = &self.snapshots[index];
        let older = index.checked_sub(1).map(|index| &self.snapshots[index]);
        let limit = self.settings.max_extrapolation;
        match older {
            Some(older) if limit > 0.0 && newer.time - older.time <= self.settings.max_view_gap => {
                let share = (playhead - newer.time).min(limit) / (newer.time - older.time);
                View::extrapolating(older.tick, newer.tick, 1.0 + share as f32)
            }
            _ => View::holding(newer.tick),
        }
    }

    fn seek(&mut self, playhead: f64) {
        self.shown = playhead.max(self.shown).min(self.newest_time() + self.settings.max_extrapolation);
        let index = self.snapshots.partition_point(|kept| kept.time <= self.shown).saturating_sub(1);
        let current = &self.snapshots[index];
        let next = self.snapshots.get(index + 1);
        let blend = next.and_then(|next| self.blend(current, next, self.shown));
        let has_reached_next = match blend {
            // The fraction may round up.
            Some(view) => view.older() != current.tick,
            None => current.time < self.earliest(),
        };
        if has_reached_next && let Some(next) = next {
            return self.seek(next.time);
        }
        let view = blend.unwrap_or_else(|| self.beyond(index, self.shown));
        self.view = Some(view);
        let needed_from = self.ends(view)[0].time - self.settings.max_entity_gap;
        while self.snapshots.get(1).is_some_and(|next| next.time <= needed_from) {
            self.snapshots.pop_front();
        }
    }
}
