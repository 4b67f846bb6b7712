//! Shots as data: the records that a server keeps, and scenes, which hold frames and requests as Unreal writes them.

mod explain;
mod export;
mod file;
mod judge;
mod request;
mod ruling;
mod scene;
mod shot;

pub use export::ExportError;
pub use file::{RecordReader, RecordWriter};
pub(crate) use request::{Call, Request};
pub use ruling::{Ruling, RulingHit, RulingKind};
pub use scene::Scene;
pub use shot::ShotRecord;
