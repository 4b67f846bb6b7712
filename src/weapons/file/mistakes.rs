//! Telling a designer what was probably meant.

use super::kinds::BUILT_IN;
use crate::reading::{FileError, Keys, nearest};
use crate::units::Units;

/// What other games call our keys.
const SYNONYMS: [(&str, &[&str]); 13] = [
    ("equip_time", &["draw_time", "switch_time", "swap_time", "deploy_time"]),
    ("aim_time", &["ads", "ads_time", "zoom_time"]),
    ("round_reload_time", &["shell_reload_time", "reload_per_shell"]),
    ("fire_delay", &["fire_rate", "rate_of_fire", "rpm", "cooldown"]),
    ("magazine", &["ammo", "ammunition", "clip", "clip_size", "mag_capacity", "mag_size"]),
    ("reserve", &["carried_ammo", "max_ammo", "reserve_ammo"]),
    ("scatter", &["spread", "inaccuracy"]),
    ("head_damage", &["headshot", "headshot_damage"]),
    ("damage_per_second", &["dps"]),
    ("speed", &["velocity", "muzzle_velocity"]),
    ("blast_outer", &["blast", "blast_radius", "splash_radius", "explosion_radius"]),
    ("restitution", &["bounciness"]),
    ("ballistic_coefficient", &["bc", "drag"]),
];

/// Refuses a key that the weapon does not read, and a missing one.
pub(super) fn finish(keys: &Keys, kind: &str) -> Result<(), FileError> {
    let owner = format!("a {kind} weapon");
    match keys.first_unread().and_then(|(given, offset)| Some((advice(given, &owner, keys.asked())?, offset))) {
        Some((advice, offset)) => Err(keys.error_at(offset, advice)),
        None => keys.finish(&owner),
    }
}

/// `None` if there is no better advice than the weapon's own nearest key.
fn advice(given: &str, owner: &str, own: &[&'static str]) -> Option<String> {
    let is_given = |key: &&str| key.eq_ignore_ascii_case(given);
    let of_kinds: Vec<(&str, Vec<&str>)> = BUILT_IN
        .iter()
        .filter_map(|&(kind, read)| {
            let mut empty = Keys::parse("").ok()?;
            read(&mut empty, &Units::UNREAL, 0.0).ok();
            Some((kind, empty.asked().to_vec()))
        })
        .collect();
    let all = own.iter().chain(of_kinds.iter().flat_map(|(_, keys)| keys)).copied();
    let synonym = SYNONYMS.iter().find(|(_, others)| others.iter().any(is_given)).map(|&(key, _)| key);
    let meant = synonym.or(all.clone().find(is_given)).or_else(|| nearest(given, all))?;
    if own.contains(&meant) {
        return synonym.map(|key| format!("{owner} has no key `{given}`; did you mean `{key}`?"));
    }
    let kinds: Vec<&str> = of_kinds.iter().filter(|(_, keys)| keys.contains(&meant)).map(|&(kind, _)| kind).collect();
    let needs = format!("needs `kind` to be {}", kinds.join(" or "));
    Some(if is_given(&meant) {
        format!("{owner} has no key `{given}`; that {needs}")
    } else {
        format!("{owner} has no key `{given}`; did you mean `{meant}`? That {needs}")
    })
}
