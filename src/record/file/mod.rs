//! The record file: a line of JSON that names the format, then a line for each shot.
//!
//! A line has its number `shot`, and `weapon`, `shooter`, `arrived` and `verdict`, as plain text. The `rest` of the
//! shot is the next piece of a deflate stream, in base64, and `check` is a CRC-32 of all that is read. A new stream
//! starts with every 60th shot. So a byte that is changed or a line that is missing costs at most 61 shots. `explain`
//! warns which those are, and the others keep their numbers. In version 2 the lines have no numbers and one stream runs
//! through the file, so damage to a `rest` can cost all that follows. In version 1 each line is the plain JSON of a
//! shot, with no check.
//!
//! A line's `boxes` are differences between whole numbers, as varints in base64. For that, a hitbox that the shot did
//! not come near is rounded by up to 1 mm and 0.4 degrees as it is written. Those that bear on the verdict are exact.

mod lines;
mod packing;
mod reader;
mod writer;

pub use reader::RecordReader;
pub use writer::RecordWriter;
