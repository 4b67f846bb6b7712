//! The server's end of the protocol: [`ServerEnd`], and what it reports.

mod allowance;
mod cadence;
mod context;
mod end;
mod events;
mod grants;
mod idling;
mod inbox;
mod judge;
mod live_shot;
mod lives;
mod own_blasts;
mod player;
mod players;
mod recording;
mod refusals;
mod reports;
mod rides;
mod sending;
mod settling;
mod shots;
mod watched;
mod whereabouts;

pub use allowance::Allowance;
pub use end::ServerEnd;
pub use events::{Counts, Event, HitEvent, Sight, SnapshotDue, Turn};
pub use whereabouts::Whereabouts;
