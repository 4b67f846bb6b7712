//! A client's end of the protocol: [`ClientEnd`], and what it reports. It knows only what the server has sent it.

mod controls;
mod end;
mod events;
mod gun;
mod markers;
mod projectiles;
mod screen;
mod sightings;

pub use controls::{Controls, FireError, WeaponState};
pub use end::ClientEnd;
pub use events::{CommandDue, Event};
pub use screen::{Frame, Received};
