//! Server-side lag compensation for shooters, on [`hecs`] and [`rapier3d`].
//!
//! A player aims at a picture of the past. This crate rewinds to exactly that picture, and judges the shot there.
//!
//! | To | Start at |
//! |---|---|
//! | Run a server and its clients | [`Game`], [`ServerEnd`], [`ClientEnd`] |
//! | Describe weapons | [`weapons`] |
//! | Give a character hitboxes and a history | [`LagCompensation`], [`Layout`] |
//! | Send the poses of an engine's own animation | [`Puppet`] |
//! | Record each tick | [`Timeline`], [`Settings`] |
//! | Use ids of your own in place of hecs | [`Roster`] |
//! | Choose what a client draws | [`View`], [`Playback`] |
//! | Refuse what no honest client could have done | [`referee`] |
//! | Confirm a hitscan, shotgun or projectile claim | [`Rewind`], [`Verdict`] |
//! | Ask anything else of the past | [`Past`], [`StateHistory`] |
//! | Say why a shot did not count | [`record`] |
//! | Port from Unreal | [`unreal`], and search here for an Unreal name |
//!
//! # Units
//!
//! Times are in seconds. Lengths are in whichever unit your world uses, and any axis may be up. Only
//! [`Ballistics::UNREAL`] and the module [`unreal`] assume centimetres with Z up. Points and vectors are [`nalgebra`]'s,
//! and `.into()` converts rapier's.
//!
//! # Features
//!
//! None is on by default. `weapon-file` reads weapons from a TOML file. `rig-file` adds the module `rig`, which poses
//! hitboxes on a skeleton from such a file, and `gltf` lets that take its bones and clips from a model. `record` adds
//! the files of shots, with their explanations and reports. Each of them adds the module `files`.
#![forbid(unsafe_code)]

pub mod client;
mod component;
mod end_error;
pub mod evidence;
#[cfg(any(feature = "rig-file", feature = "weapon-file", feature = "record"))]
pub mod files;
mod flight;
mod frame;
mod game;
mod geometry;
mod history;
mod layout;
mod life;
pub mod limits;
mod past;
mod playback;
pub mod protocol;
mod puppet;
#[cfg(any(feature = "rig-file", feature = "weapon-file", feature = "record"))]
mod reading;
#[cfg_attr(not(feature = "record"), allow(dead_code, reason = "only files and reports read all of a record"))]
pub mod record;
pub mod referee;
mod refusal;
mod rewind;
#[cfg(feature = "rig-file")]
pub mod rig;
mod roster;
mod scene;
pub mod server;
mod settings;
mod stage;
mod state_history;
mod time;
mod timeline;
mod units;
pub mod unreal;
pub mod weapons;

pub use client::ClientEnd;
pub use component::{LagCompensation, PoseError};
pub use end_error::{EndError, RulebookError};
pub use flight::{Drag, DragModel, FreeFlight};
pub use frame::{BoxInformation, FramePackage, Life};
pub use game::Game;
pub use geometry::{Area, Ballistics, ProjectilePath, Trace};
pub use hecs;
pub use history::{FramesUsed, RecordError, Sample};
pub use hitreg_net;
pub use layout::{Axis, Hitbox, HitboxShape, Layout, LayoutError};
pub use nalgebra;
pub use past::{Hit, Impact, Level, Past, Viewpoint, WallHit, Walls};
pub use playback::Playback;
pub use protocol::PlayerId;
pub use puppet::{Joint, Puppet, Stance};
pub use rapier3d;
#[cfg(any(feature = "rig-file", feature = "weapon-file", feature = "record"))]
pub use reading::FileError;
pub use referee::views::ViewError;
pub use refusal::Refusal;
pub use rewind::{PelletCount, RapierQueries, Rewind, ShotgunVerdict, Verdict};
pub use roster::Roster;
pub use server::ServerEnd;
pub use settings::{OutsideWindow, Sampling, Settings, SettingsError, Window};
pub use stage::{Actor, Stage};
pub use state_history::StateHistory;
pub use time::{Compensated, HitTime, ServerTime, Tick, View};
pub use timeline::Timeline;
pub use units::Units;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/integrating.md")]
struct Integrating;
