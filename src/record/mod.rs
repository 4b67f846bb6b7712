//! Keeping shots, to say later why each counted or did not.
//!
//! A server fills in [`ShotNotes`] as it judges a shot, and hands the finished [`ShotRecord`] to a [`RecordWriter`].
//! The `hitreg explain` command reads that file, and so does a [`RecordReader`]. A [`Report`] is a web page about many
//! shots. Notes only listen: they never change a verdict. A [`SceneJudge`] judges requests against frames that were
//! recorded elsewhere.

mod agreement;
mod cause;
mod dispute;
mod engagements;
mod explain;
mod export;
mod file;
mod judge;
mod names;
mod notes;
mod packing;
mod report;
mod request;
mod rounding;
mod scene_request;
mod scene_writer;
mod shot;
mod verdict;
mod way;

pub use crate::units::Units;
pub use agreement::{Agreement, Bullet, Effect};
pub use cause::Cause;
pub use engagements::Engagements;
pub use export::ExportError;
pub use file::{RecordReader, RecordWriter};
pub use judge::SceneJudge;
pub use names::Names;
pub use notes::ShotNotes;
pub use report::Report;
pub use request::RequestKind;
pub use scene_request::SceneRequest;
pub use shot::ShotRecord;
pub use verdict::{NamedHit, NamedVerdict, VerdictKind};
