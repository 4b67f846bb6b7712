//! A bound on the memory that JSON can take once serde has read it.

use super::text::FileError;

const MAX_CONTAINERS: usize = 1 << 22;
const MAX_VALUES: usize = 1 << 23;

/// Three bytes of text can become hundreds, so its size alone is no bound. Marks within strings count too.
pub(crate) fn check_json_bulk(json: &[u8]) -> Result<(), FileError> {
    let count = |marks: &[u8]| json.iter().filter(|byte| marks.contains(byte)).count();
    if json.len() > MAX_CONTAINERS && (count(b"{[") > MAX_CONTAINERS || count(b",") > MAX_VALUES) {
        let cause = format!("its JSON has over {MAX_CONTAINERS} lists and objects, or over {MAX_VALUES} values");
        return Err(FileError::new(cause));
    }
    Ok(())
}
