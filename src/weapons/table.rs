//! The weapons of a match.

use std::path::Path;

use super::file;
use super::kind::{AnyKind, WeaponKind};
use super::weapon::Weapon;
use crate::limits::MAX_WEAPONS;
use crate::reading::{FileError, load};
use crate::units::Units;

const MAX_FILE_MIB: u64 = 1;

/// The weapons of a match, defined in TOML. Names ignore ASCII case.
///
/// ```
/// let mut weapons = hitreg::weapons::Weapons::built_in();
/// weapons.add(
///     r#"
///     [[weapon]]
///     name = "revolver"
///     kind = "hitscan"
///     damage = 45
///     fire_delay = 0.5
///     magazine = 6
///     "#,
/// )?;
/// assert!(weapons.names().any(|name| name == "revolver"));
/// # Ok::<(), hitreg::FileError>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "bUseServerSideRewind")]
pub struct Weapons {
    pub(crate) rows: Vec<Weapon>,
    units: Units,
    kinds: Vec<(String, AnyKind)>,
    warnings: Vec<FileError>,
}

impl PartialEq for Weapons {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows && self.kinds == other.kinds
    }
}

impl Weapons {
    /// An empty table for a world in `units`. A file is always in centimetres, and is converted as it is added.
    pub fn new(units: Units) -> Self {
        Self { rows: Vec::new(), units, kinds: Vec::new(), warnings: Vec::new() }
    }

    /// The seven weapons of our own game, in Unreal's units.
    pub fn built_in() -> Self {
        let mut weapons = Self::new(Units::UNREAL);
        weapons.add(include_str!("built_in.toml")).expect("the built-in table is valid");
        weapons
    }

    /// Lets the weapons that are added from now on have `kind = name`. They take the keys that all kinds have.
    pub fn add_kind(&mut self, name: &str, kind: impl WeaponKind + Clone) {
        self.kinds.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.kinds.push((name.to_owned(), AnyKind::new(kind)));
    }

    /// Adds the weapons defined in `toml`, replacing any of the same name, and returns their names.
    /// On an error nothing changes.
    pub fn add(&mut self, toml: &str) -> Result<Vec<String>, FileError> {
        let (added, warnings) = file::parse(toml, &self.units, &self.kinds)?;
        let mut table = Self { warnings, ..self.clone() };
        for weapon in &added {
            match table.rows.iter().position(|row| row.name.eq_ignore_ascii_case(&weapon.name)) {
                Some(index) => table.rows[index] = weapon.clone(),
                None if table.rows.len() < MAX_WEAPONS => table.rows.push(weapon.clone()),
                None => {
                    let cause = format!("more than {MAX_WEAPONS} weapons in all, counting any that are built in");
                    return Err(FileError::new(cause));
                }
            }
        }
        *self = table;
        Ok(added.into_iter().map(|weapon| weapon.name).collect())
    }

    /// As [`Weapons::add`], from a file of at most 1 MiB.
    pub fn add_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<String>, FileError> {
        let names = load(path.as_ref(), MAX_FILE_MIB, |toml| self.add(toml))?;
        self.warnings = self.warnings.drain(..).map(|warning| warning.in_file(path.as_ref())).collect();
        Ok(names)
    }

    /// What can hardly be meant in the weapons that were last added, such as a range of 5 m.
    pub fn warnings(&self) -> &[FileError] {
        &self.warnings
    }

    /// The units that its weapons are in.
    pub fn units(&self) -> &Units {
        &self.units
    }

    /// Every weapon, in the order of definition.
    pub fn iter(&self) -> impl Iterator<Item = &Weapon> {
        self.rows.iter()
    }

    /// Every weapon's name, in the order of definition.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.rows.iter().map(|weapon| weapon.name.as_str())
    }

    /// The weapon of a name.
    pub fn get(&self, name: &str) -> Option<&Weapon> {
        self.rows.iter().find(|weapon| weapon.name.eq_ignore_ascii_case(name))
    }
}
