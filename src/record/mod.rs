//! Keeping shots, to say later why each counted or did not.
//!
//! A server fills in [`ShotNotes`] as it judges a shot, and hands the finished [`ShotRecord`] to a [`RecordWriter`].
//! The `hitreg explain` command reads that file, and so does a [`RecordReader`]. A [`Report`] is a web page about many
//! shots. Notes only listen: they never change a verdict. A [`SceneJudge`] judges requests against frames that were
//! recorded elsewhere.

mod agreement;
mod cause;
mod diagnosis;
mod dispute;
mod engagements;
mod explain;
#[cfg(feature = "record")]
mod export;
#[cfg(feature = "record")]
mod file;
#[cfg(feature = "record")]
mod judge;
mod names;
mod notes;
#[cfg(feature = "record")]
mod report;
mod request;
#[cfg(feature = "record")]
mod scene_request;
#[cfg(feature = "record")]
mod scene_writer;
mod shot;
mod verdict;
mod way;
mod wound;

pub use crate::units::Units;
pub use agreement::{Agreement, Bullet, Effect};
pub use cause::Cause;
pub use diagnosis::{Diagnosis, Fault};
pub use engagements::Engagements;
#[cfg(feature = "record")]
pub use export::ExportError;
#[cfg(feature = "record")]
pub use file::{RecordReader, RecordWriter};
#[cfg(feature = "record")]
pub use judge::SceneJudge;
pub use names::Names;
pub use notes::ShotNotes;
#[cfg(feature = "record")]
pub use report::Report;
pub use request::RequestKind;
#[cfg(feature = "record")]
pub use scene_request::SceneRequest;
pub use shot::ShotRecord;
pub use verdict::{NamedHit, NamedVerdict, VerdictKind};
pub(crate) use wound::Wound;
