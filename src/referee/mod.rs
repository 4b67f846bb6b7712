//! Refusing what no honest player could have done.
//!
//! This is the layer beneath the two ends, for a server that has its own stream of commands. It keeps one [`Referee`]
//! for each client. It takes that client's commands, shots and claims, and answers each
//! with the moment to judge it in, or with a [`Foul`]. It does no I/O, and knows nothing of damage or health.
//!
//! Both ends share a [`Rulebook`]. The client keeps an [`Armoury`], which scatters its bullets as the referee will.

mod armoury;
mod checks;
mod claim;
mod clock;
mod driver;
mod duties;
mod flights;
mod foul;
mod ledger;
mod loadout;
mod magazine;
mod moments;
mod muzzle;
mod recent;
mod recoil;
mod requests;
mod rewind_by;
mod rulebook;
mod shot;
pub(crate) mod views;

pub use armoury::Armoury;
pub use checks::Checks;
pub use claim::Claim;
pub use driver::{Referee, Turn};
pub use flights::{Progress, Step};
pub use foul::Foul;
pub use muzzle::MuzzleZone;
pub use rewind_by::{Drawn, RewindBy};
pub use rulebook::{Cooldown, Rulebook, Terms};
pub use shot::{Shot, Trigger};

pub use crate::weapons::{Authority, Volley, Weapon};
