//! Refusing what no honest player could have done.
//!
//! This is the layer beneath the two ends, for a server that has its own stream of commands. It keeps one [`Referee`]
//! for each client. It takes that client's commands, shots and claims, and answers each
//! with the moment to judge it in, or with a [`Foul`]. It does no I/O, and knows nothing of damage or health.
//!
//! Both ends share a [`Rulebook`]. The client keeps an [`Armoury`], which scatters its bullets as the referee will.
//!
//! # The server's part
//!
//! | When | Call on the referee |
//! |---|---|
//! | The client joins | `new`, with the `Rulebook` that both ends share, and a seed that you tell the client |
//! | You send it a snapshot | `handle_snapshot` |
//! | A command arrives | `handle_command`. If that gives `None`, the command is early, so offer it again in the next tick, and slow its client. |
//! | That command has a trigger pull | `handle_trigger`, after you have moved the player, and even if they are dead |
//! | It passes a shot that is not claimed, as above `max_ping` | `trace` |
//! | A claim arrives | `handle_claim`, and then `Shot::confirm` on a rewind |
//! | A command has run, and you have projectiles | `fly_with_command`, and also `fly_with_tick` once a tick |
//! | A command has run, and a weapon charges or scatters with movement | `handle_hold`, `handle_movement` |
//! | A command has run, and weapons are switched or aimed | `handle_weapon` |
//! | A command asks for an ability | `handle_ability`, before you move the player |
//! | The player acknowledges that they have gained or lost a weapon | `set_loadout` |
//! | The player reloads, or acknowledges a refill of their reserves | `handle_reload`, `handle_resupply` |
//! | The player does something else that depends on what they saw | `check_frame` |
//! | Your loop drops the ticks that it missed | `handle_pause` |
//!
//! If you leave out a call that bears on a verdict, a later call gives `Foul::Forgotten`, which names it. The referee
//! reads deaths and respawns from the components, and refuses a dead shooter unless the shot is a trade.
//!
//! For a projectile with drag, bounces or steering, use a `FreeFlight` and set `Weapon::own_steps`. The referee then
//! gives you the time of each step. Trace the step at that time, with `Viewpoint::stepping_from` if the shot has a
//! `stepped_from`, and call `end_flight` when the flight is over. A client steps every projectile in the same way, in
//! its own views.
//!
//! # The client's part
//!
//! Keep the snapshots in a `Playback`, which chooses the view and keeps it within what the referee accepts.
//!
//! 1. In each tick, `insert` the snapshots that have arrived, and call `advance`. Send a command with the `view`, and
//!    with the ticks of the snapshots that `insert` has accepted since the last command. Commands must arrive reliably
//!    and in order.
//! 2. Before you draw a frame, call `frame`. Blend the two `drawn` snapshots by `view.fraction()`, which is the rounded
//!    value that the server will get.
//! 3. When the player fires, ask the `Armoury` whether the weapon is ready, and have it `fire`. It scatters the bullets
//!    as the referee will. Send the frame's view, aim and muzzle with the next command, and a claim if a bullet hit.
//!
//! A Rust client can keep a `Timeline` of its own, record the snapshots that it draws, and trace with `Timeline::past`.
//! It then runs the same code that judges it. `docs/engines.md` has the rules for any other client.
//!
//! If your engine draws in one of these ways, give both ends the setting:
//!
//! | The client | Setting | What follows |
//! |---|---|---|
//! | Extrapolates when a snapshot is late | `max_extrapolation` | `Playback` gives views with a fraction above 1. The newest pose moves on along its root's last motion. |
//! | Is sent some entities less often | `max_entity_gap` | Draw each with `Playback::entity_view`, and send that view with the shot. The server passes it to `Referee::check_entity_view`, and then to `Viewpoint::drawing_entity_at`. |
//! | Blends the root, and hangs the mesh on it | `sampling = "in_root_frame"` | A hitbox follows the arc of a turn, and not its chord. |
//!
//! These are fields of `Settings`, along with the window's length, `max_record_time`. It deserializes from a section of
//! your own config file. Give the same value to the `Timeline` and to `Rulebook::history`.
//!
//! # Keeping time
//!
//! - **Slow a client that is ahead.** A client gets ahead if its clock is fast, or if it runs the ticks that it missed
//!   in a hitch. Its commands then wait on the server, and that delay never ends by itself. So say in the snapshot when
//!   several commands wait, and have the client sit out one tick. It may do so again once the server has run a command
//!   that it sent after that. After a hitch, it is better still to drop the missed ticks.
//! - **Estimate the server's clock.** `Playback::advance` needs the time of a snapshot that would arrive now. For each
//!   snapshot, subtract the local time of its arrival from its own time. Smooth that offset, and add it to the local
//!   clock.
//! - **Size the window.** `max_record_time` must cover the ping, the interpolation delay and two ticks. If a click just
//!   before a hitch should count, it must cover the hitch too. The default of 0.5 s allows a hitch of 300 ms up to
//!   about 100 ms of ping.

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
