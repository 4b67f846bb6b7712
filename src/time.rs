//! The ways to name a moment of the past.

use serde::{Deserialize, Serialize};

/// Seconds on the server's clock. An `f64`, since an `f32` cannot tell ticks apart after days of uptime.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[doc(alias = "GetServerTime")]
pub struct ServerTime(pub f64);

impl ServerTime {
    #[inline]
    pub(crate) fn fraction_between(self, older: Self, newer: Self) -> f32 {
        ((self.0 - older.0) / (newer.0 - older.0)) as f32
    }
}

/// The number of a server tick, and of the snapshot taken in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tick(pub u32);

/// What a client drew: two snapshots and the fraction between them.
///
/// The two need not be neighbouring ticks, because a client blends across snapshots that were lost
/// or never sent. The fraction is quantized, so draw with [`View::fraction`] to see what the server will.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct View {
    older: Tick,
    newer: Tick,
    steps: u32,
}

impl View {
    const STEPS: f32 = 65_536.0;

    /// A blend of two snapshots. `fraction` is held to the range from 0 (`older`) to 1 (`newer`).
    pub fn between(older: Tick, newer: Tick, fraction: f32) -> Self {
        match (fraction * Self::STEPS).round() {
            steps if steps >= Self::STEPS => Self::holding(newer),
            steps => Self { older, newer, steps: steps as u32 },
        }
    }

    /// A view past `newer`, for a client that extrapolates. `fraction` is 1 or more: at 1.5, each entity has gone on
    /// for half as far as its root moved between the two snapshots, in the pose of the newer.
    ///
    /// A server refuses it beyond [`Settings::max_extrapolation`](crate::Settings::max_extrapolation).
    pub fn extrapolating(older: Tick, newer: Tick, fraction: f32) -> Self {
        // Rounded down, so that a view at the limit stays within it.
        Self { older, newer, steps: (fraction.max(1.0) * Self::STEPS) as u32 }
    }

    /// One snapshot, drawn unblended.
    pub fn holding(tick: Tick) -> Self {
        Self { older: tick, newer: tick, steps: 0 }
    }

    /// The snapshot blended from.
    pub fn older(self) -> Tick {
        self.older
    }

    /// The snapshot blended towards.
    pub fn newer(self) -> Tick {
        self.newer
    }

    /// How far the blend has gone, from 0 to just under 1. It is more only in a view that is
    /// [extrapolating](Self::extrapolating).
    pub fn fraction(self) -> f32 {
        self.steps as f32 / Self::STEPS
    }

    pub(crate) fn is_extrapolating(self) -> bool {
        self.fraction() >= 1.0
    }

    /// The blended time, given the times of the two snapshots.
    pub fn time(self, older: ServerTime, newer: ServerTime) -> ServerTime {
        ServerTime(older.0 + (newer.0 - older.0) * f64::from(self.fraction()))
    }
}

/// The moment to rewind to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HitTime {
    /// Exactly what a client drew. Prefer this.
    View(View),
    /// A plain time, blended between the frames that the server recorded around it.
    Time(ServerTime),
    /// The newest recorded frame.
    Present,
}

impl From<View> for HitTime {
    fn from(view: View) -> Self {
        Self::View(view)
    }
}

impl From<ServerTime> for HitTime {
    fn from(time: ServerTime) -> Self {
        Self::Time(time)
    }
}

impl From<Tick> for HitTime {
    fn from(tick: Tick) -> Self {
        Self::View(View::holding(tick))
    }
}

/// A request from a client. A reference to one serves wherever a time is asked for, so one dispatcher can run every
/// handler in the right moment.
///
/// ```
/// # use hitreg::{hecs::World, Area, Compensated, HitTime, Level, ServerTime, Tick, Timeline, View, Viewpoint};
/// struct Cleave {
///     view: View,
/// }
/// impl Compensated for Cleave {
///     fn hit_time(&self) -> HitTime {
///         self.view.into()
///     }
/// }
/// # let (mut world, mut timeline) = (World::new(), Timeline::default());
/// # let (attacker, request) = (world.spawn(()), Cleave { view: View::holding(Tick(0)) });
/// # timeline.record(&mut world, Tick(0), ServerTime(0.0))?;
///
/// let swing = Area::cone([0.0, 0.0, 150.0].into(), [1.0, 0.0, 0.0].into(), 250.0, 100.0)?;
/// let hits = timeline.past(Viewpoint::of(attacker, &request), Level::EMPTY)?.sweep(&swing);
/// # assert!(hits.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Compensated {
    /// The moment that its sender saw. A request that carries none runs in the present.
    fn hit_time(&self) -> HitTime {
        HitTime::Present
    }
}

impl<R: Compensated + ?Sized> From<&R> for HitTime {
    fn from(request: &R) -> Self {
        request.hit_time()
    }
}
