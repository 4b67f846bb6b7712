//! The record file: a line of JSON that names the format, then a line for each shot.

mod lines;
mod packing;
mod reader;
mod writer;

pub use reader::RecordReader;
pub use writer::RecordWriter;
