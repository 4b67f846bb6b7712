//! The weapons of a match.

use std::path::Path;

use hitreg::{FileError, files};

use super::file;
use super::kind::{AnyKind, WeaponKind};
use super::stats::WeaponStats;
use super::weapon::Weapon;
use crate::protocol::WeaponId;

pub(super) const MAX_WEAPONS: usize = 256;
const MAX_FILE_MIB: u64 = 1;

/// The weapons of a match, defined in TOML. Names ignore ASCII case.
///
/// ```
/// let mut weapons = hitreg_game::Weapons::built_in();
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
    rows: Vec<Weapon>,
    kinds: Vec<(String, AnyKind)>,
    warnings: Vec<FileError>,
}

impl PartialEq for Weapons {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows && self.kinds == other.kinds
    }
}

pub(super) fn too_many() -> FileError {
    let built_in = Weapons::built_in().rows.len();
    FileError::new(format!("more than {MAX_WEAPONS} weapons in all, with the {built_in} that are built in"))
}

impl Weapons {
    /// The weapons that ship with the game.
    pub fn built_in() -> Self {
        let (rows, warnings) = file::parse(include_str!("built_in.toml"), &[]).expect("the built-in table is valid");
        Self { rows, kinds: Vec::new(), warnings }
    }

    /// Lets the weapons that are added from now on have `kind = name`. They take the keys that all kinds have.
    pub fn add_kind(&mut self, name: &str, kind: impl WeaponKind + Clone) {
        self.kinds.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.kinds.push((name.to_owned(), AnyKind::new(kind)));
    }

    /// Adds the weapons defined in `toml`, replacing any of the same name, and returns their names.
    /// On an error nothing changes.
    pub fn add(&mut self, toml: &str) -> Result<Vec<String>, FileError> {
        let (added, warnings) = file::parse(toml, &self.kinds)?;
        let mut table = Self { warnings, ..self.clone() };
        for weapon in &added {
            match table.id_of(&weapon.name) {
                Some(id) => table.rows[usize::from(id.0)] = weapon.clone(),
                None if table.rows.len() < MAX_WEAPONS => table.rows.push(weapon.clone()),
                None => return Err(too_many()),
            }
        }
        *self = table;
        Ok(added.into_iter().map(|weapon| weapon.name).collect())
    }

    /// As [`Weapons::add`], from a file of at most 1 MiB.
    pub fn add_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<String>, FileError> {
        let names = files::load(path.as_ref(), MAX_FILE_MIB, |toml| self.add(toml))?;
        self.warnings = self.warnings.drain(..).map(|warning| warning.in_file(path.as_ref())).collect();
        Ok(names)
    }

    /// What can hardly be meant in the weapons that were last added, such as a range of 5 m.
    pub fn warnings(&self) -> &[FileError] {
        &self.warnings
    }

    /// Every weapon's name, in the order of definition.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.rows.iter().map(Weapon::name)
    }

    /// The numbers of one weapon, for a test's expectations or a server of your own.
    pub fn get(&self, name: &str) -> Option<WeaponStats<'_>> {
        self.by_name(name).map(WeaponStats)
    }

    pub(crate) fn by_name(&self, name: &str) -> Option<&Weapon> {
        self.by_id(self.id_of(name)?)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Weapon> {
        self.rows.iter()
    }

    pub(crate) fn id_of(&self, name: &str) -> Option<WeaponId> {
        self.rows.iter().position(|weapon| weapon.name.eq_ignore_ascii_case(name)).map(|index| WeaponId(index as u8))
    }

    pub(crate) fn by_id(&self, id: WeaponId) -> Option<&Weapon> {
        self.rows.get(id.index())
    }

    /// The weapon of a shot that an armoury has taken.
    pub(crate) fn at(&self, index: usize) -> &Weapon {
        &self.rows[index]
    }
}
