//! All that is made of a project: a rig, a weapon file, and notes.

use hitreg::FileError;
use hitreg::files::unknown;
use hitreg::rig::Model;
use hitreg::weapons::Weapons;

use super::character::hitboxes;
use super::folder::Project;
use super::mends::{Mend, is_named};
use super::sheet::Sheet;
use super::survey::Survey;
use super::weapon;
use crate::command::import::class::Class;
use crate::command::import::facts::Fact;
use crate::command::import::{Choices, RigDraft, commented};

/// The properties of a character or its components that a game must be given in code, and where each goes.
const SETTINGS: [(&[&str], &str); 4] = [
    (&["MaxHealth", "DefaultHealth", "Health"], "Rules::health"),
    (&["Shield"], "GameMode::on_hit"),
    (&["MaxShield"], "GameMode::on_hit"),
    (&["MaxRecordTime"], "Settings::max_record_time, where 0.5 is enough"),
];
/// The most characters that are tried for a rig.
const MAX_TRIED: usize = 16;

/// A project as hitreg's files. It has a rig or weapons, and mostly both.
pub(crate) struct Port {
    pub(crate) rig: Option<RigDraft>,
    /// The weapon file, which is known to load.
    pub(crate) weapons: Option<String>,
    pub(crate) notes: Vec<String>,
}

/// The name of a weapon's asset, and what was made of it.
type Attempt<'a> = (String, Result<Sheet<'a>, FileError>);

impl Project {
    /// Without a `character`, it takes the one that players are given.
    pub(crate) fn port(
        &self,
        character: Option<&str>,
        model: Option<&Model>,
        choices: &Choices,
    ) -> Result<Port, FileError> {
        let mends = Mend::all_of(choices)?;
        let survey = self.survey(&mends);
        let mut notes = [&self.notes[..], &survey.notes].concat();
        if self.sources.is_empty() {
            notes.push(
                "no C++ was found, so what Blueprints inherit from it is assumed to be as in the Blaster course"
                    .to_owned(),
            );
        }
        let (character, rig) = self.best_rig(&survey, character, model, &mut notes)?;
        notes.extend(rig.iter().flat_map(|rig| rig.notes()).cloned());
        let settings = character.map(settings).unwrap_or_default();
        notes.extend(settings.clone());

        let fired =
            survey.weapons.iter().map(|weapon| (weapon.root().name().to_owned(), weapon::read(self, weapon, &mends)));
        let mut attempts: Vec<Attempt> = fired.chain(character.and_then(|class| self.thrown(class, &mends))).collect();
        for name in &choices.skip {
            let missing =
                FileError::at("--skip", unknown("weapon", name, attempts.iter().map(|(asset, _)| asset.as_str())));
            let position = attempts.iter().position(|(asset, _)| is_named(asset, name)).ok_or(missing)?;
            drop(attempts.remove(position));
        }
        let fired: Vec<&String> =
            attempts.iter().flat_map(|(_, sheet)| sheet).flat_map(|sheet| &sheet.projectiles).collect();
        let unfired: Vec<&str> =
            survey.projectiles.iter().filter(|name| !fired.contains(name)).map(String::as_str).collect();
        notes.extend((!unfired.is_empty()).then(|| format!("no imported weapon fires {}", unfired.join(", "))));
        let sheets = loadable(attempts, &mut notes)?;
        let names: Vec<&str> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
        let found =
            if names.is_empty() { "no weapon was found".to_owned() } else { format!("weapons: {}", names.join(", ")) };
        mends.iter().try_for_each(|mend| mend.check_used(&found))?;
        notes.push(found);
        if rig.is_none() && sheets.is_empty() {
            return Err(FileError::new(format_args!("nothing could be imported: {}", notes.join("; "))));
        }
        let header: String = settings.iter().map(|setting| commented("", setting) + "\n").collect();
        let tables: String = sheets.iter().map(Sheet::to_toml).collect();
        Ok(Port { rig, weapons: (!sheets.is_empty()).then(|| format!("{header}version = 1\n{tables}")), notes })
    }

    /// The rig of the `wanted` character, or else of the likeliest that has one.
    fn best_rig<'a>(
        &self,
        survey: &'a Survey,
        wanted: Option<&str>,
        model: Option<&Model>,
        notes: &mut Vec<String>,
    ) -> Result<(Option<&'a Class<'a>>, Option<RigDraft>), FileError> {
        let names = || survey.characters.iter().map(Class::name);
        if let Some(wanted) = wanted {
            let missing = || FileError::at("--character", unknown("character", wanted, names()));
            let class = survey.characters.iter().find(|class| is_named(class.name(), wanted)).ok_or_else(missing)?;
            return Ok((
                Some(class),
                Some(self.rig(class, model).map_err(|error| FileError::at(class.name(), error))?),
            ));
        }
        let mut likeliest: Vec<&Class> = survey.characters.iter().collect();
        likeliest.sort_by_key(|class| {
            let is_played = survey.pawns.iter().any(|pawn| pawn.eq_ignore_ascii_case(class.name()));
            let shapes = hitboxes(class).len();
            (shapes < 3, !is_played, std::cmp::Reverse(shapes), class.lineage.len())
        });
        for &class in likeliest.iter().take(MAX_TRIED) {
            match self.rig(class, model) {
                Ok(rig) => {
                    let all: Vec<&str> = names().collect();
                    notes.push(format!(
                        "the rig is of {}; choose with --character from {}",
                        class.name(),
                        all.join(", ")
                    ));
                    return Ok((Some(class), Some(rig)));
                }
                // The user's own model does not fit.
                Err(error) if model.is_some() && self.rig(class, None).is_ok() => {
                    return Err(FileError::at(class.name(), error));
                }
                Err(error) => notes.push(format!("{} gives no rig: {error}", class.name())),
            }
        }
        notes.push("no character with hitboxes was found, so there is no rig".to_owned());
        Ok((likeliest.first().copied(), None))
    }

    fn thrown<'a>(&self, character: &Class, mends: &'a [Mend]) -> Option<Attempt<'a>> {
        let all =
            character.components.values().flat_map(|component| component.facts.iter()).chain(character.defaults.iter());
        let mut classes = all.filter(|fact| fact.object().is_some_and(|object| object.name.ends_with("_C")));
        let fact = classes.find(|fact| fact.name.contains("Grenade") && fact.name.ends_with("Class"))?;
        let grenade = fact.object()?;
        let sheet = self.class(grenade).and_then(|class| weapon::read_thrown(self, class, fact, mends));
        Some((grenade.name.trim_end_matches("_C").to_owned(), sheet))
    }
}

/// A property of a character, or of one of its components.
fn fact_within<'a>(class: &'a Class, names: &[&str]) -> Option<&'a Fact> {
    let holders = || [&class.defaults].into_iter().chain(class.components.values().map(|component| &component.facts));
    names.iter().flat_map(|name| holders().filter_map(move |facts| facts.get(&[name]))).min_by_key(|fact| fact.is_blank)
}

fn settings(character: &Class) -> Vec<String> {
    let line = |(names, ours): (&[&str], &str)| match fact_within(character, names)
        .and_then(|fact| Some((fact.number()?, fact)))
    {
        Some((number, fact)) => format!("{} is {number} ({}); here that is {ours}", fact.name, fact.origin),
        None => format!("{} was not found", names[0]),
    };
    SETTINGS.map(line).into()
}

/// Leaves out each weapon that could not be read, or would not load, with a note. A flag that is to blame is an error.
fn loadable<'a>(attempts: Vec<Attempt<'a>>, notes: &mut Vec<String>) -> Result<Vec<Sheet<'a>>, FileError> {
    let mut weapons = Weapons::built_in();
    let mut kept: Vec<Sheet> = Vec::new();
    for (asset, sheet) in attempts {
        let mut sheet = match sheet {
            Ok(sheet) => sheet,
            Err(error) => {
                notes.push(format!("skipped {asset}: {error}"));
                continue;
            }
        };
        if kept.iter().any(|other| other.name.eq_ignore_ascii_case(&sheet.name)) {
            notes.push(format!("skipped {asset}: another weapon has that name"));
            continue;
        }
        let name = sheet.name.clone();
        let own_notes = std::mem::take(&mut sheet.notes).into_iter().map(|note| format!("{name}: {note}"));
        match weapons.add(&sheet.to_toml()) {
            Ok(_) => kept.push(sheet),
            Err(error) => {
                let cause = error.cause();
                let is_blamed =
                    |mend: &&&Mend| mend.is_used.get() && cause.contains(&mend.key) && sheet.has_key(&mend.key);
                if let Some(mend) = sheet.mends.iter().find(is_blamed) {
                    return Err(FileError::at(mend.source(), format_args!("{name}: {cause}{}", mend.remedy())));
                }
                notes.push(format!(
                    "skipped {asset}: {cause}; --map and --set can give a key, as in --set {name}.damage=20"
                ));
            }
        }
        notes.extend(own_notes);
    }
    Ok(kept)
}
