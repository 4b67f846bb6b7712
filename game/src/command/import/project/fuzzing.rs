//! What the fuzzer runs: all that is made of one asset or one file of C++.

use super::assembly::Assembly;
use super::folder::Project;
use super::weapon;
use crate::command::import::RigDraft;
use crate::command::import::class::Blueprint;
use crate::command::import::facts::Fact;
use crate::command::import::uasset::{Package, Reference};

/// The classes that are looked for in C++.
const CLASSES: [&str; 4] = ["BlasterCharacter", "Shotgun", "ProjectileRocket", "ProjectileGrenade"];

impl Project {
    /// Returns the rig file of each character in `bytes`.
    pub(crate) fn rigs_of(bytes: &[u8]) -> Vec<String> {
        let mut project = Self::default();
        let package = Package::parse(bytes.to_vec()).ok();
        if package.is_none() {
            project.sources.add("fuzz.cpp", &String::from_utf8_lossy(bytes));
        }
        let blueprint = package.and_then(|package| {
            _ = (package.bones(), package.redirection(), RigDraft::of_physics_asset(&package));
            _ = package.find_export("DataTable").map(|table| package.rows(table));
            project.class_of(Blueprint::read(&package).ok()??).ok()
        });
        let native =
            |name: &str| Reference { package: "/Script/Fuzz".to_owned(), name: name.to_owned(), class: String::new() };
        let classes = CLASSES.into_iter().filter_map(|name| project.class(&native(name)).ok()).chain(blueprint);
        let rigs = classes.filter_map(|class| {
            let rig = project.rig(&class, None).ok();
            let mut weapon = Assembly::of(&project, class);
            _ = weapon::read(&project, &weapon, &[]);
            _ = weapon::read_thrown(&project, weapon.classes.swap_remove(0), &Fact::new("", None, String::new()), &[]);
            rig
        });
        rigs.map(|rig| rig.to_toml(None)).collect()
    }
}
