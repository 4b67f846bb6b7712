//! A reference shooter for [`hitreg`]: weapons as data, a server, a client, and a [`Harness`] that runs
//! them together on a simulated network.
//!
//! | To | Start at |
//! |---|---|
//! | Write a test or try a weapon | [`Harness`], [`Weapons`], [`Rules`] |
//! | Write a weapon, rules or RPCs of your own | [`WeaponKind`], [`GameMode`] |
//! | Send score requests by hand | [`protocol::ServerStub`] |
//! | Run each end yourself | [`Server`], [`Client`] |
//! | Measure agreement with bots | [`range::Range`] |
//! | Keep and explain shots | [`record::ShotRecord`] |
//!
//! Units are Unreal's: centimetres, seconds and degrees, with Z up.
//!
//! The default feature `command` builds the `hitreg` command, and turns on `quic`, which adds real sockets to
//! [`hitreg_net`]. Tests need neither.
#![forbid(unsafe_code)]

#[cfg(feature = "command")]
mod command;
mod game;
mod lab;

#[cfg(feature = "command")]
#[doc(hidden)]
pub use command::cli::run_command;
pub use game::client::{Aim, Client, ClientEvent, Controls, Shot};
pub use game::level::Arena;
pub use game::metronome::Metronome;
pub use game::protocol;
pub use game::rules::{Checks, RewindBy, Rules, RulesError};
pub use game::server::{
    Caller, Combatant, ConfirmedHit, GameMode, Match, Server, ServerEvent, ServerFull, Status, Timing,
};
pub use game::weapons::{FireError, Mark, Profile, Pull, Step, Strike, WeaponKind, WeaponStats, Weapons};
pub use game::world::MovementSettings;
pub use hitreg;
pub use hitreg_net::{self, Link};
pub use lab::harness::Harness;
pub use lab::{range, record};

/// For the fuzzer: the rig file that Unreal's text imports to.
#[cfg(fuzzing)]
pub fn import_rig(text: &str) -> Option<String> {
    command::import::RigDraft::from_unreal(text).ok().map(|draft| draft.to_toml(None))
}

/// For the fuzzer: the rig files that an asset or a file of C++ imports to.
#[cfg(fuzzing)]
pub fn import_rigs_of_project(bytes: &[u8]) -> Vec<String> {
    command::import::Project::rigs_of(bytes)
}

/// Runs the manual's examples as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/testing.md")]
#[doc = include_str!("../../docs/extending.md")]
struct Manual;
