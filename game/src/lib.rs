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

mod checks;
#[cfg(feature = "command")]
mod cli;
mod client;
mod frame_times;
mod harness;
#[cfg(feature = "command")]
mod import;
mod json;
mod level;
mod metronome;
pub mod protocol;
pub mod range;
pub mod record;
mod rules;
mod server;
mod table;
mod weapons;
mod world;

pub use checks::Checks;
#[cfg(feature = "command")]
#[doc(hidden)]
pub use cli::run_command;
pub use client::{Aim, Client, ClientEvent, Controls, Shot};
pub use harness::Harness;
pub use hitreg;
pub use hitreg_net::{self, Link};
pub use level::Arena;
pub use metronome::Metronome;
pub use rules::{RewindBy, Rules, RulesError};
pub use server::{Caller, ConfirmedHit, GameMode, Match, Party, Server, ServerEvent, ServerFull, Spread, Status};
pub use weapons::{FireError, Mark, Profile, Pull, Step, Strike, WeaponKind, WeaponStats, Weapons};
pub use world::MovementSettings;

/// For the fuzzer: the rig file that Unreal's text imports to.
#[cfg(fuzzing)]
pub fn import_rig(text: &str) -> Option<String> {
    import::RigDraft::from_unreal(text).ok().map(|draft| draft.to_toml(None))
}

/// For the fuzzer: the rig files that an asset or a file of C++ imports to.
#[cfg(fuzzing)]
pub fn import_rigs_of_project(bytes: &[u8]) -> Vec<String> {
    import::Project::rigs_of(bytes)
}

/// Runs the manual's examples as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/testing.md")]
#[doc = include_str!("../../docs/extending.md")]
struct Manual;
