//! What the fuzzer runs: all that is made of one asset or one file of C++.

use super::folder::Project;
use super::weapon;
use crate::command::import::class::Blueprint;
use crate::command::import::uasset::Package;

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
            _ = (package.bones(), package.redirection());
            project.class_of(Blueprint::read(&package).ok()??).ok()
        });
        let classes = CLASSES.into_iter().map(|name| project.native_class(name)).chain(blueprint);
        let rigs = classes.filter_map(|class| {
            _ = weapon::read(&project, &class);
            _ = class.defaults.iter().next().map(|fact| weapon::read_thrown(&class, fact));
            project.rig(&class, None).ok()
        });
        rigs.map(|rig| rig.to_toml(None)).collect()
    }
}
