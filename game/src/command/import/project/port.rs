//! All that is made of a project: a rig, a weapon file, and notes.

use std::collections::BTreeMap;

use hitreg::FileError;
use hitreg::files::unknown;
use hitreg::rig::Model;
use hitreg::weapons::Weapons;

use super::character::hitboxes;
use super::folder::Project;
use super::sheet::Sheet;
use super::weapon;
use crate::command::import::class::{Class, Fact};
use crate::command::import::uasset::Package;
use crate::command::import::{RigDraft, commented};

/// The properties of a character or its components that a game must be given in code, and where each goes.
const SETTINGS: [(&str, &str); 4] = [
    ("MaxHealth", "Rules::health"),
    ("Shield", "GameMode::on_hit"),
    ("MaxShield", "GameMode::on_hit"),
    ("MaxRecordTime", "Settings::max_record_time, where 0.5 is enough"),
];

/// A project as hitreg's files. It has a rig or weapons, and mostly both.
pub(crate) struct Port {
    pub(crate) rig: Option<RigDraft>,
    /// It is known to load.
    pub(crate) weapons: Option<String>,
    pub(crate) notes: Vec<String>,
}

/// The Blueprints that bear on a port.
#[derive(Default)]
struct Survey<'a> {
    characters: Vec<Class<'a>>,
    weapons: Vec<Class<'a>>,
    /// The classes that game modes give their players.
    pawns: Vec<String>,
    notes: Vec<String>,
}

impl Project {
    /// Without a `character`, it takes the one that players are given.
    pub(crate) fn port(&self, character: Option<&str>, model: Option<&Model>) -> Result<Port, FileError> {
        let survey = self.survey();
        let mut notes = [&self.notes[..], &survey.notes].concat();
        if self.sources.is_empty() {
            notes.push("no C++ was found, so what the Blueprints inherit is assumed to be as in the course".to_owned());
        }
        let character = survey.choose(character, &mut notes)?;
        let rig = character.map(|class| self.rig(class, model).map_err(|error| FileError::at(class.name(), error)));
        let rig = rig.transpose()?;
        notes.extend(rig.iter().flat_map(|rig| rig.notes()).cloned());
        let settings = character.map(|class| self.settings(class)).unwrap_or_default();
        notes.extend(settings.clone());

        let fired = survey.weapons.iter().map(|class| (class.name().to_owned(), weapon::read(self, class)));
        let sheets = loadable(fired.chain(character.and_then(|class| self.thrown(class))), &mut notes);
        if rig.is_none() && sheets.is_empty() {
            return Err(FileError::new(format_args!("nothing could be imported: {}", notes.join("; "))));
        }
        let header: String = settings.iter().map(|setting| commented("", setting) + "\n").collect();
        let tables: String = sheets.iter().map(Sheet::to_toml).collect();
        Ok(Port { rig, weapons: (!sheets.is_empty()).then(|| format!("{header}version = 1\n{tables}")), notes })
    }

    fn survey(&self) -> Survey<'_> {
        let mut survey = Survey::default();
        // A project may have thousands that fail alike, so each cause is given once.
        let mut failures: BTreeMap<String, (FileError, usize)> = BTreeMap::new();
        for path in self.assets.values() {
            let is_blueprint =
                Package::load_tables(path).map(|tables| tables.find_export("BlueprintGeneratedClass").is_some());
            match is_blueprint.and_then(|is_blueprint| is_blueprint.then(|| self.class_in(path)).transpose()) {
                Ok(Some(class)) => survey.add(class),
                Ok(None) => {}
                Err(error) => failures.entry(error.cause().to_owned()).or_insert((error, 0)).1 += 1,
            }
        }
        let note = |(error, count): (FileError, usize)| match count {
            1 => format!("not read: {error}"),
            _ => format!("not read, like {} more: {error}", count - 1),
        };
        survey.notes.extend(failures.into_values().map(note));
        survey
    }

    /// A property of a character, or of one of its components.
    fn fact_within(&self, class: &Class, name: &str) -> Option<Fact> {
        let of_component = class.components.values().find_map(|component| {
            let native = || self.native_class(&component.class).defaults.get(&[name]).cloned();
            component.facts.get(&[name]).cloned().or_else(native)
        });
        class.defaults.get(&[name]).cloned().or(of_component)
    }

    fn settings(&self, character: &Class) -> Vec<String> {
        let line = |(name, ours): (&str, &str)| {
            let fact = self.fact_within(character, name);
            match fact.as_ref().and_then(|fact| Some((fact.number()?, &fact.origin))) {
                Some((number, origin)) => format!("{name} is {number} ({origin}); here that is {ours}"),
                None => format!("{name} was not found"),
            }
        };
        SETTINGS.map(line).into()
    }

    fn thrown(&self, character: &Class) -> Option<(String, Result<Sheet, FileError>)> {
        let fact = self.fact_within(character, "GrenadeClass")?;
        let grenade = fact.object()?;
        Some((grenade.name.clone(), self.class(grenade).and_then(|class| weapon::read_thrown(&class, &fact))))
    }
}

impl<'a> Survey<'a> {
    fn add(&mut self, class: Class<'a>) {
        let pawn = class.defaults.get(&["DefaultPawnClass"]).and_then(Fact::object);
        self.pawns.extend(pawn.map(|pawn| pawn.name.trim_end_matches("_C").to_owned()));
        if weapon::is_weapon(&class) {
            self.weapons.push(class);
        } else if !hitboxes(&class).is_empty() {
            self.characters.push(class);
        }
    }

    fn choose(&self, wanted: Option<&str>, notes: &mut Vec<String>) -> Result<Option<&Class<'a>>, FileError> {
        let names = || self.characters.iter().map(Class::name);
        let merit = |class: &&Class| {
            let is_played = self.pawns.iter().any(|pawn| pawn.eq_ignore_ascii_case(class.name()));
            (is_played, hitboxes(class).len(), std::cmp::Reverse(class.lineage.len()))
        };
        let chosen = match wanted {
            Some(wanted) => {
                let is_it = |class: &&Class| {
                    [wanted, &format!("BP_{wanted}")].iter().any(|name| name.eq_ignore_ascii_case(class.name()))
                };
                let missing = || FileError::at("--character", unknown("character", wanted, names()));
                Some(self.characters.iter().find(is_it).ok_or_else(missing)?)
            }
            None => self.characters.iter().rev().max_by_key(merit),
        };
        let found = self.characters.iter().map(|class| format!("{} ({} shapes)", class.name(), hitboxes(class).len()));
        notes.push(match chosen.map(Class::name) {
            None => "no character with hitboxes was found, so there is no rig".to_owned(),
            Some(name) => {
                format!("the rig is of {name}; choose with --character from {}", found.collect::<Vec<_>>().join(", "))
            }
        });
        Ok(chosen)
    }
}

/// Leaves out each weapon that could not be read, or would not load, with a note.
fn loadable(sheets: impl Iterator<Item = (String, Result<Sheet, FileError>)>, notes: &mut Vec<String>) -> Vec<Sheet> {
    let mut weapons = Weapons::built_in();
    let mut kept: Vec<Sheet> = Vec::new();
    for (blueprint, sheet) in sheets {
        let checked = sheet.and_then(|sheet| {
            if kept.iter().any(|other| other.name.eq_ignore_ascii_case(&sheet.name)) {
                return Err(FileError::new("another weapon has that name"));
            }
            weapons.add(&sheet.to_toml()).map(|_| sheet).map_err(|error| FileError::new(error.cause()))
        });
        match checked {
            Ok(sheet) => {
                notes.extend(sheet.notes.iter().map(|note| format!("{}: {note}", sheet.name)));
                kept.push(sheet);
            }
            Err(error) => notes.push(format!("skipped {blueprint}: {error}")),
        }
    }
    let names: Vec<&str> = kept.iter().map(|sheet| sheet.name.as_str()).collect();
    notes.push(if names.is_empty() {
        "no weapon was found".to_owned()
    } else {
        format!("weapons: {}", names.join(", "))
    });
    kept
}
