//! Short sums of what both ends must have in common.

use hitreg::referee::Terms;
use serde::Serialize;

pub(crate) fn digest(value: &impl Serialize) -> u64 {
    Terms::digest(serde_json::to_vec(value).expect("plain data"))
}
