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
//!
//! # Movement
//!
//! The client and the server run one movement function. It gathers the nearby triangles once, pushes a cylinder out of
//! those above the step height, and rests a ball on those below it. The client predicts its own movement. When a
//! snapshot disagrees, it replays the commands that the server has not yet run. Players pass through each other and
//! through doors, so that only the server's own decisions cause a correction. The settings below are fields of `Rules`.
//!
//! - **Riding.** A mover's position is a function of time. Each player meets movers at a clock of their own, which
//!   gains a tick with each command and is never behind an acknowledged snapshot. Both ends can therefore compute it.
//! - **Stalls.** After a stall the server runs the last 0.5 s of commands, and drops the movement of older ones. A
//!   player who is a whole window behind falls by the server's ticks.
//! - **Who can shoot can be shot.** A player who fires standing is shown standing at once, and for 0.1 s past the next
//!   snapshot. The same goes for the place of a shot that the snapshots would otherwise miss by over 20 cm. A player
//!   who has run upright is shown upright for about as long. On your own server, `ServerEnd::play` instead holds a
//!   player's later turns until a snapshot has shown the shot.
//! - **Stopping.** When a player stops, their client reports where. The server takes that position if it is within
//!   `slack`, and a straight walk on level ground leads there. It does so at most once in a `stop_interval`. It refuses
//!   a stop that was made before the client heard of a push.
//! - **Corrections.** The client eases towards a correction within `slack`, at half of running speed, and snaps to a
//!   larger one.
//! - **Speed hacks.** Each command advances a count by one tick, and acknowledging a snapshot moves the count up to
//!   that snapshot's tick. A command that is ahead of the server's clock waits, and its client is told to skip a tick.
//!   So a client cannot pause and then spend the saved time. Reported stops give no extra speed either: they make up
//!   only for movement that the server dropped, at the speed of its stance, and the server saves at most one `slack` of
//!   that, which comes back at 2% of running speed. `checks.speed` turns both off.
//! - **Late commands.** A player whose commands are late is extrapolated along their last step, for up to
//!   `skip_correction` and never through a wall. That is what is sent and recorded, and their true position does not
//!   change.
//! - **The interpolation delay** adapts within `interpolation_delay`, until 2% of ticks find no newer snapshot. The
//!   view follows it by running 4% fast or slow, and jumps forward if it is 50 ms behind.
//!
//! # From Unreal
//!
//! | Unreal | In `hitreg-game` |
//! |---|---|
//! | A `MuzzleFlash` socket on a third-person gun | `Rules::muzzle`, or `[muzzle]` in the rig |
//! | `MaxHealth` | `Rules::health` |
//! | `ReceiveDamage` with a shield, and `CalculateDamage` with teams | `GameMode::on_hit` |
//! | `SetTeam`, `PlayerEliminated`, `LaunchCharacter` | `Match::set_team`, `GameMode::on_death`, `Match::push` |
//! | `UPROPERTY(Replicated)`, `OnRep` | `Property` and `Match::set`, `ClientEvent::Replicated` |
//! | `Reliable`, `Unreliable` | `Reliable fn` and `Unreliable fn` in `hitreg_net::rpc!` |
//! | `UFUNCTION(Server)` | A stub on the `Client`, handled through `GameMode::on_call` |
//! | `WithValidation` | An `if` after the call's arguments. A client that fails it is dropped. |
//! | `UFUNCTION(Client)`, `UFUNCTION(NetMulticast)` | A stub on `Match::client` or `Match::multicast`. A multicast does not run on the server. |
//! | The three score requests | A client sends them itself, or you do through `Client::server`. |
//! | A subclass of `AWeapon` | A `WeaponKind` |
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
struct Manual;
