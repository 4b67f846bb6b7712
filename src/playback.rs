//! Which two snapshots a client draws, and how far between them.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::limits::MAX_WINDOW_SECONDS;
use crate::settings::Settings;
use crate::time::{ServerTime, Tick, View};
use crate::view_check::TRAIL_TOLERANCE;

/// How much faster or slower than real time the view may run to reach its delay. Servers allow 5%.
const MAX_SLEW: f64 = 0.04;
/// A view that has fallen this many seconds behind jumps instead.
const JUMP_WHEN_BEHIND: f64 = 0.05;
const FIRST_DELAY: f64 = 0.1;
/// Seconds a second by which the delay grows while snapshots are late.
pub const MAX_DELAY_GROWTH: f64 = 0.25;
/// How fast the delay shrinks while snapshots are on time, in seconds a second. Against its growth, this makes it
/// settle where 2% of ticks find no newer snapshot.
const DELAY_DECAY: f64 = 0.005;
const MAX_BUFFERED: usize = 1024;

/// A client's buffer of snapshots, and the [`View`] that moves through them.
///
/// It is the other half of [`ViewCheck`](crate::ViewCheck): given the same settings and greatest delay, that accepts
/// every view of this, through loss, reordering, stalls and a clock that jumps. `S` is your own snapshot.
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
/// ```
#[derive(Clone, Debug)]
pub struct Playback<S> {
    max_gap: f64,
    min_delay: f64,
    max_delay: f64,
    /// Oldest first, from the view's older snapshot on.
    snapshots: VecDeque<Buffered<S>>,
    /// Seconds on the server's clock. It runs on through a gap in which the view holds.
    playhead: Option<f64>,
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
    /// It draws others late by the least of the seconds in `delay` that covers the link's jitter. Start that range
    /// above the time between two snapshots. Its ends are held to the range from 0 to 60, and in order.
    pub fn new(settings: &Settings, delay: RangeInclusive<f64>) -> Self {
        let held = |seconds: f64| if seconds > 0.0 { seconds.min(MAX_WINDOW_SECONDS) } else { 0.0 };
        let max_delay = held(*delay.end());
        let min_delay = held(*delay.start()).min(max_delay);
        Self {
            max_gap: settings.max_view_gap,
            min_delay,
            max_delay,
            snapshots: VecDeque::new(),
            playhead: None,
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
        let (oldest, newest) = (oldest.time, newest.time);
        if !(seconds >= 0.0 && (seconds + arriving.0).is_finite()) {
            return;
        }
        self.adapt(seconds, arriving.0 - newest);
        let wanted = arriving.0 - self.delay;
        // A little inside the limit, which a rounded fraction must not cross.
        let earliest = newest - (self.max_delay + TRAIL_TOLERANCE) + 1e-4;
        let playhead = match self.playhead {
            _ if self.max_delay == 0.0 => newest,
            None if wanted.max(earliest) < oldest => return,
            Some(last) if wanted - (last + seconds) < JUMP_WHEN_BEHIND => {
                last + (wanted - last).clamp(seconds * (1.0 - MAX_SLEW), seconds * (1.0 + MAX_SLEW))
            }
            _ => wanted,
        };
        self.seek(playhead.max(earliest).min(newest), earliest);
    }

    /// What to draw, and to send with each command. There is none until enough snapshots have come.
    pub fn view(&self) -> Option<View> {
        self.view
    }

    /// The view's older and newer snapshots, which are the same while it holds one.
    pub fn drawn(&self) -> Option<[&S; 2]> {
        let view = self.view?;
        Some([0, usize::from(view.older() != view.newer())].map(|index| &self.snapshots[index].snapshot))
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

    fn seek(&mut self, playhead: f64, earliest: f64) {
        while self.snapshots.get(1).is_some_and(|next| next.time <= playhead) {
            self.snapshots.pop_front();
        }
        let Buffered { tick: older, time: from, .. } = self.snapshots[0];
        self.playhead = Some(playhead);
        self.view = Some(View::holding(older));
        let Some(&Buffered { tick: newer, time: to, .. }) = self.snapshots.get(1) else { return };
        if to - from <= self.max_gap {
            let view = View::between(older, newer, ((playhead - from) / (to - from)) as f32);
            // The fraction may round up to the newer one.
            if view.older() == newer {
                self.snapshots.pop_front();
            }
            self.view = Some(view);
        } else if from < earliest {
            self.seek(to, earliest);
        }
    }
}
