//! The ways to choose the time of a shot.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::time::{ServerTime, View};

/// How the server chooses the time of a shot, and so which kind of [`Drawn`] a client must send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RewindBy {
    /// The two snapshots and the fraction that the client drew. Only this is exact.
    #[default]
    Snapshots,
    /// The time that the client drew.
    Timestamp,
    /// The tick nearest to the time that the client drew.
    Tick,
    /// The ping that the server measures, plus the interpolation delay that the client reports.
    Ping,
    /// Server time less one trip, as in Unreal's component.
    SingleTrip,
    /// No rewind: shots are traced in the present.
    None,
}

impl fmt::Display for RewindBy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What a client says about the moment that it drew. The rulebook's [`RewindBy`] decides which kind is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Drawn {
    /// Two snapshots and a fraction.
    View(View),
    /// A time on the server's clock.
    #[doc(alias = "HitTime")]
    Time(ServerTime),
    /// Only its interpolation delay, in seconds.
    Delay(f64),
    /// The player wants no lag compensation, and has this interpolation delay. Every method takes this.
    OptedOut(f64),
    /// Nothing, as before it has anything to draw.
    #[default]
    Nothing,
}

impl From<View> for Drawn {
    fn from(view: View) -> Self {
        Self::View(view)
    }
}

impl From<Option<View>> for Drawn {
    fn from(view: Option<View>) -> Self {
        view.map_or(Self::Nothing, Self::View)
    }
}

impl From<ServerTime> for Drawn {
    fn from(time: ServerTime) -> Self {
        Self::Time(time)
    }
}
