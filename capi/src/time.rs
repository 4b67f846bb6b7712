//! The ways to name a moment.

use hitreg::referee::Drawn;
use hitreg::{HitTime, ServerTime, Tick, View};

use crate::arguments::choice;
use crate::status::Fallible;

/// What a client drew: two snapshots by their ticks, and how far between them. They need not be neighbouring ticks.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HitregView {
    /// The snapshot blended from.
    pub older: u32,
    /// The snapshot blended towards. It equals `older` while one is held.
    pub newer: u32,
    /// From 0 to just under 1, in steps of 1/65536. It is more only if the client extrapolates.
    pub fraction: f32,
}

/// How a HitregTime names its moment.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregTimeKind {
    /// The time names none. A query then runs in the newest frame, and a command has drawn nothing yet.
    None,
    /// By what a client drew. Only this is exact.
    View,
    /// By seconds on the server's clock, as Unreal's HitTime.
    Seconds,
}

/// A moment. One that is all zeros names none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HitregTime {
    /// A HitregTimeKind, which says which other field counts.
    pub kind: u32,
    #[expect(missing_docs)]
    pub view: HitregView,
    #[expect(missing_docs)]
    pub seconds: f64,
}

impl HitregView {
    /// `None` if its fraction is NaN or negative.
    #[inline]
    pub(crate) fn view(self) -> Option<View> {
        let make = if self.fraction < 1.0 { View::between } else { View::extrapolating };
        (self.fraction >= 0.0).then(|| make(Tick(self.older), Tick(self.newer), self.fraction))
    }

    /// A client may send any bits, so a view that cannot be one becomes a time that the library refuses.
    #[inline]
    pub(crate) fn hit_time(self) -> HitTime {
        self.view().map_or(HitTime::Time(ServerTime(f64::NAN)), HitTime::View)
    }
}

impl From<View> for HitregView {
    fn from(view: View) -> Self {
        Self { older: view.older().0, newer: view.newer().0, fraction: view.fraction() }
    }
}

impl HitregTime {
    /// `None` if it names no moment.
    #[inline]
    pub(crate) fn named(&self) -> Fallible<Option<HitTime>> {
        let kinds = [HitregTimeKind::None, HitregTimeKind::View, HitregTimeKind::Seconds];
        Ok(match choice(self.kind, &kinds, "time.kind")? {
            HitregTimeKind::None => None,
            HitregTimeKind::View => Some(self.view.hit_time()),
            HitregTimeKind::Seconds => Some(ServerTime(self.seconds).into()),
        })
    }

    #[inline]
    pub(crate) fn hit_time(&self) -> Fallible<HitTime> {
        Ok(self.named()?.unwrap_or(HitTime::Present))
    }

    pub(crate) fn drawn(&self) -> Fallible<Drawn> {
        Ok(match self.hit_time()? {
            HitTime::View(view) => Drawn::View(view),
            HitTime::Time(time) => Drawn::Time(time),
            _ => Drawn::Nothing,
        })
    }
}

impl From<HitTime> for HitregTime {
    fn from(hit_time: HitTime) -> Self {
        match hit_time {
            HitTime::View(view) => hitreg_time_of_view(view.into()),
            HitTime::Time(time) => hitreg_time_of_seconds(time.0),
            _ => Self::default(),
        }
    }
}

/// The moment that a client drew.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_time_of_view(view: HitregView) -> HitregTime {
    HitregTime { kind: HitregTimeKind::View as u32, view, seconds: 0.0 }
}

/// A moment on the server's clock.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_time_of_seconds(seconds: f64) -> HitregTime {
    HitregTime { kind: HitregTimeKind::Seconds as u32, view: HitregView::default(), seconds }
}
