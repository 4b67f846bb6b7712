//! Listening to what becomes of each shot, to record it. Nothing here changes a verdict.

mod drawn;
mod open_record;
mod recorder;
mod rerun;
mod way;
mod wounds;

pub(super) use recorder::Recorder;
pub(super) use wounds::wounds;
