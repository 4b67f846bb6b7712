#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod evidence;
mod geometry;
mod history;
pub mod limits;
mod past;
#[cfg(feature = "rig-file")]
#[doc(hidden)]
pub mod reading;
mod refusal;
mod rewind;
#[cfg(feature = "rig-file")]
pub mod rig;
mod settings;
mod state;
mod time;
mod timeline;
pub mod unreal;
mod view_check;

pub use {hecs, nalgebra, rapier3d};

pub use geometry::{Area, Ballistics, ProjectilePath, Trace};
pub use history::{
    BoxInformation, FramePackage, FramesUsed, Hitbox, LagCompensation, Layout, LayoutError, Life, PoseError,
    RecordError, Sample,
};
pub use past::{Hit, Impact, Level, Past, Viewpoint};
#[cfg(feature = "rig-file")]
pub use reading::FileError;
pub use refusal::Refusal;
pub use rewind::{PelletCount, RapierQueries, Rewind, ShotgunVerdict, Verdict};
pub use settings::{OutsideWindow, Sampling, Settings, SettingsError, Window};
pub use state::StateHistory;
pub use time::{Compensated, HitTime, ServerTime, Tick, View};
pub use timeline::Timeline;
pub use view_check::{ViewCheck, ViewError};
