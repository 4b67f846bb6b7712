//! Turning Unreal's assets, and glTF models, into rig and weapon files.

mod data_table;
mod fit;
mod physics_asset;
mod rig_draft;
mod t3d;
mod weapon_draft;

pub(crate) use rig_draft::RigDraft;
pub(crate) use weapon_draft::WeaponsDraft;

/// As a TOML string.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
