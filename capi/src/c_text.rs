//! Text in C's arrays.

use std::ffi::c_char;

pub(crate) fn c_text<const N: usize>(text: &str) -> [c_char; N] {
    let mut zeros = [0; N];
    write_c_text(text, &mut zeros);
    zeros
}

/// Writes as many whole characters as fit before the last of `zeros`.
#[inline]
pub(crate) fn write_c_text<const N: usize>(text: &str, zeros: &mut [c_char; N]) {
    let fitting = (0..N).rev().find_map(|length| text.get(..length.min(text.len()))).unwrap_or_default();
    for (place, byte) in zeros.iter_mut().zip(fitting.bytes()) {
        *place = byte as c_char;
    }
}
