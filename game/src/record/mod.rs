//! Shots as data: the records that a server keeps, and scenes, which hold frames and requests as Unreal writes them.

mod engagements;
mod explain;
mod export;
mod file;
mod judge;
mod scene;
mod shot;
mod verdict;

pub(crate) use engagements::{Blow, ENGAGEMENT_GAP, Engagements};
pub use export::ExportError;
pub use file::{RecordReader, RecordWriter};
pub use scene::Scene;
pub use shot::ShotRecord;
pub use verdict::{NamedHit, NamedVerdict, VerdictKind};
