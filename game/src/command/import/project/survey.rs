//! Finding a project's characters and weapons among all its assets.

use std::collections::BTreeMap;
use std::path::Path;

use hitreg::FileError;

use super::assembly::{Assembly, NOT_FIRED};
use super::character::is_character;
use super::folder::Project;
use super::mends::Mend;
use super::names::Names;
use super::weapon::{completeness, is_called_a_weapon};
use crate::command::import::class::Class;
use crate::command::import::facts::{Fact, mentions};
use crate::command::import::uasset::Package;

/// Words in the name of an engine's class from which no weapon comes.
const NOT_WEAPONS: Names = &[
    "pawn",
    "controller",
    "gamemode",
    "gamestate",
    "playerstate",
    "widget",
    "hud",
    "anim",
    "effect",
    "cue",
    "shake",
    "library",
    "damagetype",
];
/// The properties that name the character which players are given.
const PAWN_CLASSES: Names = &["DefaultPawnClass", "PawnClass"];

#[derive(Default)]
pub(super) struct Survey<'a> {
    pub(super) characters: Vec<Class<'a>>,
    pub(super) weapons: Vec<Assembly<'a>>,
    pub(super) projectiles: Vec<String>,
    /// The names of the characters that players are given.
    pub(super) pawns: Vec<String>,
    pub(super) notes: Vec<String>,
}

impl Project {
    pub(super) fn survey(&self, mends: &[Mend]) -> Survey<'_> {
        let mut survey = Survey::default();
        let mut candidates = Vec::new();
        // A project may have thousands that fail alike, so each cause is given once.
        let mut failures: BTreeMap<String, (FileError, usize)> = BTreeMap::new();
        for path in self.assets.values() {
            let classes = self.classes_in(path).unwrap_or_else(|error| {
                failures.entry(error.cause().to_owned()).or_insert((error, 0)).1 += 1;
                Vec::new()
            });
            for class in classes {
                let pawn = class.defaults.get(PAWN_CLASSES).and_then(Fact::object);
                survey.pawns.extend(pawn.map(|pawn| pawn.name.trim_end_matches("_C").to_owned()));
                if is_character(&class) {
                    survey.characters.push(class);
                } else if class.mover().is_some() {
                    survey.projectiles.extend((!mentions(class.name(), NOT_FIRED)).then(|| class.name().to_owned()));
                } else if !mentions(class.base(), NOT_WEAPONS) {
                    let weapon = Assembly::of(self, class);
                    let completeness = completeness(self, &weapon, mends);
                    candidates.extend((completeness > 0).then_some((weapon, completeness)));
                }
            }
        }
        survey.weapons = without_parts(candidates);
        let is_ability = |weapon: &Assembly| weapon.root().base() == "GameplayAbility";
        if !survey.weapons.iter().all(is_ability) {
            let loose = survey.weapons.extract_if(.., |weapon| is_ability(weapon));
            let names: Vec<String> = loose.map(|ability| ability.root().name().to_owned()).collect();
            survey
                .notes
                .extend((!names.is_empty()).then(|| format!("no weapon has these abilities: {}", names.join(", "))));
        }
        let note = |(error, count): (FileError, usize)| match count {
            1 => format!("not read: {error}"),
            _ => format!("not read, like {} more: {error}", count - 1),
        };
        survey.notes.extend(failures.into_values().map(note));
        survey
    }

    /// A Blueprint, a data asset, or each row of a table.
    fn classes_in(&self, path: &Path) -> Result<Vec<Class<'_>>, FileError> {
        let tables = Package::load_tables(path)?;
        let is_data = tables.data_asset().is_some_and(|(_, class)| self.is_own_class(&class.name));
        if tables.find_export("DataTable").is_some() {
            self.rows(path)
        } else if is_data || tables.find_export("BlueprintGeneratedClass").is_some() {
            Ok(vec![self.class_in(path)?])
        } else {
            Ok(Vec::new())
        }
    }
}

/// Where one of two is a part of the other, the whole stays if it is called a weapon or adds a value, and else the part.
fn without_parts(candidates: Vec<(Assembly, usize)>) -> Vec<Assembly> {
    let position_of: BTreeMap<&str, usize> =
        candidates.iter().enumerate().map(|(position, (weapon, _))| (weapon.root().name(), position)).collect();
    let mut stays = vec![true; candidates.len()];
    for (whole, (weapon, completeness)) in candidates.iter().enumerate() {
        let parts = weapon.classes[1..].iter().flat_map(|part| &part.lineage).chain(&weapon.left_out);
        for &part in parts.filter_map(|name| position_of.get(name.as_str())) {
            let adds = *completeness > candidates[part].1 || is_called_a_weapon(weapon.root());
            stays[if adds { part } else { whole }] = false;
        }
    }
    candidates.into_iter().zip(stays).filter_map(|((weapon, _), stays)| stays.then_some(weapon)).collect()
}
