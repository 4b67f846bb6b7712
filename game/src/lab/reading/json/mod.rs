//! A JSON document whose keys ignore case, with the path to any fault.

mod document;
mod node;
mod parsing;

pub(crate) use document::Json;
#[cfg(feature = "command")]
pub(crate) use document::Value;
pub(crate) use node::Node;

/// As in Unreal. A name is repeated in what is printed of its bearer, so its length multiplies.
pub(crate) const MAX_NAME_BYTES: usize = 1024;

/// The object's own name in a reference such as `"/Script/Engine.Class'Package.Asset:Name'"`.
pub(crate) fn last_segment(reference: &str) -> &str {
    reference.trim().trim_end_matches(['"', '\'']).rsplit(['.', ':', '\'', '"', '/']).next().unwrap_or_default()
}
