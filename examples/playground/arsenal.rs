//! The weapons, and the file that they are reloaded from.

use std::error::Error;
use std::path::PathBuf;
use std::time::SystemTime;

use hitreg_game::Weapons;

pub(crate) struct Arsenal {
    pub(crate) weapons: Weapons,
    pub(crate) chosen: usize,
    /// Why the file's last version is not in use.
    pub(crate) error: Option<String>,
    before_file: Weapons,
    file: Option<PathBuf>,
    saved_at: Option<SystemTime>,
}

/// Register your own kinds here, and the weapon file can use them too. A real server has only the built-in ones.
fn in_code(is_remote: bool) -> Weapons {
    let mut weapons = Weapons::built_in();
    if !is_remote {
        weapons.add(include_str!("../arsenal.toml")).expect("it is valid");
        crate::custom_weapon::add_ricochet(&mut weapons).expect("its table is valid");
    }
    weapons
}

impl Arsenal {
    pub(crate) fn new(file: Option<PathBuf>, is_remote: bool) -> Self {
        let weapons = in_code(is_remote);
        let saved_at = Some(SystemTime::UNIX_EPOCH);
        let mut arsenal = Self { before_file: weapons.clone(), weapons, chosen: 0, error: None, file, saved_at };
        arsenal.reload_if_saved(|_| Ok(()));
        arsenal
    }

    pub(crate) fn name(&self) -> &str {
        self.weapons.names().nth(self.chosen % self.weapons.names().len()).unwrap_or_default()
    }

    /// The old weapons stay unless the file loads and `adopt` takes it.
    pub(crate) fn reload_if_saved(&mut self, adopt: impl FnOnce(&Weapons) -> Result<(), Box<dyn Error>>) {
        let Some(file) = &self.file else { return };
        let saved_at = file.metadata().and_then(|metadata| metadata.modified()).ok();
        if std::mem::replace(&mut self.saved_at, saved_at) == saved_at {
            return;
        }
        let mut weapons = self.before_file.clone();
        match weapons.add_file(file).map_err(Box::from).and_then(|names| adopt(&weapons).map(|()| names)) {
            Ok(names) => {
                let keeps_choice = names.iter().any(|name| name == self.name());
                let wanted = if keeps_choice { self.name() } else { &names[0] };
                self.chosen = weapons.names().position(|name| name == wanted).unwrap_or(0);
                weapons.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
                (self.weapons, self.error) = (weapons, None);
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }
}
