//! Reading the values that several keys of a weapon have in common.

use std::ops::RangeInclusive;

use crate::reading::{FileError, Keys};

pub(super) const MAX_DAMAGE: f64 = 1e6;

/// Reads a number that means nothing unless the key `needs` is there.
pub(super) fn dependent(
    keys: &mut Keys,
    key: &'static str,
    range: RangeInclusive<f64>,
    needs: (&str, bool),
) -> Result<Option<f64>, FileError> {
    match (keys.number(key, range)?, needs) {
        (Some(_), (other, false)) => Err(keys.error_here(format_args!("`{key}` does nothing without {other}"))),
        (number, _) => Ok(number),
    }
}

/// As [`dependent`], for a key that older files may have for nothing.
pub(super) fn doubt_if_idle(keys: &mut Keys, key: &str, given: Option<f64>, (other, is_there): (&str, bool)) {
    if given.is_some() && !is_there {
        keys.doubt(format_args!("`{key}` does nothing without {other}"));
    }
}
