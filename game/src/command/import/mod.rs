//! Turning Unreal's assets, and glTF models, into rig and weapon files.

mod class;
mod columns;
mod cpp;
mod data_table;
mod facts;
mod fit;
mod on_model;
mod physics_asset;
mod project;
mod rig_draft;
mod rig_text;
mod t3d;
mod tokens;
mod uasset;
mod weapon_draft;

pub(crate) use columns::Choices;
pub(crate) use project::Project;
pub(crate) use rig_draft::RigDraft;
pub(crate) use weapon_draft::WeaponsDraft;

/// Unreal's, in cm/s², which a projectile's gravity scale multiplies.
const GRAVITY: f64 = 980.0;
/// The most seconds that a weapon file lets a projectile fly.
const MAX_LIFETIME: f64 = 15.0;

/// As a TOML string.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// A line of TOML, with `comment` after it if there is one.
fn commented(line: &str, comment: &str) -> String {
    match (line, hitreg::files::printable(comment)) {
        (_, comment) if comment.is_empty() => line.to_owned(),
        ("", comment) => format!("# {comment}"),
        (_, comment) => format!("{line}  # {comment}"),
    }
}
