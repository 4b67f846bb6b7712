//! A reference shooter for [`hitreg`]: weapons as data, a server, a client, and a [`Harness`] that runs
//! them together on a simulated network.
//!
//! Units are Unreal's: centimetres, degrees, Z up.
#![forbid(unsafe_code)]

mod checks;
mod client;
mod harness;
pub mod import;
mod json;
mod metronome;
pub mod protocol;
pub mod range;
pub mod record;
mod report;
mod rules;
mod server;
mod table;
mod weapons;
mod world;

pub use hitreg_net::Link;
pub use {hitreg, hitreg_net};

pub use checks::Checks;
pub use client::{Aim, Client, ClientEvent, Controls, Shot};
pub use harness::Harness;
pub use metronome::Metronome;
pub use report::Report;
pub use rules::{RewindBy, Rules, RulesError};
pub use server::{Server, ServerEvent, ServerFull};
pub use weapons::{FireError, Weapon, Weapons};
pub use world::Arena;

/// Runs the manual's examples as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/testing.md")]
struct Manual;
