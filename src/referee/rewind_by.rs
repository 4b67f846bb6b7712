//! The ways to choose the time of a shot.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How the server chooses the time of a shot, and so which kind of [`Drawn`](super::Drawn) a client must send.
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
