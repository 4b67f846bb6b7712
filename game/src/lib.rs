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
//! | Keep and explain shots | [`hitreg::record::ShotRecord`] |
//!
//! Units are Unreal's: centimetres, seconds and degrees, with Z up.
//!
//! The default feature `command` builds the `hitreg` command, and turns on `quic`, which adds real sockets to
//! [`hitreg_net`]. Tests need neither.
#![forbid(unsafe_code)]

mod client;
#[cfg(feature = "command")]
mod command;
mod digest;
mod lab;
mod level;
mod metronome;
pub mod protocol;
mod rules;
mod server;
mod world;

pub use client::{Aim, Client, ClientEvent, Controls};
#[cfg(feature = "command")]
#[doc(hidden)]
pub use command::cli::run_command;
pub use hitreg;
pub use hitreg::client::FireError;
pub use hitreg::evidence::Mark;
pub use hitreg::protocol::FiredShot as Shot;
pub use hitreg::referee::RewindBy;
pub use hitreg::weapons::{Profile, Pull, Step, Strike, Teammates, WeaponKind, Weapons};
pub use hitreg_net::{self, Link};
pub use lab::harness::Harness;
pub use lab::{range, record};
pub use level::{Arena, MovementSettings};
pub use metronome::Metronome;
pub use rules::{Rules, RulesError};
pub use server::{
    Caller, Combatant, ConfirmedHit, GameMode, Match, Server, ServerEvent, ServerFull, SpawnError, Status, Timing,
};
pub use world::{Ability, Runner, TargetKind};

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
