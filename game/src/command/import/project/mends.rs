//! What the user says of a project's weapons, in place of our guesses.

use std::cell::Cell;

use hitreg::FileError;

use crate::command::import::Choices;

pub(super) struct Mend {
    flag: &'static str,
    /// `None` for every weapon.
    weapon: Option<String>,
    pub(super) key: String,
    pub(super) how: How,
    pub(super) is_used: Cell<bool>,
}

pub(super) enum How {
    /// Take it from the property of this name, or with none leave it out.
    Map(String),
    Set(String),
    Scale(f64),
}

impl Mend {
    /// Those for one weapon come after those for all, so that they count.
    pub(super) fn all_of(choices: &Choices) -> Result<Vec<Self>, FileError> {
        let maps = choices.map.iter().map(|(field, name)| Ok(Self::new("--map", field, How::Map(name.clone()))));
        let sets = choices.set.iter().map(|(field, value)| Ok(Self::new("--set", field, How::Set(value.clone()))));
        let scale =
            |(field, factor): &(String, String)| Ok(Self::new("--scale", field, How::Scale(Choices::factor(factor)?)));
        let mut mends: Vec<Self> =
            maps.chain(sets).chain(choices.scale.iter().map(scale)).collect::<Result<_, FileError>>()?;
        mends.sort_by_key(|mend| mend.weapon.is_some());
        Ok(mends)
    }

    /// `field` is a key of the weapon file, perhaps after a weapon's name and a point.
    fn new(flag: &'static str, field: &str, how: How) -> Self {
        let (weapon, key) =
            field.rsplit_once('.').map_or((None, field), |(weapon, key)| (Some(weapon.to_owned()), key));
        Self { flag, weapon, key: key.to_ascii_lowercase(), how, is_used: Cell::new(false) }
    }

    pub(super) fn is_for(&self, weapon: &str) -> bool {
        self.weapon.as_ref().is_none_or(|name| is_named(weapon, name))
    }

    /// As it was typed, without its value.
    pub(super) fn source(&self) -> String {
        let weapon = self.weapon.as_ref().map(|name| format!("{name}.")).unwrap_or_default();
        format!("{} {weapon}{}", self.flag, self.key)
    }

    /// What to add to the error of one weapon that cannot take it.
    pub(super) fn remedy(&self) -> String {
        match self.weapon {
            None => format!(" (for one weapon alone, write {} WEAPON.{}=...)", self.flag, self.key),
            Some(_) => String::new(),
        }
    }

    pub(super) fn check_used(&self, weapons: &str) -> Result<(), FileError> {
        let cause = match &self.how {
            _ if self.is_used.get() => return Ok(()),
            How::Map(name) => format!("no such weapon has a number called {name}"),
            How::Set(_) => "there is no such weapon".to_owned(),
            How::Scale(_) => "no such weapon has that key".to_owned(),
        };
        Err(FileError::at(self.source(), format_args!("{cause}; {weapons}")))
    }
}

/// With or without the `BP_` of its Blueprint.
pub(super) fn is_named(asset: &str, name: &str) -> bool {
    plain_name(asset).eq_ignore_ascii_case(plain_name(name))
}

pub(super) fn plain_name(asset: &str) -> &str {
    asset.strip_prefix("BP_").filter(|rest| !rest.is_empty()).unwrap_or(asset)
}
